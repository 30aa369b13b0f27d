#include "app/similar.h"
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "app/failure.h"
#include "app/github.h"
#include "report/similar_report.h"

#define COMPARED_SUSPECTS 20

/* What is asked, and where it came from. */
typedef struct {
    Report *report;
    char *origin;
    json_t *suspects;
} Asked;

static void asked_clear(Asked *asked)
{
    g_clear_pointer(&asked->report, report_free);
    g_free(asked->origin);
    json_decref(asked->suspects);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Asked, asked_clear)

static bool take_report(const Run *run, Asked *asked, GError **error)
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
static bool take_issue(Remote *remote, Asked *asked, Answer *answer, Job *job, GError **error)
{
    g_autoptr(Bug) issue = remote_read_report(remote, job, error);
    g_autofree char *text = issue ? g_strjoin("\n\n", issue->title, issue->body, NULL) : NULL;
    answer->run = text ? run_of_text(issue->key, text, error) : NULL;
    return answer->run && take_report(answer->run, asked, error);
}

static bool take_failure(App *app, const Run *run, Asked *asked, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) log = failure_result(app, "log", run->source, NULL, job, &cause);
    asked->suspects =
        cause ? NULL : failure_result(app, "suspects", run->source, NULL, job, &cause);
    if (cause)
        return error_pass(error, &cause);

    g_autofree char *text = failure_as_report(log, asked->suspects);
    asked->report = report_from_text(text);
    asked->origin = g_strdup_printf("the failure of run %" G_GINT64_FORMAT, run->source);
    return true;
}

/* Given nothing, it asks about the session's last failure or, if there is none, its last report. */
static EvidenceKind kind_to_recall(App *app, const Request *request, Job *job)
{
    Session *session = app_session(app, SESSION_EXISTING, NULL);
    int64_t report = 0, log = 0, chosen = request_number(request, OPTION_RUN, 0);
    if (!session || !session_newest_run(session, EVIDENCE_REPORT, &report, NULL) ||
        !session_newest_run(session, EVIDENCE_FAILED_LOG, &log, NULL))
        return EVIDENCE_REPORT;
    if (!chosen)
        return log ? EVIDENCE_FAILED_LOG : EVIDENCE_REPORT;

    g_autoptr(Run) run = session_load_run(session, chosen, job, NULL);
    bool is_report = run && run->evidence->len && run_evidence(run, 0)->kind == EVIDENCE_REPORT;
    return is_report ? EVIDENCE_REPORT : EVIDENCE_FAILED_LOG;
}

static bool gather(App *app, const Request *request, Remote *remote, Asked *asked, Answer *answer,
                   Job *job, GError **error)
{
    const char *typed = request_text(request, OPTION_QUERY);
    if (typed && request->operands->len)
        return error_set(error, ERROR_USAGE, "give either --query or a REPORT");
    if (remote_has_report(remote))
        return take_issue(remote, asked, answer, job, error);

    EvidenceKind kind =
        typed || request->operands->len ? EVIDENCE_REPORT : kind_to_recall(app, request, job);
    answer->run = typed ? run_of_text("the query", typed, error)
                        : evidence_gather(app, request, request->operands, kind, job, error);
    if (!answer->run)
        return false;
    return kind == EVIDENCE_REPORT ? take_report(answer->run, asked, error)
                                   : take_failure(app, answer->run, asked, job, error);
}

bool command_similar(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_auto(Asked) asked = { 0 };
    g_autoptr(Remote) remote = remote_new(app, request, error);
    if (!remote || !gather(app, request, remote, &asked, answer, job, error))
        return false;
    g_autoptr(Library) library = library_open(app, request, job, error);
    if (!library)
        return false;

    g_autoptr(GPtrArray) suspects = failure_suspects(asked.suspects, COMPARED_SUSPECTS);
    SimilarQuestion question = { .report = asked.report,
                                 .origin = asked.origin,
                                 .own_key = github_is_address(asked.origin) ? asked.origin : NULL,
                                 .suspects = suspects };
    if (!remote_search(remote, &question, job, error))
        return false;
    answer->similar = similar_ask(library, &question, job, error);
    if (!answer->similar)
        return false;

    answer->json = similar_to_json(answer->similar, request_text(request, OPTION_RANKING),
                                   evidence_rows(app, request));
    return remote_conclude(remote, answer, job, error) &&
           evidence_keep(app, request, answer, job, error);
}
