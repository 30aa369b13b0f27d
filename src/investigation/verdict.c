#include "investigation/verdict.h"

#include "base/secrets.h"
#include "base/text.h"
#include "git/oid.h"

#define NAMED_TESTS 3

/* PEM's lines have 64 characters, and the longest common hash that is no secret has as many. */
#define KEY_LINE 64
#define BASE64 G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/="

void dossier_clear(Dossier *dossier)
{
    json_decref(dossier->run);
    g_free(dossier->command);
    g_free(dossier->folder);
    g_free(dossier->culprit);
    g_free(dossier->git);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        json_decref(dossier->answers[engine]);
        g_free(dossier->lacks[engine]);
    }
    json_decref(dossier->machine);
    json_decref(dossier->digests);
    json_decref(dossier->confirmed);
    g_free(dossier->green);
    g_free(dossier->likely_good);
    g_free(dossier->joined);
    json_decref(dossier->marks);
    json_decref(dossier->pins);
    json_decref(dossier->notes);
}

const char *engine_command(Engine engine)
{
    static const char *const commands[] = { "suspects", "commits", "log", "similar" };
    return commands[engine];
}

static void append_tests(GString *why, const json_t *suspects)
{
    const json_t *tests = json_object_get(suspects, "failing_tests");
    size_t count = json_array_size(tests);
    size_t all = count + (size_t)json_get_integer(suspects, "passed");
    g_autofree char *names = json_join(tests, NAMED_TESTS, ", ");
    if (count)
        g_string_append_printf(why, "; %zu of %zu test%s failed: %s", count, all, text_plural(all),
                               names);
    if (count > NAMED_TESTS)
        g_string_append_printf(why, " and %zu more", count - NAMED_TESTS);
}

static void add_outcome(const Dossier *dossier, bool is_green, json_t *findings)
{
    const json_t *run = dossier->run;
    const char *commit = json_get_text(run, "commit");
    g_autoptr(GString) why = g_string_new(NULL);
    g_string_printf(why, "Run %lld", json_get_integer(run, "run"));
    if (dossier->command)
        g_string_append_printf(why, " ended with status %lld", json_get_integer(run, "status"));
    else
        g_string_append(why, " was read from files");
    if (*commit)
        g_string_append_printf(why, " at %.*s", OID_SHORT_SIZE, commit);
    if (json_is_true(json_object_get(run, "dirty")))
        g_string_append(why, ", with uncommitted changes");
    append_tests(why, dossier->answers[ENGINE_SUSPECTS]);

    json_t *finding = finding_add(
        findings, is_green ? FINDING_SUCCESS : FINDING_FAILURE,
        dossier->command ? dossier->command : json_get_text(run, "command"), "%s.", why->str);
    finding_set_text(finding, "commit", commit);
}

/* A line is quoted without the one before it, by which the masker would know a private key. */
static bool is_line_of_a_key(const char *text)
{
    size_t length = strspn(text, BASE64);
    return !text[length] && length >= KEY_LINE && strpbrk(text, G_CSET_A_2_Z);
}

static json_t *masked_copy(json_t *json, SecretMasker *masker)
{
    if (json_is_string(json)) {
        const char *text = json_string_value(json);
        g_autofree char *masked = secret_masker_text(masker, text);
        return json_text(is_line_of_a_key(text) && !strchr(masked, '*') ? "********" : masked);
    }

    json_t *copy = json_copy(json);
    for (size_t i = 0; i < json_array_size(copy); i++)
        json_array_set_new(copy, i, masked_copy(json_array_get(copy, i), masker));
    for (void *at = json_object_iter(copy); at; at = json_object_iter_next(copy, at))
        json_object_iter_set_new(copy, at, masked_copy(json_object_iter_value(at), masker));
    return copy;
}

static json_t *list_or_empty(json_t *list)
{
    return list ? json_incref(list) : json_array();
}

json_t *verdict_reach(const Dossier *dossier)
{
    json_t *findings = json_array();
    const json_t *run = dossier->run;
    bool is_green = g_str_equal(json_get_text(run, "outcome"), "green");
    if (run)
        add_outcome(dossier, is_green, findings);
    else
        finding_add(findings, FINDING_MISSING, NULL, "No run is recorded here.");
    if (run && !is_green) {
        json_array_extend(findings, dossier->machine);
        verdict_add_leads(dossier, findings);
    }
    verdict_add_next(dossier, findings);

    g_autoptr(json_t) verdict = json_pack(
        "{s:O?, s:O?, s:o, s:O?, s:O?, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "run",
        json_object_get(run, "run"), "outcome", json_object_get(run, "outcome"), "command",
        json_text(dossier->command), "status", json_object_get(run, "status"), "commit",
        json_object_get(run, "commit"), "dirty", json_is_true(json_object_get(run, "dirty")),
        "failing_tests",
        list_or_empty(json_object_get(dossier->answers[ENGINE_SUSPECTS], "failing_tests")),
        "findings", findings, "marks", list_or_empty(dossier->marks), "pins",
        list_or_empty(dossier->pins), "notes", list_or_empty(dossier->notes), "reproduce",
        verdict_reproduction(dossier));
    g_autoptr(SecretMasker) masker = secret_masker_new();
    return masked_copy(verdict, masker);
}
