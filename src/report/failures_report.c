#include "report/failures_report.h"

#include "base/text.h"

#define DESCRIBED_GROUPS 5

static const char *const scope_names[] = {
    [FAILURE_TEST] = "test",
    [FAILURE_BUILD] = "build",
    [FAILURE_COMMAND] = "command",
};

static json_t *failure_to_json(const Failure *failure)
{
    g_autofree char *signature = failure_signature(failure);
    return json_pack("{s:o, s:s, s:o, s:o, s:o, s:o?, s:o, s:i, s:o, s:o}", "name",
                     json_text(failure->name), "scope", scope_names[failure->scope], "runner",
                     json_text(failure->runner), "message", json_text(failure->message), "path",
                     json_text(failure->path), "line",
                     failure->line ? json_integer(failure->line) : NULL, "signature",
                     json_text(signature), "group", failure->group, "log",
                     json_text(failure->hidden_log), "output", json_text(failure->output));
}

void failures_add_to_json(json_t *answer, const Failures *failures)
{
    json_t *rows = json_array();
    for (unsigned i = 0; i < failures->all->len; i++)
        json_array_append_new(rows, failure_to_json(failures_at(failures, i)));
    json_object_set_new(
        answer, "tests",
        json_pack("{s:i, s:i, s:i}", "passed", failures->passed, "failed",
                  failures_has_tests(failures) ? failures->all->len + failures->left_out : 0,
                  "skipped", failures->skipped));
    json_object_set_new(answer, "failures", rows);
    json_object_set_new(answer, "only_failing", json_text(failures->only_failing));
}

static void describe_group(const json_t *failures, json_int_t group, Document *document)
{
    const json_t *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(failures); i++)
        if (json_get_integer(json_array_get(failures, i), "group") == group && !count++)
            first = json_array_get(failures, i);
    if (!first || g_str_equal(json_get_text(first, "scope"), scope_names[FAILURE_COMMAND]))
        return;

    g_autoptr(GString) title = g_string_new(json_get_text(first, "name"));
    if (count > 1)
        g_string_append_printf(title, " and %zu like it", count - 1);
    document_entry(document, ELEMENT_ENTRY, "Failed", title->str, json_get_text(first, "message"));
}

void failures_describe(const json_t *answer, Document *document)
{
    for (json_int_t group = 1; group <= DESCRIBED_GROUPS; group++)
        describe_group(json_object_get(answer, "failures"), group, document);
}
