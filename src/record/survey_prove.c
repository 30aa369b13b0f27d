/* prove, the TAP harness, keeps its tests' output to itself, and names the failed in a summary. */
#include "record/survey.h"

#include "runners/rows.h"

static bool is_summarised_as_failed(const Failures *summary, const Process *process)
{
    for (char **word = process->words; word && *word; word++)
        if (failures_find(summary, *word) ||
            (g_str_has_prefix(*word, "./") && failures_find(summary, *word + 2)))
            return true;
    return false;
}

bool survey_prove(const Survey *survey, const Process *process, GPtrArray *programs)
{
    if (!process_runs(process, "prove"))
        return false;

    g_autoptr(GRefString) redirected =
        results_of_file(survey->journal->workspace, process->folder, process->output);
    g_auto(RunOutput) output = { slice_of(redirected ? redirected : survey->results) };
    g_autoptr(Failures) summary = failures_new();
    runner_prove.read(&output, summary);

    g_autoptr(GPtrArray) commands = process_commands(process);
    for (unsigned i = 0; i < commands->len; i++) {
        const Process *test = commands->pdata[i];
        Program *program = program_new(test, program_name_of(test, survey->root), BY_RUNNER);
        if (is_summarised_as_failed(summary, test))
            program->outcome = TEST_FAILED;
        g_ptr_array_add(programs, program);
    }
    return true;
}
