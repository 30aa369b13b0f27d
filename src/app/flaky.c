/* Only runs of one command are compared: another may build in another way. */
#include "app/flaky.h"

#include "git/oid.h"
#include "investigation/finding.h"
#include "session/runs.h"
#include "spectrum/load.h"

static bool is_clean_run_of(const json_t *row, const json_t *run)
{
    return *json_get_text(row, "outcome") && *json_get_text(row, "commit") &&
           !json_is_true(json_object_get(row, "dirty")) &&
           json_equal(json_object_get(row, "command"), json_object_get(run, "command"));
}

static bool is_red(const json_t *row)
{
    return g_str_equal(json_get_text(row, "outcome"), "red");
}

/*
 * Lends an object that says of each test of @row whether it failed, and keeps it in @known. Stacks
 * that cannot be read have no tests.
 */
static json_t *outcomes_of(Session *session, const json_t *row, json_t *known, Job *job)
{
    json_int_t id = json_get_integer(row, "run");
    g_autofree char *key = g_strdup_printf("%lld", id);
    if (json_object_get(known, key))
        return json_object_get(known, key);

    g_autoptr(Run) run = session_load_run(session, id, job, NULL);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (unsigned i = 0; run && i < run->evidence->len; i++)
        if (run_evidence(run, i)->kind == EVIDENCE_STACKS && run_evidence(run, i)->input)
            g_ptr_array_add(inputs, run_evidence(run, i)->input);

    json_t *outcomes = json_object();
    g_autoptr(Spectrum) spectrum = inputs->len ? spectrum_load(inputs, NULL, job, NULL) : NULL;
    for (unsigned i = 0; spectrum && i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (test->failed || !json_object_get(outcomes, test->name))
            json_object_set_new(outcomes, test->name, json_boolean(test->failed));
    }
    json_object_set_new(known, key, outcomes);
    return outcomes;
}

/* The tests that fail @now, failed in @red and passed in @other. */
static GPtrArray *turned_tests(json_t *now, const json_t *red, const json_t *other)
{
    GPtrArray *names = g_ptr_array_new();
    for (void *at = json_object_iter(now); at; at = json_object_iter_next(now, at)) {
        const char *name = json_object_iter_key(at);
        if (json_is_true(json_object_iter_value(at)) && json_is_true(json_object_get(red, name)) &&
            json_is_false(json_object_get(other, name)))
            g_ptr_array_add(names, (char *)name);
    }
    return names;
}

static void add_flaky(const GPtrArray *tests, const json_t *red, const json_t *other,
                      json_t *findings)
{
    g_autofree char *subject = tests->len > 1 ? g_strdup_printf("It and %u more", tests->len - 1)
                                              : g_strdup(tests->len ? "It" : "The command");
    json_t *finding = finding_add(
        findings, FINDING_MACHINE, tests->len ? tests->pdata[0] : NULL,
        "%s passed in run %lld and failed in run %lld, both at %.*s with no change: a flaky test, "
        "or a change outside the repository.",
        subject, json_get_integer(other, "run"), json_get_integer(red, "run"), OID_SHORT_SIZE,
        json_get_text(red, "commit"));
    finding_set_text(finding, "cause", "flaky");
    finding_set_text(finding, "commit", json_get_text(red, "commit"));
    json_object_set_new(finding, "tests", json_texts(tests));
}

bool flaky_examine(Session *session, const json_t *runs, const json_t *run, json_t *findings,
                   Job *job, GError **error)
{
    g_autoptr(json_t) known = json_object();
    for (size_t i = json_array_size(runs); i-- > 0;) {
        const json_t *red = json_array_get(runs, i);
        for (size_t at = json_array_size(runs); is_clean_run_of(red, run) && is_red(red) && at--;) {
            const json_t *other = json_array_get(runs, at);
            if (other == red || !is_clean_run_of(other, run) ||
                !json_equal(json_object_get(other, "commit"), json_object_get(red, "commit")))
                continue;

            g_autoptr(GPtrArray) tests = turned_tests(outcomes_of(session, run, known, job),
                                                      outcomes_of(session, red, known, job),
                                                      outcomes_of(session, other, known, job));
            if (!job_check(job, error))
                return false;
            if (tests->len || (red == run && !is_red(other))) {
                add_flaky(tests, red, other, findings);
                return true;
            }
        }
    }
    return true;
}
