#include "app/commands/commands.h"
#include "app/evidence.h"
#include "investigation/run_failures.h"
#include "report/suspects_report.h"

static GPtrArray *recorded_names(Investigation *investigation, const GPtrArray *names, Job *job,
                                 GError **error)
{
    g_autoptr(Spectrum) spectrum = investigation_spectrum(investigation, job, error);
    g_autoptr(Failures) failures =
        spectrum ? investigation_failures(investigation, job, error) : NULL;
    return failures ? run_failures_recorded_names(failures, spectrum, names, job, error) : NULL;
}

bool command_suspects(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!evidence_open(app, request, EVIDENCE_STACKS, answer, job, error))
        return false;

    g_autoptr(GPtrArray) tests = NULL;
    if (request_has(request, OPTION_TEST)) {
        tests = recorded_names(answer->investigation, request->values[OPTION_TEST], job, error);
        if (!tests)
            return false;
    }

    SuspectOptions options = { request_text(request, OPTION_FORMULA), tests };
    answer->suspects = investigation_rank_suspects(answer->investigation, &options, job, error);
    if (!answer->suspects)
        return false;

    /* A bare table has no room for it. */
    const char *caveat = suspects_caveat(answer->suspects, answer->suspects->formula);
    if (caveat && g_strcmp0(request_text(request, OPTION_FORMAT), "csv") == 0)
        job_notice(job, "%s", caveat);
    answer->json = suspects_to_json(answer->suspects, evidence_rows(app, request));
    return evidence_keep(app, request, answer, job, error);
}
