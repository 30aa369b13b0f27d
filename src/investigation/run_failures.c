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

static const char *find_name(const Failures *failures, GHashTable *recorded, const char *name)
{
    if (failures_find(failures, name))
        return failures_find(failures, name)->name;
    for (unsigned i = 0; recorded && i < failures->all->len; i++) {
        const Test *test = g_hash_table_lookup(recorded, failures_at(failures, i)->name);
        if (test && g_str_equal(test->name, name))
            return failures_at(failures, i)->name;
    }
    return NULL;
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

static void refuse_name(const Failures *failures, const char *name, GError **error)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    for (unsigned i = 0; failures_has_tests(failures) && i < failures->all->len; i++)
        g_ptr_array_add(failed, failures_at(failures, i)->name);
    g_autofree char *list = list_names(failed);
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
static bool choose_ending(const Failures *failures, const char *ending, GHashTable *chosen,
                          GError **error)
{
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
        refuse_name(failures, ending, error);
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

static bool choose(const Failures *failures, GHashTable *recorded, const char *name,
                   GHashTable *chosen, GError **error)
{
    const char *whole = find_name(failures, recorded, name);
    if (!whole)
        return choose_ending(failures, name, chosen, error);
    g_hash_table_add(chosen, (char *)whole);
    return true;
}

Failures *run_failures_choose(const Failures *failures, const Spectrum *spectrum,
                              const GPtrArray *names, GError **error)
{
    g_autoptr(GHashTable) recorded = spectrum ? groups_match_tests(failures, spectrum) : NULL;
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < names->len; i++)
        if (!choose(failures, recorded, names->pdata[i], chosen, error))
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

GPtrArray *run_failures_recorded_names(const Failures *failures, const Spectrum *spectrum,
                                       const GPtrArray *names, GError **error)
{
    g_autoptr(GHashTable) tests = groups_match_tests(failures, spectrum);
    g_autoptr(GPtrArray) recorded = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GError) unchosen = NULL;
        if (!is_recorded(spectrum, name) && !choose(failures, tests, name, chosen, &unchosen) &&
            unchosen->code != ERROR_NOT_FOUND) {
            g_propagate_error(error, g_steal_pointer(&unchosen));
            return NULL;
        }

        unsigned before = recorded->len;
        for (unsigned at = 0; at < failures->all->len; at++) {
            const char *failed = failures_at(failures, at)->name;
            const Test *test = g_hash_table_lookup(tests, failed);
            if (test && g_hash_table_contains(chosen, failed))
                g_ptr_array_add(recorded, g_strdup(test->name));
        }
        if (recorded->len == before)
            g_ptr_array_add(recorded, g_strdup(name));
    }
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
