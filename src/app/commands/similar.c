#include "app/commands/commands.h"
#include "app/evidence.h"
#include "app/github.h"
#include "report/similar_report.h"

static bool take_report(const Run *run, BugQuestion *asked, GError **error)
{
    for (unsigned i = 0; i < run->evidence->len; i++) {
        Input *input = run_evidence(run, i)->input;
        if (run_evidence(run, i)->kind == EVIDENCE_REPORT) {
            asked->origin = g_strdup(input->name);
            asked->report = report_read(input, error);
            return asked->report != NULL;
        }
    }
    return true;
}

/* A query that was typed is kept like a report, so that the session can ask it again. */
static Run *run_of_text(const char *name, const char *text, GError **error)
{
    g_autoptr(Input) input = input_new_scratch(name, error);
    if (!input || !input_append(input, slice_of(text), error))
        return NULL;
    Run *run = run_new();
    run_add_evidence(run, EVIDENCE_REPORT, g_steal_pointer(&input));
    return run;
}

/* An issue is kept like a report too, so that asking again needs no network. */
static bool take_issue(Remote *remote, BugQuestion *asked, Answer *answer, Job *job, GError **error)
{
    g_autoptr(Bug) issue = remote_read_report(remote, job, error);
    g_autofree char *text = issue ? g_strjoin("\n\n", issue->title, issue->body, NULL) : NULL;
    answer->run = text ? run_of_text(issue->key, text, error) : NULL;
    return answer->run && take_report(answer->run, asked, error);
}

/* Given nothing, it asks about the session's last failure or, if there is none, its last report. */
static bool asks_about_failure(App *app, const Request *request)
{
    g_autoptr(GPtrArray) runs = request->operands->len ? NULL : app_runs(app, NULL);
    if (!runs || !runs->len)
        return false;
    if (!request_has(request, OPTION_RUN))
        return runs_latest_with(runs, EVIDENCE_FAILED_LOG) != NULL;
    const Run *run = runs_find(runs, request_number(request, OPTION_RUN, 0));
    return !run || !run_has(run, EVIDENCE_REPORT);
}

/* Only for a failure does it open an investigation, and leave @asked empty. */
static bool gather(App *app, const Request *request, Remote *remote, BugQuestion *asked,
                   Answer *answer, Job *job, GError **error)
{
    const char *typed = request_text(request, OPTION_QUERY);
    if (typed && request->operands->len)
        return error_set(error, ERROR_USAGE, "give either --query or a REPORT");
    if (remote_has_report(remote))
        return take_issue(remote, asked, answer, job, error);
    if (!typed && asks_about_failure(app, request))
        return evidence_open(app, request, EVIDENCE_FAILED_LOG, answer, job, error);
    if (request_has(request, OPTION_TEST))
        return error_set(error, ERROR_USAGE,
                         "--test needs a failed run, and a report has no tests");

    answer->run =
        typed ? run_of_text("the query", typed, error)
              : evidence_gather(app, request, request->operands, EVIDENCE_REPORT, job, error);
    return answer->run && take_report(answer->run, asked, error);
}

static Similar *search(App *app, const SimilarOptions *options, Remote *remote,
                       const BugQuestion *asked, Job *job, GError **error)
{
    g_autoptr(BugSearch) bugs =
        project_open_bugs(app_project(app), options->corpus, options->ranking, error);
    SimilarQuestion question = { .report = asked->report,
                                 .origin = asked->origin,
                                 .own_key = github_is_address(asked->origin) ? asked->origin : NULL,
                                 .suspects = asked->suspects };
    g_autofree char *project = bugs ? bug_search_project(bugs, &question) : NULL;
    return bugs && remote_search(remote, &question, project, job, error)
               ? bug_search_ask(bugs, &question, job, error)
               : NULL;
}

bool command_similar(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_auto(BugQuestion) asked = { 0 };
    g_autoptr(Remote) remote = remote_new(app, request, error);
    if (!remote || !gather(app, request, remote, &asked, answer, job, error))
        return false;

    SimilarOptions options = { request_text(request, OPTION_CORPUS),
                               request_text(request, OPTION_RANKING) };
    Investigation *failure = answer->investigation;
    if (failure && !request_has(request, OPTION_GITHUB))
        answer->similar = investigation_rank_similar(failure, &options, job, error);
    else if (!failure || investigation_as_bug(failure, &asked, job, error))
        answer->similar = search(app, &options, remote, &asked, job, error);
    if (!answer->similar)
        return false;

    answer->json = similar_to_json(answer->similar, options.ranking, evidence_rows(app, request));
    return remote_conclude(remote, answer, job, error) &&
           evidence_keep(app, request, answer, job, error);
}
