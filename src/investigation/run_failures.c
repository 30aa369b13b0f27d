#include "investigation/run_failures.h"

#include "runners/groups.h"
#include "runners/runner.h"

#define NAMES_IN_ERROR 3

/* Of several logs, only one that names tests or a compiler's error adds to the first. */
static bool read_log(Failures *failures, Input *log, const Run *run, const char *root, Job *job,
                     GError **error)
{
    g_auto(RunOutput) output = { .status = run->status ? run->status : 1, .root = root };
    if (!run_output_read(&output, log, true, job, error))
        return false;

    g_autoptr(Failures) found = runners_read(&output, NULL);
    FailureScope scope = failures_at(found, 0)->scope;
    if (failures->all->len && scope < failures_at(failures, 0)->scope)
        failures_drop_failed(failures);
    if (!failures->all->len || (scope == FAILURE_TEST && failures_has_tests(failures)))
        failures_absorb(failures, found, "");
    return true;
}

Failures *run_failures_read(const Run *run, const char *root, const Spectrum *spectrum, Job *job,
                            GError **error)
{
    g_autoptr(Failures) failures = failures_new();
    g_autoptr(GPtrArray) logs = run_inputs(run, EVIDENCE_FAILED_LOG);
    for (unsigned i = 0; i < logs->len; i++)
        if (!read_log(failures, logs->pdata[i], run, root, job, error))
            return NULL;
    if (spectrum)
        groups_take_recorded(failures, spectrum);
    groups_number(failures, spectrum);
    return g_steal_pointer(&failures);
}

static char *list_names(const GPtrArray *names)
{
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(names->len, NAMES_IN_ERROR); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_IN_ERROR)
        g_string_append_printf(list, " and %u more", names->len - NAMES_IN_ERROR);
    return g_string_free(list, false);
}

/*
 * The tests of a run, by both kinds of name. A harness may print a name for each of its checks,
 * while the recording takes its whole program for one test, and a user may give back either.
 */
typedef struct {
    const Failures *failures;
    GHashTable *recorded; /* the Test for the name of each failure that has its own */
    GPtrArray *holders;   /* the names of the failing Tests that are no failure's own */
    bool has_programs;    /* it was recorded with breakpoints, so --case could split it */
} TestNames;

static TestNames test_names_of(const Failures *failures, const Spectrum *spectrum)
{
    TestNames names = { failures,
                        spectrum ? groups_match_tests(failures, spectrum)
                                 : g_hash_table_new(g_str_hash, g_str_equal),
                        g_ptr_array_new() };
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) tests = g_hash_table_get_values(names.recorded);
    for (const GList *test = tests; test; test = test->next)
        g_hash_table_add(matched, test->data);

    for (unsigned i = 0; spectrum && i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (test->failed && !g_hash_table_contains(matched, test))
            g_ptr_array_add(names.holders, test->name);
        names.has_programs |= test->kind == STACKS_FIRST_HITS;
    }
    return names;
}

static void test_names_clear(TestNames *names)
{
    g_hash_table_unref(names->recorded);
    g_ptr_array_unref(names->holders);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestNames, test_names_clear)

/* The name of the recorded test that is the failure @name, or else that holds it; or NULL. */
static const char *recorded_name(const TestNames *names, const char *name)
{
    const Test *own = g_hash_table_lookup(names->recorded, name);
    if (own)
        return own->name;
    for (unsigned i = 0; i < names->holders->len; i++) {
        const char *holder = names->holders->pdata[i];
        if (g_str_has_prefix(name, holder) && name[strlen(holder)] == '/')
            return holder;
    }
    return names->holders->len == 1 ? names->holders->pdata[0] : NULL;
}

static void refuse_name(const TestNames *names, const char *name, GError **error)
{
    const Failures *failures = names->failures;
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    for (unsigned i = 0; failures_has_tests(failures) && i < failures->all->len; i++)
        g_ptr_array_add(failed, failures_at(failures, i)->name);
    g_autofree char *list = list_names(failed);

    if (g_ptr_array_find_with_equal_func(names->holders, name, g_str_equal, NULL))
        error_set(error, ERROR_NOT_FOUND,
                  "the output does not show which failures are within '%s'; give one of %s", name,
                  list);
    else if (failed->len && names->has_programs && !failures_at(failures, 0)->runner)
        error_set(error, ERROR_FAILED,
                  "no failing test is called '%s'; these failed: %s. A function is a test of its "
                  "own only if culprit run is given it with --case",
                  name, list);
    else
        error_set(error, ERROR_NOT_FOUND, "no failing test is called '%s'; %s%s", name,
                  failed->len ? "these failed: " : "none is known to have failed", list);
}

/* Whether @rest, which follows a test's name, gives its parameters or a case within it. */
static bool starts_case(const char *rest)
{
    static const char *const joints[] = { "[", "(", " [", " (", "/", "::", " > ", " › " };
    for (size_t i = 0; i < G_N_ELEMENTS(joints); i++)
        if (g_str_has_prefix(rest, joints[i]))
            return true;
    return false;
}

/* The length of the test's name in @whole that has @ending, or 0. Its cases have the same one. */
static size_t match_ending(const char *whole, const char *ending)
{
    const char *parameters = whole + strcspn(whole, "[(");
    for (const char *at = whole; *ending && (at = strstr(at, ending)); at++) {
        const char *rest = at + strlen(ending);
        bool starts_part = at == whole || strchr("./:#$ ", at[-1]);
        if (starts_part && (!*rest || (at < parameters && starts_case(rest))))
            return (size_t)(rest - whole);
    }
    return 0;
}

