/* "bisect". Where it cannot confirm a commit, it still answers with the candidates, and fails. */
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "report/bisect_report.h"

static bool open_session(App *app, Session **session, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *session = app_keeps_session(app) ? app_session(app, SESSION_CREATE, &cause) : NULL;
    if (cause && app_named_session(app))
        return error_pass(error, &cause);
    if (cause)
        job_notice(job, "this bisection cannot be resumed: %s", cause->message);
    return true;
}

bool command_bisect(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    Repo *repo = app_repo(app, error);
    if (!repo) {
        g_prefix_error(error, "there is no history to bisect: ");
        return false;
    }

    Session *session;
    LatestRun which = request_has(request, OPTION_GOOD) ? LATEST_FAILURE : LATEST_REGRESSION;
    if (!evidence_open_failure(app, request, which, answer, job, error) ||
        !commits_rank_as_asked(app, request, answer, job, error) ||
        !open_session(app, &session, job, error))
        return false;

    g_autofree char *line = request_quote_operands(request);
    TestPlan plan = { request->operands, line, request_number(request, OPTION_TIMEOUT, 0),
                      (unsigned)request_number(request, OPTION_REPEAT, 1),
                      request_has(request, OPTION_RESTART) };
    g_autoptr(BisectResult) result =
        commit_search_run(repo, session, answer->commits, &plan, job, error);
    if (!result)
        return false;
    answer->json = bisect_to_json(repo, result, evidence_rows(app, request));
    answer->failure = g_strdup(result->problem);

    /* A bisection that never got past its ends must not replace the answer of one that did. */
    if (!session || (result->outcome != BISECT_FOUND && result->outcome != BISECT_SKIPPED &&
                     result->outcome != BISECT_SHALLOW))
        return true;
    g_autoptr(GError) cause = NULL;
    if (!bisect_result_mark(result, repo, session, &cause))
        job_notice(job, "the commit is not marked: %s", cause->message);
    return evidence_keep(app, request, answer, job, error);
}
