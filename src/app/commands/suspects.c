#include "app/commands/commands.h"
#include "app/evidence.h"
#include "report/suspects_report.h"

bool command_suspects(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!evidence_open(app, request, EVIDENCE_STACKS, answer, job, error))
        return false;

    SuspectOptions options = { request_text(request, OPTION_FORMULA),
                               request->values[OPTION_TEST] };
    answer->suspects = investigation_rank_suspects(answer->investigation, &options, job, error);
    if (!answer->suspects)
        return false;
    answer->json = suspects_to_json(answer->suspects, evidence_rows(app, request));
    return evidence_keep(app, request, answer, job, error);
}
