#include "proof/bench.h"

#include "base/folder.h"
#include "proof/target.h"
#include "record/launch.h"
#include "record/redact.h"
#include "record/stored_command.h"

#include <signal.h>

#define KEPT_OUTPUT_BYTES 4096

typedef struct {
    const Bench *bench;
    Patience *patience;
    const Input *log;
    Ending ending;
    bool is_late;
    Job *job;
} Watch;

void observation_clear(Observation *observation)
{
    g_clear_pointer(&observation->failures, failures_free);
    g_clear_pointer(&observation->output, g_free);
}

static bool check_budget(const Bench *bench, GError **error)
{
    return !bench->deadline || g_get_monotonic_time() < bench->deadline ||
           error_set(error, ERROR_CANCELLED, "the --budget ran out");
}

static void keep_watch(void *data)
{
    Watch *watch = data;
    job_step(watch->job, "Testing", 0, 0, NULL);
    watch->is_late |= watch->patience && patience_has_run_out(watch->patience, watch->ending.pid,
                                                              input_size(watch->log));
    if (watch->is_late || !check_budget(watch->bench, NULL))
        kill(-watch->ending.pid, SIGKILL);
}

/*
 * The programs of @tests as CMake's targets, quoted for a shell. NULL if one is not the project's
 * own, or is given a path, which may be that of another target.
 */
static char *targets_of(const Failures *tests, const char *root)
{
    g_autoptr(GString) targets = g_string_new(NULL);
    for (unsigned i = 0; tests && i < tests->all->len; i++) {
        const char *command = failures_at(tests, i)->command;
        if (!command || strstr(command, "\n/") || strstr(command, "=/"))
            return NULL;
        g_autofree char *program = g_strndup(command, strcspn(command, "\n"));
        if (!path_below(program, root))
            return NULL;
        g_autofree char *target = g_shell_quote(strrchr(program, '/') + 1);
        if (!strstr(targets->str, target))
            g_string_append_printf(targets, " %s", target);
    }
    return targets->len ? g_strdup(targets->str) : NULL;
}

static bool is_bare_ctest(const TestCommand *command)
{
    return test_command_find(command, "ctest") == 0 && test_command_find(command, "--preset") < 0;
}

bool bench_builds_in_part(const Bench *bench, const TestCommand *command)
{
    g_autofree char *targets = targets_of(bench->builds_for, bench->workspace->root);
    return targets && is_bare_ctest(command);
}

/*
 * ctest builds nothing, so at every commit it would run the same programs. A target need not have
 * its program's name, so all are built if it fails.
 */
static void build_before_ctest(const Bench *bench, TestCommand *command)
{
    if (!is_bare_ctest(command))
        return;
    int option = test_command_find(command, "--test-dir");
    g_autofree char *folder =
        g_strdup(option > 0 && command->words[option + 1] ? command->words[option + 1] : ".");
    g_autofree char *targets = targets_of(bench->builds_for, bench->workspace->root);
    g_autofree char *build =
        g_strdup_printf("cmake --build \"$0\" --parallel %u", g_get_num_processors());
    g_autofree char *part =
        targets ? g_strdup_printf("%s --target%s >/dev/null 2>&1 || ", build, targets) : NULL;
    g_autofree char *script = g_strconcat(part ? part : "", build, " && exec \"$@\"", NULL);
    const char *const before[] = { "sh", "-c", script, folder };
    for (int i = 0; i < (int)G_N_ELEMENTS(before); i++)
        test_command_insert(command, i, before[i]);
}

/* Go would repeat an earlier pass from its cache, and so hide that a test is flaky. */
static void forbid_cached_results(TestCommand *command)
{
    int go = test_command_find(command, "go");
    if (go < 0 || g_strcmp0(command->words[go + 1], "test") != 0)
        return;
    bool has_folder = g_strcmp0(command->words[go + 2], "-C") == 0 && command->words[go + 3];
    test_command_insert(command, go + (has_folder ? 4 : 2), "-count=1");
}

