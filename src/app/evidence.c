#include "app/evidence.h"

#include "base/bundle.h"
#include "base/date.h"
#include "git/work_tree.h"
#include "session/recordings.h"

#define LEAST_KEPT_ROWS 100

static const char *const how_to_give[] = {
    [EVIDENCE_STACKS] = "record with culprit run -- make check, or name a stacks file",
    [EVIDENCE_FAILED_LOG] = "name a log, or - for standard input",
    [EVIDENCE_FIXES] = "name a fix, as in culprit trace HEAD, or give --fixes FILE",
    [EVIDENCE_REPORT] = "name a report, give --query TEXT, or record a failure with culprit run",
};

/* The commands that a recording can answer with nothing more typed. */
static const struct {
    const char *command;
    EvidenceKind kind;
} fed_by_recordings[] = { { "suspects", EVIDENCE_STACKS }, { "log", EVIDENCE_FAILED_LOG } };

/* What is left of a run whose logs have changed or gone is a new run, so the old result stays. */
static bool settle_losses(Run *run, EvidenceKind needed, Job *job, GError **error)
{
    int64_t id = run->id;
    for (unsigned i = run->evidence->len; i-- > 0;) {
        const Evidence *evidence = run_evidence(run, i);
        if (!evidence->loss)
            continue;
        if (!evidence->input && evidence->kind == needed)
            return error_set(error, ERROR_NOT_FOUND,
                             "%s since run %" G_GINT64_FORMAT "; name a log to rank it afresh",
                             evidence->loss, id);

        job_notice(job, "%s since run %" G_GINT64_FORMAT, evidence->loss, id);
        run->id = 0;
        if (evidence->kind == needed)
            g_clear_pointer(&run->commit, g_free);
        if (!evidence->input)
            g_array_remove_index(run->evidence, i);
    }
    return true;
}

static void explain_no_run(App *app, const Latest *latest, EvidenceKind kind, GError **error)
{
    if (latest->is_green)
        error_set(error, ERROR_NOT_FOUND,
                  "the latest run, %" G_GINT64_FORMAT ", was green, and no red one has %s; "
                  "there is no failure to look into",
                  latest->run, kind == EVIDENCE_STACKS ? "stacks" : "a log");
    else
        error_set(error, app_keeps_session(app) ? ERROR_NOT_FOUND : ERROR_USAGE,
                  "no earlier run has %s; %s",
                  kind == EVIDENCE_FAILED_LOG ? "a failed log"
                  : kind == EVIDENCE_REPORT   ? "a report or a failed log"
                                              : evidence_kind_name(kind),
                  how_to_give[kind]);
}

/* A run from before the latest recording must not pass for the present state. */
static void say_which(const Request *request, const Run *run, const Latest *latest,
                      const char *lack, Job *job)
{
    if (request_has(request, OPTION_QUIET))
        return;
    if (run->id < latest->run)
        job_notice(job,
                   "the latest run, %" G_GINT64_FORMAT ", %s; using the older run %" G_GINT64_FORMAT
                   ": %s",
                   latest->run,
                   latest->is_green ? "was green"
                   : lack           ? lack
                                    : "was red",
                   run->id, run->command);
    else if (!request_has(request, OPTION_RUN))
        job_notice(job, "using run %" G_GINT64_FORMAT ": %s", run->id, run->command);
}

static Run *load_run(App *app, const Request *request, EvidenceKind kind, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Session *session = app_session(app, SESSION_EXISTING, &cause);
    if (!session && !error_is(cause, ERROR_NOT_FOUND)) {
        error_pass(error, &cause);
        return NULL;
    }

    /* A list of fixes does not go stale when tests are run. */
    Latest latest = { 0 };
    int64_t newest = 0;
    if (session && (!session_newest_run(session, kind, &newest, error) ||
                    (kind != EVIDENCE_FIXES && !session_latest_recording(session, &latest, error))))
        return NULL;
    int64_t id = request_has(request, OPTION_RUN) ? request_number(request, OPTION_RUN, 0) : newest;
    if (!session || !id) {
        explain_no_run(app, &latest, kind, error);
        return NULL;
    }

    g_autoptr(Run) run = session_load_run(session, id, job, error);
    if (run && !run_has(run, kind)) {
        error_set(error, ERROR_NOT_FOUND,
                  "run %" G_GINT64_FORMAT " has no %s; culprit session runs lists the others", id,
                  evidence_kind_name(kind));
        return NULL;
    }
    if (!run)
        return NULL;
    say_which(request, run, &latest, newest < latest.run ? "recorded no stacks" : NULL, job);
    run->source = id;
    return settle_losses(run, kind, job, error) ? g_steal_pointer(&run) : NULL;
}

