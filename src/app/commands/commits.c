#include "app/commands/commands.h"
#include "app/evidence.h"
#include "report/commits_report.h"

bool commits_rank_as_asked(App *app, const Request *request, Answer *answer, Job *job,
                           GError **error)
{
    CommitOptions options = { request_text(request, OPTION_GOOD), request_text(request, OPTION_BAD),
                              request->values[OPTION_CANDIDATE],
                              request_has(request, OPTION_MARKS) };
    if (options.uses_marks && !app_session(app, SESSION_EXISTING, error))
        return false;
    answer->commits = investigation_rank_commits(answer->investigation, &options, job, error);
    return answer->commits != NULL;
}

bool command_commits(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!app_repo(app, error) ||
        !(request->operands->len
              ? evidence_open_files(app, request, answer, job, error)
              : evidence_open_failure(app, request, LATEST_FAILURE, answer, job, error)) ||
        !commits_rank_as_asked(app, request, answer, job, error))
        return false;

    answer->json = suspect_commits_to_json(answer->commits, evidence_rows(app, request));
    bool has_run = answer->run->id || request->operands->len;
    if (has_run && !evidence_keep(app, request, answer, job, error))
        return false;
    if (request_has(request, OPTION_FEATURES))
        suspect_commits_add_features(answer->json, answer->commits);
    return true;
}
