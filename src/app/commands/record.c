/* "run". Once the command has run, only output that is lost changes its status, from 0. */
#include "app/commands/commands.h"
#include "app/data_files.h"
#include "app/evidence.h"
#include "app/surroundings_watch.h"
#include "base/folder.h"
#include "base/save.h"
#include "git/snapshot.h"
#include "record/rebuild.h"
#include "record/recording.h"
#include "record/redact.h"
#include "record/stacks_writer.h"
#include "record/stored_command.h"
#include "report/run_report.h"
#include "runners/groups.h"
#include "runners/runner.h"
#include "workspace/workspace.h"

#define SUMMARY_ROWS 5

/* NULL if there are none. */
static GStrv strings_of(const GPtrArray *list)
{
    if (!list->len)
        return NULL;
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    for (unsigned i = 0; i < list->len; i++)
        g_strv_builder_add(strings, list->pdata[i]);
    return g_strv_builder_end(strings);
}

static bool asks_for_copy(const Request *request)
{
    return request_has(request, OPTION_SCRATCH) || request_has(request, OPTION_FULL_STACKS);
}

/* Its options are those that another run needs to record the same. */
static char *title_of(const Run *run, const char *command, const Request *request)
{
    static const Option kept[] = { OPTION_SCRATCH, OPTION_FULL_STACKS, OPTION_CASE,
                                   OPTION_TIMEOUT };
    GString *title = g_string_new(NULL);
    if (run->folder)
        g_string_printf(title, "-C %s ", run->folder);
    g_string_append(title, command);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        request_append_option(title, request, kept[i]);
    g_string_append_printf(title, " -- %s", run->command);
    return g_string_free(title, false);
}

/* It is stamped with the time and the state of the work tree, and so is made before the command. */
static Run *begin_run(App *app, const Request *request, const char *root, const Workspace *copy)
{
    g_autofree char *here = real_path(".");
    const char *below = g_str_has_prefix(here, root) ? here + strlen(root) : "";
    if (copy)
        below = copy->below;
    Run *run = run_new();
    run->command = request_quote_operands(request);
    run->folder = *below ? g_strdup(below + 1) : NULL;
    run->title = title_of(run, "run", request);
    evidence_stamp(app, run);
    return run;
}

static Failures *read_failures(const RecordingPlan *plan, const Recording *recording, int64_t began,
                               Job *job)
{
    g_autofree char *here = real_path(".");
    g_auto(RunOutput) output = { .words = plan->words,
                                 .status = launch_exit_code(recording->status),
                                 .root = plan->root,
                                 .folder = plan->folder ? plan->folder : here,
                                 .began = began,
                                 .stored_at = plan->workspace ? plan->workspace->stored_at : NULL };
    g_autoptr(GError) unread = NULL;
    if (!run_output_read(&output, recording->log, false, job, &unread))
        job_notice(job, "cannot read test results from the log: %s", unread->message);

    Failures *failures = runners_read(&output, job);
    if (!output.status && !recording->spectrum->failed)
        failures_drop_failed(failures);
    groups_take_recorded(failures, recording->spectrum);
    if (plan->crashes)
        crash_watch_take(plan->crashes, failures, &output);
    groups_number(failures, recording->spectrum);
    runners_note_unread(failures, &output, job);
    if (!plan->workspace)
        failures->only_failing = runners_select_line(
            failures->all, &(TestCommand){ plan->words, plan->environment, here });
    return failures;
}

static void keep(App *app, const Request *request, Recording *recording, Answer *answer, Job *job)
{
    Run *run = answer->run;
    g_autoptr(GError) unwritten = NULL, unkept = NULL;
    const char *output = request_text(request, OPTION_OUTPUT);
    g_autoptr(Input) stacks = stacks_write(recording->spectrum, &unwritten);
    if (stacks && output)
        save_input(stacks, output, &unwritten);
    if (unwritten && output)
        answer->failure = g_strdup(unwritten->message);
    else if (unwritten)
        job_notice(job, "%s", unwritten->message);

    if (stacks && recording->spectrum->tests->len)
        run_add_evidence(run, EVIDENCE_STACKS, input_ref(stacks));
    run->status = launch_exit_code(recording->status);
    run->outcome = run->status || recording->spectrum->failed ? RUN_RED : RUN_GREEN;
    if (recording->is_interrupted)
        run->outcome = RUN_INTERRUPTED;
    run_add_evidence(run, run->outcome == RUN_GREEN ? EVIDENCE_PASSED_LOG : EVIDENCE_FAILED_LOG,
                     input_ref(recording->log));
    g_autoptr(GPtrArray) hidden = g_ptr_array_new();
    for (unsigned i = 0; run->outcome == RUN_RED && i < run->failures->all->len; i++)
        if (failures_at(run->failures, i)->hidden_log)
            g_ptr_array_add(hidden, failures_at(run->failures, i));
    run_add_outputs(run, hidden, NULL);

    Session *session = app_keeps_session(app) ? app_session(app, SESSION_CREATE, &unkept) : NULL;
    if (session)
        session_add_recording(session, run, job, &unkept);
    if (unkept)
        job_notice(job, "this run is not saved: %s", unkept->message);
}