static bool run_has_file(const Run *run, EvidenceKind kind, const char *path)
{
    for (unsigned i = 0; path && i < run->evidence->len; i++)
        if (run_evidence(run, i)->kind == kind &&
            g_strcmp0(run_evidence(run, i)->input->path, path) == 0)
            return true;
    return false;
}

/* A log may be a folder or an archive of them. */
static bool open_operand(App *app, const char *path, EvidenceKind kind, GPtrArray *inputs, Job *job,
                         GError **error)
{
    bool is_log = evidence_is_log(&(Evidence){ .kind = kind });
    if (is_log && g_file_test(path, G_FILE_TEST_IS_DIR))
        return bundle_open_folder(path, inputs, job, error);

    Input *piped = g_str_equal(path, "-") ? app_piped(app) : NULL;
    g_autoptr(Input) input = piped ? input_ref(piped) : input_open(path, job, error);
    if (input && !is_log)
        g_ptr_array_add(inputs, input_ref(input));
    return input && (!is_log || bundle_open(input, inputs, job, error));
}

bool evidence_add(App *app, Run *run, const GPtrArray *paths, EvidenceKind kind, Job *job,
                  GError **error)
{
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_unref);
        if (!open_operand(app, paths->pdata[i], kind, inputs, job, error))
            return false;

        for (unsigned at = 0; at < inputs->len; at++) {
            Input *input = inputs->pdata[at];
            if (run_has_file(run, kind, input->path)) {
                job_notice(job, "%s is given twice, and counts once", input->name);
                continue;
            }
            run_add_evidence(run, kind, input_ref(input));
            run_evidence(run, run->evidence->len - 1)->continues = at > 0;
            run->id = 0;
        }
    }
    return true;
}

Run *evidence_gather(App *app, const Request *request, const GPtrArray *paths, EvidenceKind kind,
                     Job *job, GError **error)
{
    if (!paths->len)
        return load_run(app, request, kind, job, error);

    g_autoptr(Run) run = run_new();
    return evidence_add(app, run, paths, kind, job, error) ? g_steal_pointer(&run) : NULL;
}

size_t evidence_rows(App *app, const Request *request)
{
    return MAX(request_top(request), app_keeps_session(app) ? LEAST_KEPT_ROWS : 0);
}

static void stamp_commit(App *app, Run *run)
{
    Repo *repo = app_repo(app, NULL);
    Oid head;
    if (repo && repo_resolve(repo, "HEAD", &head, NULL)) {
        run->commit = g_strdup(oid_hex(&head).text);
        run->is_dirty = work_tree_is_dirty(repo);
    }
}

static void stamp_run(App *app, const Request *request, Run *run)
{
    run->created = date_now();
    g_autofree char *line = request_describe(request);
    g_free(run->command);
    run->command = run->source ? g_strdup_printf("%s --run %" G_GINT64_FORMAT, line, run->source)
                               : g_steal_pointer(&line);

    /* Evidence taken from an earlier run stays with that run's commit. */
    if (!run->commit)
        stamp_commit(app, run);
}

static bool store(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    Session *session = app_session(app, SESSION_CREATE, error);
    if (!session)
        return false;

    Run *run = answer->run;
    if (!run->id) {
        stamp_run(app, request, run);
        if (!session_add_run(session, run, job, error))
            return false;
    }

    g_auto(SavedResult) result = { run->id, request_to_json(request), json_incref(answer->json) };
    return session_save_result(session, request->command->name, &result, error);
}

