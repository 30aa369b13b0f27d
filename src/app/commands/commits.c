#include "app/added.h"
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "app/suspect_commits.h"
#include "report/commits_report.h"

bool command_commits(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    answer->commits = suspect_commits_ask(app, request, request->operands, GOOD_IS_OPTIONAL,
                                          &answer->run, job, error);
    if (!answer->commits ||
        !added_join_commits(request, app_repo(app, NULL), answer->commits, error))
        return false;

    answer->json = suspect_commits_to_json(answer->commits, evidence_rows(app, request));
    return !answer->run || evidence_keep(app, request, answer, job, error);
}
