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

static void refuse_name(const Failures *failures, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    size_t count = failures_has_tests(failures) ? failures->all->len : 0;
    for (size_t i = 0; i < MIN(count, NAMES_IN_ERROR); i++)
        g_string_append_printf(known, "%s%s",
                               i ? ", " : "these failed: ", failures_at(failures, i)->name);
    if (count > NAMES_IN_ERROR)
        g_string_append_printf(known, " and %zu more", count - NAMES_IN_ERROR);
    error_set(error, ERROR_NOT_FOUND, "no failing test is called '%s'; %s", name,
              count ? known->str : "none is known to have failed");
}

Failures *run_failures_choose(const Failures *failures, const Spectrum *spectrum,
                              const GPtrArray *names, GError **error)
{
    g_autoptr(GHashTable) recorded = spectrum ? groups_match_tests(failures, spectrum) : NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = find_name(failures, recorded, names->pdata[i]);
        if (!name) {
            refuse_name(failures, names->pdata[i], error);
            return NULL;
        }
        if (!g_ptr_array_find(chosen, name, NULL))
            g_ptr_array_add(chosen, (char *)name);
    }
    Failures *subset = failures_subset(failures, chosen);
    groups_number(subset, spectrum);
    return subset;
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
