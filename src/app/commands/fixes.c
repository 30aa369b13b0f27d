#include "app/commands/commands.h"
#include "base/text.h"
#include "report/fixes_report.h"

static void notice_unresolved(size_t count, const FixQuery *query, Job *job)
{
    if (count)
        job_notice(job, "%zu reference%s to an origin could not be resolved; %s", count,
                   text_plural(count),
                   query->only_declared ? "leave out --declared to see which"
                                        : "culprit fixes --format text says which, and why");
}

bool command_fixes(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    FixQuery query = {
        .range = request->operands->len ? request->operands->pdata[0] : NULL,
        .only_declared = request_has(request, OPTION_DECLARED),
        .limit = (size_t)request_number(request, OPTION_LIMIT, 0),
    };
    Repo *repo = app_repo(app, error);
    const Fixes *fixes = answer->fixes = repo ? fixes_mine(repo, &query, job, error) : NULL;
    if (!fixes)
        return false;

    notice_unresolved(fixes->unresolved, &query, job);
    answer->json = fixes_to_json(fixes);
    return true;
}
