#include "record/recording.h"

#include "base/date.h"
#include "base/folder.h"
#include "base/limits.h"
#include "base/reader.h"
#include "base/temp_folder.h"
#include "probes/native/layout.h"
#include "record/advice.h"
#include "record/cases.h"
#include "record/distil.h"
#include "record/stall.h"
#include "record/watchdog.h"
#include "spectrum/stacks_file.h"

#include <string.h>
#include <sys/wait.h>

#define BLOCK_BYTES 65536

/* The plan's own environment, with what leads to the probes in @home and to @folder. */
static GStrv environment_for(const RecordingPlan *plan, const char *home, const char *folder)
{
    GStrv environment = g_strdupv(plan->environment);
    if (plan->folder)
        environment = g_environ_setenv(environment, "PWD", plan->folder, true);
    if (!home)
        return environment;

    g_autofree char *timeout = g_strdup_printf("%u", plan->timeout);
    environment = g_environ_setenv(environment, RECORDING_VARIABLE, folder, true);
    environment = g_environ_setenv(environment, "CULPRIT_ROOT", plan->root, true);
    environment = plan->timeout ? g_environ_setenv(environment, "CULPRIT_TIMEOUT", timeout, true)
                                : g_environ_unsetenv(environment, "CULPRIT_TIMEOUT");
    if (plan->wants_full_stacks) {
        g_autofree char *hooks = g_build_filename(home, HOOKS_LIBRARY, NULL);
        environment = probe_paths_add(environment, "LD_PRELOAD", hooks, ":", false);
        environment = probe_paths_add(environment, "ASAN_OPTIONS", ASAN_ALLOWANCE, ":", false);
    }
    return probe_paths_add_all(environment, home);
}

/* A private folder with an empty journal, at a path that the probes' variables can hold. */
static TempFolder *make_folder(GError **error)
{
    g_autoptr(TempFolder) folder = probe_paths_folder("run", error);
    if (!folder)
        return NULL;

    g_autofree char *journal = g_build_filename(temp_folder_path(folder), JOURNAL_NAME, NULL);
    if (!g_file_set_contents_full(journal, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return NULL;
    return g_steal_pointer(&folder);
}

/* The probes of interpreters write whole tests. A pending one was running when its process died. */
static void read_finished(const char *folder, const char *suffix, Spectrum *spectrum, Job *job)
{
    g_autoptr(GPtrArray) paths = folder_list(folder, suffix, NULL);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Input) input = input_open(paths->pdata[i], job, &cause);
        if (input && input_size(input))
            stacks_file_read(spectrum, input, job, &cause);
        if (cause && !error_is(cause, ERROR_CANCELLED))
            job_notice(job, "some tests are missing: %s", cause->message);
    }
}

static bool pass_on_notices(const char *folder, Job *job)
{
    bool has_any = false;
    g_autoptr(GPtrArray) paths = folder_list(folder, ".notice", NULL);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autoptr(Input) input = input_open(paths->pdata[i], job, NULL);
        g_autoptr(Reader) reader = input ? reader_new(input, LIMIT_LOG_LINE_BYTES, NULL) : NULL;
        for (Line line; reader && reader_next(reader, &line); has_any = true)
            job_notice(job, "%.*s", (int)line.text.len, line.text.data);
    }
    return has_any;
}

static bool collect(const RecordingPlan *plan, const Journal *journal, int64_t began,
                    Recording *recording, Job *job, GError **error)
{
    read_finished(journal->folder, ".stacks", recording->spectrum, job);
    read_finished(journal->folder, ".pending", recording->spectrum, job);

    g_autoptr(Symbols) symbols = symbols_new(journal, plan->root);
    g_autoptr(Episodes) episodes = episodes_read(journal, symbols, job, error);
    if (!episodes)
        return false;

    /* Where pytest or JUnit is the runner, the programs that its tests start are no further tests.
     */
    bool has_runner = recording->spectrum->tests->len > 0;
    if (g_hash_table_size(episodes->by_process)) {
        g_autoptr(GRefString) results = results_of_input(recording->log);
        Survey survey = { journal, plan->root, began, results, has_runner, job };
        g_autoptr(GPtrArray) cases = cases_find(&survey, episodes);
        distil_cases(episodes, cases, recording->spectrum);
    }

    Findings findings = { plan, recording, journal, episodes,
                          pass_on_notices(journal->folder, job) };
    advice_give(&findings, job);
    return job_check(job, error);
}

/* What keeps to --timeout on our side. Either may be NULL. */
typedef struct {
    Watchdog *watchdog;
    Stall *stall;
    const Ending *ending;
} Clocks;

