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
#include "record/hooks_advice.h"
#include "spectrum/stacks_file.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* The variables through which the probes reach every process of the command. */

typedef struct {
    const char *file; /* in the folder of probes; one that was not built is passed over */
    const char *variable;
    const char *prefix;
    const char *separator;
    bool goes_first;
} Probe;

static const Probe probes[] = {
    { "libculprit-probe.so", "LD_PRELOAD", "", ":", false },
    { "python", "PYTHONPATH", "", ":", true },
    { JAVA_AGENT, "JAVA_TOOL_OPTIONS", "-javaagent:", " ", false },
    { "node_modules/culprit/preload.js", "NODE_OPTIONS", "--require=", " ", true },
};

/* A cache would hand back objects without hooks, and another machine would compile without them. */
static const char *const local_compiles[][2] = {
    { "CCACHE_DISABLE", "1" },
    { "DISTCC_HOSTS", "localhost" },
    { "ICECC", "disable" },
};

static GStrv add_probes(GStrv environment, const char *installed, const char *folder)
{
    g_autofree char *home = probe_paths_plain(installed, folder);
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        const Probe *probe = &probes[i];
        g_autofree char *path = g_build_filename(home, probe->file, NULL);
        g_autofree char *value = g_strconcat(probe->prefix, path, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            environment = probe_paths_add(environment, probe->variable, value, probe->separator,
                                          probe->goes_first);
    }
    return environment;
}

/* The plan's own environment with those added, for a recording in @folder. */
static GStrv environment_for(const RecordingPlan *plan, const char *folder)
{
    GStrv environment = g_strdupv(plan->environment);
    if (plan->folder)
        environment = g_environ_setenv(environment, "PWD", plan->folder, true);
    if (plan->crashes)
        environment = crash_watch_environment(plan->crashes, environment);
    if (!plan->probes)
        return environment;

    g_autofree char *timeout = g_strdup_printf("%u", plan->timeout);
    environment = g_environ_setenv(environment, RECORDING_VARIABLE, folder, true);
    environment = g_environ_setenv(environment, "CULPRIT_ROOT", plan->root, true);
    environment = plan->timeout ? g_environ_setenv(environment, "CULPRIT_TIMEOUT", timeout, true)
                                : g_environ_unsetenv(environment, "CULPRIT_TIMEOUT");
    for (size_t i = 0; i < G_N_ELEMENTS(local_compiles); i++)
        environment =
            g_environ_setenv(environment, local_compiles[i][0], local_compiles[i][1], true);
    environment = probe_paths_add(environment, "ASAN_OPTIONS", ASAN_ALLOWANCE, ":", false);
    return add_probes(environment, plan->probes, folder);
}

/*
 * Kills a recorded process whose case has run too long. Its tree then holds the stack that it hung
 * in.
 */

typedef struct {
    const char *folder; /* the recording's; lent */
    unsigned seconds;
    unsigned killed;
    GHashTable *ended; /* the trees that need no more looking at */
} Watchdog;

#define NANOSECONDS 1000000000

static Watchdog watchdog_new(const char *folder, unsigned seconds)
{
    return (Watchdog){ folder, seconds, 0,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
}

static void watchdog_clear(Watchdog *watchdog)
{
    g_hash_table_unref(watchdog->ended);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watchdog, watchdog_clear)

static bool read_header(const char *folder, const char *name, TreeHeader *header)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = fd >= 0 && read(fd, header, sizeof *header) == sizeof *header && header->pid > 0;
    if (fd >= 0)
        close(fd);
    return is_read;
}

/* The number may be another process's by now, or the process another program. */
static bool still_writes(int pid, const char *tree)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    g_autofree char *maps = NULL;
    return g_file_get_contents(path, &maps, NULL, NULL) && strstr(maps, tree);
}

/*
 * A Launch's tick, whose data is a Watchdog. A parent that waits for a hung child is overdue too,
 * by a moment more. So only the process that is least overdue is killed, and only when none is
 * about to be: reaping it restarts the parent's clock.
 */
static void watchdog_check(void *data)
{
    Watchdog *watchdog = data;
    int64_t due = g_get_monotonic_time() * 1000 - (int64_t)watchdog->seconds * NANOSECONDS;
    TreeHeader header, victim = { .since = 0 };

    g_autoptr(GDir) folder = g_dir_open(watchdog->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, TREE_PREFIX) || g_hash_table_contains(watchdog->ended, name) ||
            !read_header(watchdog->folder, name, &header) ||
            (int64_t)header.since > due + NANOSECONDS / 10)
            continue;
        if (!still_writes(header.pid, name)) {
            g_hash_table_add(watchdog->ended, g_strdup(name));
        } else if (header.since > victim.since) {
            victim.since = header.since;
            victim.pid = header.pid;
        }
    }
    if (victim.pid && (int64_t)victim.since <= due && kill(victim.pid, SIGKILL) == 0)
        watchdog->killed++;
}

/* The recording itself. */

#define BLOCK_BYTES 65536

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

/* The Python and Java probes write whole tests. A pending one was running when its process died. */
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
    if (plan->wants_full_stacks)
        hooks_advice_give(&findings, job);
    advice_give(&findings, job);
    return job_check(job, error);
}

static bool record_in(const RecordingPlan *plan, const char *folder, Recording *recording, Job *job,
                      GError **error)
{
    g_auto(GStrv) environment = environment_for(plan, folder);
    g_auto(Watchdog) watchdog = watchdog_new(folder, plan->timeout);
    Launch launch = { plan->words,
                      environment,
                      plan->folder,
                      plan->mode,
                      plan->timeout ? watchdog_check : NULL,
                      &watchdog,
                      plan->workspace };
    int64_t began = date_now();
    Ending ending = { 0 };
    bool has_run = launch_run(&launch, recording->log, &ending, job, error);
    recording->status = ending.status;
    recording->is_interrupted = ending.is_interrupted;
    recording->output_errno = ending.output_errno;
    if (!has_run || !plan->probes)
        return has_run;
    if (watchdog.killed)
        job_notice(job, "killed %u process%s that ran past --timeout", watchdog.killed,
                   watchdog.killed == 1 ? "" : "es");

    g_autoptr(GError) cause = NULL;
    g_autoptr(Journal) journal = journal_read(folder, ending.pid, ending.status, &cause);
    if (!journal)
        job_notice(job, "no stacks: %s; the command must leave TMPDIR as it is", cause->message);
    else
        journal->workspace = plan->workspace;
    return !journal || collect(plan, journal, began, recording, job, error);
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
