#include "app/commands.h"
#include "app/evidence.h"
#include "report/suspects_report.h"
#include "spectrum/load.h"

bool command_suspects(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    answer->run = evidence_gather(app, request, request->operands, EVIDENCE_STACKS, job, error);
    if (!answer->run)
        return false;

    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (unsigned i = 0; i < answer->run->evidence->len; i++)
        if (run_evidence(answer->run, i)->kind == EVIDENCE_STACKS)
            g_ptr_array_add(inputs, run_evidence(answer->run, i)->input);
    g_autoptr(Spectrum) spectrum = spectrum_load(inputs, NULL, job, error);
    if (!spectrum)
        return false;

    const Formula *formula = formula_find(request_text(request, OPTION_FORMULA));
    answer->suspects = suspects_rank_for(spectrum, formula, request->values[OPTION_TEST], error);
    if (!answer->suspects) {
        const Input *first = inputs->pdata[0];
        g_prefix_error(error, "%s%s: ", first->name, inputs->len > 1 ? " and the other files" : "");
        return false;
    }

    answer->json = suspects_to_json(answer->suspects, evidence_rows(app, request));
    return evidence_keep(app, request, answer, job, error);
}