/* A clean copy starts empty. */
static bool fill_clean_copy(Workspace *copy, Job *job, GError **error)
{
    if (copy->kind != WORKSPACE_CLEAN)
        return true;
    Oid sources;
    g_autoptr(GError) cause = NULL;
    if (!snapshot_take(copy->repo, &sources, job, &cause) && !error_is(cause, ERROR_NOT_FOUND))
        return error_pass(error, &cause);
    return (!cause || repo_resolve(copy->repo, "HEAD", &sources, error)) &&
           workspace_show(copy, &sources, NULL, job, error);
}

static Workspace *open_scratch(App *app, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Repo *repo = app_repo(app, &cause);
    if (error_is(cause, ERROR_NOT_FOUND))
        error_set(error, ERROR_NOT_FOUND,
                  "%s; testing in a copy needs a repository, so run git init", cause->message);
    else if (cause)
        error_pass(error, &cause);
    if (!repo)
        return NULL;
    if (repo_is_bare(repo)) {
        error_set(error, ERROR_FAILED, "%s is a bare repository, with no files to copy; clone it",
                  repo_root(repo));
        return NULL;
    }
    g_autofree char *here = real_path(".");
    return workspace_new(repo, WORKSPACE_AS_BUILT, here, job, error);
}

/* Only a run without hooks can tell. It needs a copy of its own, and the failure stands anyway. */
static void check_hooks(App *app, GStrv words, GStrv environment, const Recording *recording,
                        double seconds, Job *job)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Workspace) fresh = open_scratch(app, job, &cause);
    if (fresh)
        rebuild_compare(fresh, words, environment, recording, seconds, job, &cause);
    if (cause && !error_is(cause, ERROR_CANCELLED))
        job_notice(job, "cannot tell whether the hooks caused the failure: %s", cause->message);
}

static bool record_at(App *app, const Request *request, Workspace *copy, LaunchMode mode,
                      Answer *answer, Job *job, GError **error)
{
    g_autoptr(GError) missing = NULL;
    g_autofree char *probes = data_probes_find(&missing);
    if (missing)
        job_notice(job, "no stacks: %s", missing->message);
    g_autoptr(GError) unwatched = NULL;
    g_autoptr(CrashWatch) crashes = probes ? crash_watch_new(&unwatched) : NULL;
    if (unwatched)
        job_notice(job, "cannot locate crashes: %s", unwatched->message);

    g_auto(GStrv) given = strings_of(request->operands);
    g_auto(GStrv) cases = strings_of(request->values[OPTION_CASE]);
    g_auto(GStrv) inherited = g_get_environ();
    if (copy &&
        !(workspace_admit(copy, given, inherited, job, error) && fill_clean_copy(copy, job, error)))
        return false;
    g_auto(GStrv) words = copy ? workspace_words(copy, given) : g_strdupv(given);
    g_auto(GStrv) environment =
        copy ? workspace_environment(copy, inherited) : g_strdupv(inherited);
    bool wants_full_stacks = request_has(request, OPTION_FULL_STACKS);
    g_auto(GStrv) rebuilding = NULL;
    if (wants_full_stacks) {
        g_assert(copy);
        environment = rebuild_environment(copy, environment);
        if (!(rebuilding = rebuild_prepare(copy, given, error)))
            return false;
    }
    g_autofree char *root = real_path(app_folder(app));
    answer->run = begin_run(app, request, root, copy);
    RecordingPlan plan = {
        .words = rebuilding ? rebuilding : words,
        .command_line = answer->run->command,
        .environment = environment,
        .folder = copy ? copy->folder : NULL,
        .root = copy ? copy->root : root,
        .workspace = copy,
        .probes = probes,
        .timeout = (unsigned)request_number(request, OPTION_TIMEOUT, 0),
        .must_end = request->command == command_find("why"),
        .mode = mode,
        .crashes = crashes,
        .needs_no_stacks = copy && !asks_for_copy(request),
        .wants_full_stacks = wants_full_stacks,
        .cases = cases,
    };

    g_autoptr(SurroundingsWatch) watch = surroundings_watch_begin(app, request, root);
    g_auto(Recording) recording = { 0 };
    int64_t began = g_get_real_time();
    bool has_run = recording_make(&plan, &recording, job, error);
    double seconds = (double)(g_get_real_time() - began) / G_TIME_SPAN_SECOND;
    plan.words = words; /* the runner is known by the user's own */
    answer->status = recording.status;
    if (!has_run || !redact_recording(&recording, request->operands, environment, job, error))
        return false;

    /* The title is what to type to have it again, and "run" would wait for ever. */
    if (recording.has_stalled) {
        g_free(answer->run->title);
        answer->run->title = title_of(answer->run, "why", request);
    }
    answer->run->surroundings = surroundings_watch_end(watch);
    g_autoptr(Failures) failures = read_failures(&plan, &recording, began, job);
    answer->run->failures = redact_failures(failures, request->operands, environment);
    if (copy && !g_str_equal(copy->root, root))
        recording_rename_root(&recording, copy->root, root, NULL);
    keep(app, request, &recording, answer, job);
    if (wants_full_stacks && recording.status && !recording.is_interrupted)
        check_hooks(app, given, inherited, &recording, seconds, job);
    if (recording.output_errno && !answer->failure)
        answer->failure = g_strdup_printf("cannot write the command's output: %s",
                                          g_strerror(recording.output_errno));

    g_autoptr(Suspects) suspects = suspects_rank_for(recording.spectrum, formula_at(0), NULL, NULL);
    answer->json =
        run_to_json(answer->run, recording.spectrum, suspects,
                    request_has(request, OPTION_TOP) ? request_top(request) : SUMMARY_ROWS);
    return true;
}