/* What an experiment builds must not reach a repository, from which other builds would take it. */
static void forbid_publishing(TestCommand *command)
{
    int maven = MAX(test_command_find(command, "mvn"), test_command_find(command, "mvnw"));
    if (maven < 0)
        return;
    test_command_insert(command, maven + 1, "-Dmaven.install.skip=true");
    test_command_insert(command, maven + 1, "-Dmaven.deploy.skip=true");
}

/* The last whole lines of @text, with the copy's paths as the user knows them. */
static char *end_of(Slice text, const Workspace *workspace, const GPtrArray *words,
                    GStrv environment)
{
    g_autoptr(SecretValues) secrets = stored_command_secrets(words, environment);
    Slice end = slice_skip(text, text.len - MIN(text.len, KEPT_OUTPUT_BYTES));
    if (end.len < text.len)
        slice_cut(&end, '\n');
    g_autofree char *masked = secret_values_hide(secrets, end);
    GString *kept = g_string_new(masked);
    g_string_replace(kept, workspace->root, workspace->original, 0);
    return g_string_free(kept, false);
}

static bool read_log(const Bench *bench, const TestCommand *command, Input *log, int64_t began,
                     Observation *observation, Job *job, GError **error)
{
    const Workspace *workspace = bench->workspace;
    g_auto(RunOutput) output = { .words = command->words,
                                 .status = observation->status,
                                 .root = workspace->root,
                                 .folder = workspace->folder,
                                 .began = began,
                                 .stored_at = workspace->stored_at };
    if (!run_output_read(&output, log, false, job, NULL) && !job_check(job, error))
        return false;

    g_autoptr(Failures) failures = runners_read(&output, NULL);
    if (bench->crashes)
        crash_watch_take(bench->crashes, failures, &output);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (char **word = command->words; *word; word++)
        g_ptr_array_add(words, *word);
    observation->failures = redact_failures(failures, words, command->environment);
    observation->output = end_of(output.text, workspace, words, command->environment);
    return true;
}

static bool note_no_start(Observation *observation, int status, const GError *cause)
{
    *observation =
        (Observation){ status, .failures = failures_new(), .output = g_strdup(cause->message) };
    return true;
}

bool bench_run(const Bench *bench, const Oid *commit, const GArray *edits,
               const TestCommand *command, Patience *patience, Observation *observation, Job *job,
               GError **error)
{
    Workspace *workspace = bench->workspace;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Input) log =
        check_budget(bench, error) ? input_new_scratch("the command's output", error) : NULL;
    if (!log)
        return false;
    if (!workspace_show(workspace, commit, edits, job, &cause))
        return error_is(cause, ERROR_NOT_FOUND) ? note_no_start(observation, STATUS_SKIP, cause)
                                                : error_pass(error, &cause);
    if (bench->rebuilds && !workspace_touch_sources(workspace, error))
        return false;

    g_auto(TestCommand) inside = { workspace_words(workspace, command->words),
                                   workspace_environment(workspace, command->environment) };
    build_before_ctest(bench, &inside);
    forbid_cached_results(&inside);
    forbid_publishing(&inside);

    Watch watch = { bench, patience, log, .job = job };
    Tracing tracing = { bench->probes, workspace->root,
                        .crashes = crash_watch_folder(bench->crashes) };
    Launch launch = { inside.words,
                      inside.environment,
                      workspace->folder,
                      LAUNCH_SILENT,
                      keep_watch,
                      &watch,
                      .workspace = workspace,
                      .tracing = tracing.crashes ? &tracing : NULL };
    int64_t began = g_get_real_time();
    if (patience)
        patience->last_look = g_get_monotonic_time();
    if (!launch_run(&launch, log, &watch.ending, job, &cause))
        return !watch.ending.pid && watch.ending.status
                   ? note_no_start(observation, launch_exit_code(watch.ending.status), cause)
                   : error_pass(error, &cause);

    *observation =
        (Observation){ watch.is_late ? STATUS_TIMED_OUT : launch_exit_code(watch.ending.status),
                       true, watch.is_late, .duration = g_get_real_time() - began };
    return check_budget(bench, error) &&
           read_log(bench, command, log, began, observation, job, error);
}
