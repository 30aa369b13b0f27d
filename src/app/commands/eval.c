#include "app/commands/commands.h"

static const struct {
    Subcommand usage;
    CommandFunc run;
} engines[] = {
    { { "suspects", "FOLDER|TABLE", "Measure the formulas against known faults",
        "measuring-suspects.md", TAKES(FORMULA) },
      eval_suspects },
    { { "trace", "ORACLE...", "Measure the algorithms against known origins", "batches.md",
        TAKES(ALGORITHM) | TAKES(BEFORE) | TAKES(REPOS) },
      eval_trace },
    { { "log", "CASES...", "Measure the orders against known causes", "logs.md",
        TAKES(THREAD) | TAKES(MASK) },
      eval_log },
    { { "similar", "QUERIES", "Measure the search against known matches", "measuring-similar.md",
        TAKES(CORPUS) | TAKES(RANKING) },
      eval_similar },
};

const Subcommand *eval_subcommand(size_t index)
{
    return index < G_N_ELEMENTS(engines) ? &engines[index].usage : NULL;
}

bool command_eval(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    size_t index;
    return command_find_subcommand(request, &index, error) &&
           engines[index].run(app, request, answer, job, error);
}
