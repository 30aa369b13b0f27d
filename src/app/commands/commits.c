#include "app/commands/commands.h"
#include "app/evidence.h"
#include "investigation/standing_causes.h"
#include "report/commits_report.h"

bool commits_rank_as_asked(App *app, const Request *request, CommitOptions *options, Answer *answer,
                           Job *job, GError **error)
{
    options->good = request_text(request, OPTION_GOOD);
    options->bad = request_text(request, OPTION_BAD);
    options->candidates = request->values[OPTION_CANDIDATE];
    options->uses_marks = request_has(request, OPTION_MARKS);
    if (options->uses_marks && !app_session(app, SESSION_EXISTING, error))
        return false;
    answer->commits = investigation_rank_commits(answer->investigation, options, job, error);
    return answer->commits != NULL;
}

static bool rank_after_experiments(App *app, const Request *request, Answer *answer, Job *job,
                                   GError **error)
{
    Investigation *investigation = answer->investigation;
    Session *session = investigation_session(investigation);
    g_autoptr(Marks) marks = session ? session_load_marks(session, NULL) : NULL;
    g_autoptr(GPtrArray) runs = session ? session_list_runs(session, NULL) : NULL;
    g_autoptr(Failures) failures =
        answer->run->command ? investigation_failures(investigation, job, NULL) : NULL;
    g_autoptr(Causes) causes = standing_causes(investigation, runs, marks, failures);
    CommitOptions options = { .causes = causes, .proofs = marks };
    return commits_rank_as_asked(app, request, &options, answer, job, error);
}

bool command_commits(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!app_repo(app, error) ||
        !(request->operands->len
              ? evidence_open_files(app, request, answer, job, error)
              : evidence_open_failure(app, request, LATEST_FAILURE, answer, job, error)) ||
        !rank_after_experiments(app, request, answer, job, error))
        return false;

    answer->json = suspect_commits_to_json(answer->commits, evidence_rows(app, request));
    bool has_run = answer->run->id || request->operands->len;
    if (has_run && !evidence_keep(app, request, answer, job, error))
        return false;
    if (request_has(request, OPTION_FEATURES))
        suspect_commits_add_features(answer->json, answer->commits);
    return true;
}