bool evidence_keep(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!app_keeps_session(app) || request_has(request, OPTION_NO_SESSION) ||
        store(app, request, answer, job, &cause))
        return true;
    if (app_named_session(app) || error_is(cause, ERROR_CANCELLED))
        return error_pass(error, &cause);

    job_notice(job, "this answer is not kept: %s", cause->message);
    return true;
}

Run *evidence_begin_recording(App *app, const char *command_line)
{
    Run *run = run_new();
    run->created = date_now();
    run->command = g_strdup(command_line);
    stamp_commit(app, run);
    return run;
}

bool evidence_keep_recording(App *app, Run *run, int status, bool is_green, Job *job,
                             GError **error)
{
    if (!app_keeps_session(app))
        return true;
    Session *session = app_session(app, SESSION_CREATE, error);
    return session && session_add_recording(session, run, status, is_green, job, error);
}

/* Puts in @result's place the newest red recording, if that is newer and can answer @command. */
static bool prefer_recording(Session *session, const Command *command, SavedResult *result,
                             GError **error)
{
    int64_t red = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(fed_by_recordings); i++)
        if (g_str_equal(fed_by_recordings[i].command, command->name) &&
            !session_newest_red(session, fed_by_recordings[i].kind, &red, error))
            return false;
    if (red <= result->run)
        return true;

    saved_result_clear(result);
    *result = (SavedResult){ .run = red };
    return session_load_result(session, command->name, red, result, error);
}

/* Leaves @result empty if run @id has nothing for @command. */
static bool load_for_run(Session *session, const Command *command, int64_t id, SavedResult *result,
                         GError **error)
{
    g_autoptr(Run) run = session_load_run(session, id, NULL, error);
    if (!run || !session_load_result(session, command->name, id, result, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(fed_by_recordings); i++)
        if (g_str_equal(fed_by_recordings[i].command, command->name) &&
            run_has(run, fed_by_recordings[i].kind))
            result->run = id;
    return true;
}

static bool load_latest(Session *session, const Command *command, SavedResult *result,
                        GError **error)
{
    return session_load_result(session, command->name, 0, result, error) &&
           prefer_recording(session, command, result, error);
}

Request *evidence_recall(App *app, const Command *command, json_t **saved_answer, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Session *session = app_session(app, SESSION_EXISTING, &cause);
    if (!session && !error_is(cause, ERROR_NOT_FOUND))
        error_pass(error, &cause);

    /* Only a command that ranks keeps a result, whatever a stranger's session may hold. */
    if (!command->rankings[0])
        return NULL;

    g_auto(SavedResult) result = { 0 };
    int chosen = app_reopened_run(app);
    if (!session ||
        !(chosen ? load_for_run(session, command, chosen, &result, error)
                 : load_latest(session, command, &result, error)) ||
        !result.run)
        return NULL;

    Request *request = request_from_json(command, result.request);
    g_autofree char *run = g_strdup_printf("%" G_GINT64_FORMAT, result.run);
    request_set(request, OPTION_RUN, run);
    request_set(request, OPTION_NO_SESSION, "");
    *saved_answer = g_steal_pointer(&result.answer);
    return request;
}

Request *evidence_inherit(App *app, const Request *request, const Run *run)
{
    static const Option inherited[] = { OPTION_THREAD, OPTION_MASK };
    Request *merged = request_copy(request);
    Session *session = run->source ? app_session(app, SESSION_EXISTING, NULL) : NULL;
    g_auto(SavedResult) result = { 0 };
    if (!session || !session_load_result(session, "log", run->source, &result, NULL))
        return merged;

    g_autoptr(Request) saved = request_from_json(request->command, result.request);
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++) {
        const GPtrArray *values = saved->values[inherited[i]];
        for (unsigned at = 0; at < values->len && !request_has(request, inherited[i]); at++)
            request_add(merged, inherited[i], values->pdata[at], NULL);
    }
    return merged;
}
