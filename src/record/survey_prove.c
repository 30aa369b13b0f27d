/* prove, the TAP harness, keeps its tests' output to itself, and names the failed in a summary. */
#include "record/survey.h"

#include "base/pattern.h"

static bool is_summarised_as_failed(const char *results, const Process *process)
{
    g_autoptr(Pattern) entry = pattern_builtin("^(.+?) +\\(Wstat: .* Failed: [1-9]");
    for (Slice rest = slice_of(results); rest.len;) {
        if (!pattern_find(entry, slice_cut(&rest, '\n'), 0))
            continue;
        g_autofree char *name = slice_dup(pattern_group(entry, 1));
        g_autofree char *dotted = g_strconcat("./", name, NULL);
        const char *const *words = (const char *const *)process->words;
        if (g_strv_contains(words, name) || g_strv_contains(words, dotted))
            return true;
    }
    return false;
}

bool survey_prove(const Survey *survey, const Process *process, GPtrArray *programs)
{
    if (!process_runs(process, "prove"))
        return false;

    g_autoptr(GRefString) redirected = results_of_file(process->folder, process->output);
    g_autoptr(GPtrArray) commands = process_commands(process);
    for (unsigned i = 0; i < commands->len; i++) {
        const Process *test = commands->pdata[i];
        Program *program = program_new(test, program_name_of(test, survey->root), BY_RUNNER);
        if (is_summarised_as_failed(redirected ? redirected : survey->results, test))
            program->outcome = TEST_FAILED;
        g_ptr_array_add(programs, program);
    }
    return true;
}