/*
 * A mistyped name is refused before a long build. A file that is there but cannot be used, as from
 * a CI cache that was cut short, must not keep the tests from running.
 */
static bool check_session(App *app, GError **error)
{
    const char *named = app_named_session(app);
    return !named || !app_keeps_session(app) || g_file_test(named, G_FILE_TEST_IS_REGULAR) ||
           app_session(app, SESSION_CREATE, error);
}

static bool check_request(App *app, const Request *request, GError **error)
{
    const char *output = request_text(request, OPTION_OUTPUT);
    if (request_has(request, OPTION_CASE) && request_has(request, OPTION_FULL_STACKS))
        return error_set(error, ERROR_USAGE,
                         "--case needs breakpoints, and --full-stacks sets none; give one of them");
    if (output && g_str_equal(output, "-"))
        return error_set(
            error, ERROR_USAGE,
            "--output cannot be -, since the command writes to standard output; name a file");
    return (!output || save_check(output, error)) && check_session(app, error);
}

bool record_request(App *app, const Request *request, LaunchMode mode, Answer *answer, Job *job,
                    GError **error)
{
    if (!check_request(app, request, error))
        return false;
    g_autoptr(Workspace) copy = NULL;
    if (asks_for_copy(request) && !(copy = open_scratch(app, job, error))) {
        g_prefix_error(
            error, "--%s: ", request_has(request, OPTION_FULL_STACKS) ? "full-stacks" : "scratch");
        return false;
    }
    return record_at(app, request, copy, mode, answer, job, error);
}

bool record_request_in(App *app, const Request *request, Workspace *workspace, LaunchMode mode,
                       Answer *answer, Job *job, GError **error)
{
    return check_request(app, request, error) &&
           record_at(app, request, workspace, mode, answer, job, error);
}

bool record_again(App *app, const Run *earlier, const Request *options, Answer *answer, Job *job,
                  GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    g_auto(GStrv) words = stored_command_to_words(earlier->command, environment, error);
    Repo *repo = words ? app_repo(app, error) : NULL;
    if (!repo)
        return false;
    g_autoptr(Request) request = request_copy(options);
    for (char **word = words; *word; word++)
        request_add_operand(request, *word);

    g_autofree char *root = real_path(app_folder(app));
    g_autofree char *folder = g_build_filename(root, earlier->folder, NULL);
    g_autoptr(Workspace) copy = workspace_new(repo, WORKSPACE_AS_BUILT, folder, job, error);
    return copy && record_request_in(app, request, copy, LAUNCH_SILENT, answer, job, error);
}

/* The run stands without it, so a failure is left for "report" to tell. */
static void add_blame(App *app, Answer *answer, Job *job)
{
    g_autoptr(Investigation) investigation = evidence_investigate(app, answer->run->id, job, NULL);
    g_autoptr(Verdict) verdict =
        investigation ? verdict_reach_blame(investigation, job, NULL) : NULL;
    if (verdict)
        run_add_blame(answer->json, verdict);
}

bool command_record(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    LaunchMode mode = request_has(request, OPTION_FORMAT) ? LAUNCH_ONTO_ERRORS : LAUNCH_IN_PLACE;
    if (!record_request(app, request, mode, answer, job, error))
        return false;
    if (answer->run->id && answer->run->outcome == RUN_RED && !request_has(request, OPTION_TOP))
        add_blame(app, answer, job);
    return true;
}
