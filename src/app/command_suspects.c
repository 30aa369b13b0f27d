#include "app/commands.h"
#include "app/evidence.h"
#include "report/suspects_report.h"
#include "spectrum/stacks_file.h"

bool command_suspects(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    answer->run = evidence_gather(app, request, request->operands, EVIDENCE_STACKS, job, error);
    if (!answer->run)
        return false;

    g_autoptr(Spectrum) spectrum = spectrum_new();
    const char *name = NULL;
    for (unsigned i = 0; i < answer->run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(answer->run, i);
        if (evidence->kind != EVIDENCE_STACKS)
            continue;
        if (!stacks_file_read(spectrum, evidence->input, job, error))
            return false;
        name = name ? "the stacks files" : evidence->input->name;
    }

    const Formula *formula = formula_find(request_text(request, OPTION_FORMULA));
    answer->suspects = suspects_rank(g_steal_pointer(&spectrum), formula, error);
    if (!answer->suspects) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }

    answer->json = suspects_to_json(answer->suspects, evidence_rows(app, request));
    return evidence_keep(app, request, answer, job, error);
}
