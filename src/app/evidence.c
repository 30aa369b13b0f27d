#include "app/evidence.h"

#include "base/date.h"

static const char *const how_to_give[] = {
    [EVIDENCE_STACKS] = "name a stacks file, as in culprit suspects FILE",
    [EVIDENCE_FAILED_LOG] = "name a log, or - for standard input",
    [EVIDENCE_FIXES] = "name a fix, as in culprit trace HEAD, or give --fixes FILE",
};

static bool run_has(const Run *run, EvidenceKind kind)
{
    for (unsigned i = 0; i < run->evidence->len; i++)
        if (run_evidence(run, i)->kind == kind)
            return true;
    return false;
}

static Run *load_run(App *app, const Request *request, EvidenceKind kind, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Session *session = app_session(app, SESSION_EXISTING, &cause);
    if (!session && !error_is(cause, ERROR_NOT_FOUND)) {
        error_pass(error, &cause);
        return NULL;
    }

    int64_t id = request_number(request, OPTION_RUN, 0);
    if (session && !id && !session_newest_run(session, kind, &id, error))
        return NULL;
    if (!session || !id) {
        error_set(error, app_keeps_session(app) ? ERROR_NOT_FOUND : ERROR_USAGE,
                  "no earlier run has %s; %s",
                  kind == EVIDENCE_FAILED_LOG ? "a failed log" : evidence_kind_name(kind),
                  how_to_give[kind]);
        return NULL;
    }

    g_autoptr(Run) run = session_load_run(session, id, job, error);
    if (run && !run_has(run, kind)) {
        error_set(error, ERROR_NOT_FOUND,
                  "run %" G_GINT64_FORMAT " has no %s; culprit session runs lists the others", id,
                  evidence_kind_name(kind));
        return NULL;
    }
    if (run && !request_has(request, OPTION_RUN))
        job_notice(job, "using run %" G_GINT64_FORMAT ": %s", id, run->command);
    return g_steal_pointer(&run);
}

bool evidence_add(Run *run, const GPtrArray *paths, EvidenceKind kind, Job *job, GError **error)
{
    for (unsigned i = 0; i < paths->len; i++) {
        Input *input = input_open(paths->pdata[i], job, error);
        if (!input)
            return false;
        run_add_evidence(run, kind, input);
        run->id = 0;
    }
    return true;
}

Run *evidence_gather(App *app, const Request *request, const GPtrArray *paths, EvidenceKind kind,
                     Job *job, GError **error)
{
    if (!paths->len)
        return load_run(app, request, kind, job, error);

    g_autoptr(Run) run = run_new();
    return evidence_add(run, paths, kind, job, error) ? g_steal_pointer(&run) : NULL;
}

static void stamp_run(App *app, const Request *request, Run *run)
{
    run->created = date_now();
    g_free(run->command);
    run->command = request_describe(request);

    /* Evidence taken from an earlier run stays with that run's commit. */
    Repo *repo = run->commit ? NULL : app_repo(app, NULL);
    Oid head;
    if (repo && repo_resolve(repo, "HEAD", &head, NULL)) {
        run->commit = g_strdup(oid_hex(&head).text);
        run->is_dirty = repo_is_dirty(repo);
    }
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

Request *evidence_recall(App *app, const Command *command, json_t **saved_answer, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Session *session = app_session(app, SESSION_EXISTING, &cause);
    if (!session && !error_is(cause, ERROR_NOT_FOUND))
        error_pass(error, &cause);

    g_auto(SavedResult) result = { 0 };
    if (!session || !session_load_result(session, command->name, &result, error) || !result.answer)
        return NULL;

    Request *request = request_from_json(command, result.request);
    g_autofree char *run = g_strdup_printf("%" G_GINT64_FORMAT, result.run);
    request_set(request, OPTION_RUN, run);
    *saved_answer = g_steal_pointer(&result.answer);
    return request;
}