/* Adds to @chosen the failures of the one test whose name is @ending or else ends in it. */
static bool choose_ending(const TestNames *names, const char *ending, GHashTable *chosen,
                          GError **error)
{
    const Failures *failures = names->failures;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; failures_has_tests(failures) && i < failures->all->len; i++) {
        const char *name = failures_at(failures, i)->name;
        g_autofree char *test = g_strndup(name, match_ending(name, ending));
        if (*test && !g_hash_table_contains(seen, test)) {
            g_ptr_array_add(tests, test);
            g_hash_table_add(seen, g_steal_pointer(&test));
        }
    }
    if (!tests->len) {
        refuse_name(names, ending, error);
        return false;
    }

    bool is_whole = g_hash_table_contains(seen, ending);
    if (tests->len > 1 && !is_whole) {
        g_autofree char *list = list_names(tests);
        error_set(error, ERROR_FAILED, "'%s' could be %s; give more of the name", ending, list);
        return false;
    }
    size_t length = strlen(is_whole ? ending : tests->pdata[0]);
    for (unsigned i = 0; i < failures->all->len; i++)
        if (match_ending(failures_at(failures, i)->name, ending) == length)
            g_hash_table_add(chosen, failures_at(failures, i)->name);
    return true;
}

static bool choose(const TestNames *names, const char *name, GHashTable *chosen, GError **error)
{
    const Failures *failures = names->failures;
    if (failures_find(failures, name)) {
        g_hash_table_add(chosen, failures_find(failures, name)->name);
        return true;
    }

    bool is_recorded = false;
    for (unsigned i = 0; i < failures->all->len; i++) {
        if (g_strcmp0(recorded_name(names, failures_at(failures, i)->name), name) == 0) {
            g_hash_table_add(chosen, failures_at(failures, i)->name);
            is_recorded = true;
        }
    }
    return is_recorded || choose_ending(names, name, chosen, error);
}

Failures *run_failures_choose(const Failures *failures, const Spectrum *spectrum,
                              const GPtrArray *names, GError **error)
{
    g_auto(TestNames) known = test_names_of(failures, spectrum);
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < names->len; i++)
        if (!choose(&known, names->pdata[i], chosen, error))
            return NULL;

    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    for (unsigned i = 0; i < failures->all->len; i++)
        if (g_hash_table_contains(chosen, failures_at(failures, i)->name))
            g_ptr_array_add(in_order, failures_at(failures, i)->name);
    Failures *subset = failures_subset(failures, in_order);
    groups_number(subset, spectrum);
    return subset;
}

static bool is_recorded(const Spectrum *spectrum, const char *name)
{
    for (unsigned i = 0; i < spectrum->tests->len; i++)
        if (g_str_equal(spectrum_test(spectrum, i)->name, name))
            return true;
    return false;
}

static bool add_recorded_name(const TestNames *names, const char *failed, GPtrArray *recorded,
                              Job *job, GError **error)
{
    const char *name = recorded_name(names, failed);
    if (!name) {
        g_autofree char *list = list_names(names->holders);
        return error_set(error, ERROR_FAILED, "'%s' failed, but has no stacks of its own%s%s%s",
                         failed, *list ? "; it may be within " : "", list,
                         *list && names->has_programs ? ", which --case of culprit run splits"
                                                      : "");
    }
    if (g_ptr_array_find_with_equal_func(recorded, name, g_str_equal, NULL))
        return true;
    if (!g_hash_table_contains(names->recorded, failed))
        job_notice(job, "'%s' has no stacks of its own, so those of all of %s count%s", failed,
                   name, names->has_programs ? "; --case of culprit run splits it" : "");
    g_ptr_array_add(recorded, g_strdup(name));
    return true;
}

GPtrArray *run_failures_recorded_names(const Failures *failures, const Spectrum *spectrum,
                                       const GPtrArray *names, Job *job, GError **error)
{
    g_auto(TestNames) known = test_names_of(failures, spectrum);
    g_autoptr(GPtrArray) recorded = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autoptr(GError) unchosen = NULL;
        if (!is_recorded(spectrum, name) && choose(&known, name, chosen, &unchosen))
            continue;
        if (unchosen && unchosen->code != ERROR_NOT_FOUND) {
            g_propagate_error(error, g_steal_pointer(&unchosen));
            return NULL;
        }
        g_ptr_array_add(recorded, g_strdup(name));
    }

    /* One that has no stacks is left out, unless no other has any. */
    g_autoptr(GError) lack = NULL;
    for (unsigned i = 0; i < failures->all->len; i++)
        if (g_hash_table_contains(chosen, failures_at(failures, i)->name))
            add_recorded_name(&known, failures_at(failures, i)->name, recorded, job,
                              lack ? NULL : &lack);
    if (lack && !recorded->len) {
        g_propagate_error(error, g_steal_pointer(&lack));
        return NULL;
    }
    if (lack)
        job_notice(job, "%s", lack->message);
    return g_steal_pointer(&recorded);
}

Run *run_failures_narrow(const Run *run, Failures *failures, GError **error)
{
    g_autoptr(Run) outputs = run_new();
    if (!run_add_outputs(outputs, failures->all, error))
        return NULL;

    Run *narrow = run_copy(run, outputs->evidence->len ? outputs : run);
    g_clear_pointer(&narrow->failures, failures_free);
    narrow->failures = failures_ref(failures);
    return narrow;
}
