#include "investigation/finding.h"

static const struct {
    const char *name, *label;
} kinds[] = {
    [FINDING_FAILURE] = { "failure", "Failed" },  [FINDING_SUCCESS] = { "success", "Passed" },
    [FINDING_MACHINE] = { "machine", "Machine" }, [FINDING_FUNCTION] = { "function", "Function" },
    [FINDING_COMMIT] = { "commit", "Commit" },    [FINDING_LOG] = { "log", "Log" },
    [FINDING_SIMILAR] = { "similar", "Similar" }, [FINDING_AGREEMENT] = { "agreement", "Agrees" },
    [FINDING_MISSING] = { "missing", "Missing" }, [FINDING_NEXT] = { "next", "Next" },
};

json_t *finding_add(json_t *findings, FindingKind kind, const char *title, const char *why, ...)
{
    va_list args;
    va_start(args, why);
    g_autofree char *sentence = g_strdup_vprintf(why, args);
    va_end(args);

    json_t *finding =
        json_pack("{s:s, s:s, s:o, s:o}", "kind", kinds[kind].name, "label", kinds[kind].label,
                  "title", json_text(title ? title : ""), "why", json_text(sentence));
    json_array_append_new(findings, finding);
    return finding;
}

void finding_set_text(json_t *finding, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(finding, key, json_text(text));
}

void finding_set_number(json_t *finding, const char *key, json_int_t number)
{
    if (number)
        json_object_set_new(finding, key, json_integer(number));
}

bool finding_is(const json_t *finding, FindingKind kind)
{
    return g_str_equal(json_get_text(finding, "kind"), kinds[kind].name);
}

json_t *finding_find(const json_t *findings, FindingKind kind)
{
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (finding_is(json_array_get(findings, i), kind))
            return json_array_get(findings, i);
    return NULL;
}