static void check_clocks(void *data)
{
    const Clocks *clocks = data;
    bool has_begun_case = clocks->watchdog && watchdog_check(clocks->watchdog);
    if (clocks->stall && has_begun_case)
        stall_note_progress(clocks->stall);
    if (clocks->stall)
        stall_check(clocks->stall, clocks->ending->pid);
}

static bool record_in(const RecordingPlan *plan, const char *folder, Recording *recording, Job *job,
                      GError **error)
{
    g_autofree char *home = plan->probes ? probe_paths_plain(plan->probes, folder) : NULL;
    g_auto(GStrv) environment = environment_for(plan, home, folder);
    g_autofree char *events = g_build_filename(folder, JOURNAL_NAME, NULL);
    bool has_hooks = plan->wants_full_stacks;
    Tracing tracing = { plan->probes,
                        plan->root,
                        has_hooks ? NULL : events,
                        crash_watch_folder(plan->crashes),
                        home,
                        plan->cases,
                        plan->timeout };
    g_auto(Watchdog) watchdog = watchdog_new(folder, plan->timeout);
    g_autoptr(Stall) stall =
        plan->timeout && plan->must_end ? stall_new(folder, recording->log, plan->timeout) : NULL;
    Ending ending = { 0 };
    Clocks clocks = { has_hooks && plan->timeout ? &watchdog : NULL, stall, &ending };
    Launch launch = { plan->words,  environment, plan->folder,    plan->mode,
                      check_clocks, &clocks,     plan->workspace, plan->probes ? &tracing : NULL };
    int64_t began = date_now();
    bool has_run = launch_run(&launch, recording->log, &ending, job, error);
    recording->has_stalled = stall && stall_has_killed(stall);
    if (recording->has_stalled) {
        job_notice(job, "killed the command, which made no progress within --timeout");
        ending.status = W_EXITCODE(STATUS_TIMED_OUT, 0);
    }
    recording->status = ending.status;
    recording->is_interrupted = ending.is_interrupted;
    recording->output_errno = ending.output_errno;
    if (!has_run || !plan->probes)
        return has_run;

    g_autoptr(GError) cause = NULL;
    g_autoptr(Journal) journal = journal_read(folder, ending.pid, ending.status, &cause);
    if (!journal) {
        job_notice(job, "no stacks: %s; the command must leave TMPDIR as it is", cause->message);
        return true;
    }
    journal->workspace = plan->workspace;
    unsigned killed = watchdog.killed + journal_count_gaps(journal, GAP_TIMED_OUT);
    if (killed)
        job_notice(job, "killed %u process%s that ran past --timeout", killed,
                   killed == 1 ? "" : "es");
    return collect(plan, journal, began, recording, job, error);
}

bool recording_make(const RecordingPlan *plan, Recording *recording, Job *job, GError **error)
{
    *recording = (Recording){ 0, input_new_scratch("the run's log", error), spectrum_new() };
    g_autoptr(TempFolder) folder = recording->log ? make_folder(error) : NULL;
    return folder && record_in(plan, temp_folder_path(folder), recording, job, error);
}

void recording_clear(Recording *recording)
{
    g_clear_pointer(&recording->log, input_unref);
    g_clear_pointer(&recording->spectrum, spectrum_free);
}

bool recording_rename_root(Recording *recording, const char *copy, const char *original,
                           GError **error)
{
    g_autoptr(Input) renamed = input_new_scratch(recording->log->name, error);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    g_autoptr(GString) out = g_string_new(NULL);
    size_t length = strlen(copy);
    for (uint64_t offset = 0; renamed;) {
        gssize got = input_read(recording->log, offset, block, BLOCK_BYTES, error);
        if (got < 0)
            return false;
        if (got == 0)
            break;

        Slice rest = { block, (size_t)got };
        g_string_truncate(out, 0);
        for (const char *at; (at = memmem(rest.data, rest.len, copy, length));) {
            slice_append(out, slice_head(rest, (size_t)(at - rest.data)));
            g_string_append(out, original);
            rest = slice_skip(rest, (size_t)(at - rest.data) + length);
        }

        /* The end of a full block may be the start of a mention, and is read again. */
        size_t held = got == BLOCK_BYTES ? MIN(rest.len, length) : 0;
        slice_append(out, slice_head(rest, rest.len - held));
        offset += (size_t)got - held;
        if (!input_append(renamed, slice_of_string(out), error))
            return false;
    }
    if (!renamed)
        return false;

    input_unref(recording->log);
    recording->log = g_steal_pointer(&renamed);
    return true;
}
