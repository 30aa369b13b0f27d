/* automake gives each test's driver the test's name, its log and the file for its results. */
#include "record/survey.h"

#include "runners/harness.h"

bool survey_automake(const Survey *survey, const Process *process, GPtrArray *programs)
{
    const char *name = process_option(process, "--test-name");
    const char *trs = process_option(process, "--trs-file");
    if (!name || !trs)
        return false;

    /* A driver that was interrupted leaves no results, and its own status has to do. */
    Program *program = program_new(process, g_strdup(name), BY_RUNNER);
    g_autoptr(GString) results = survey_read(survey, process->folder, trs);
    TestOutcome said = results ? automake_outcome(slice_of_string(results)) : TEST_UNKNOWN;
    if (said != TEST_UNKNOWN)
        program->outcome = said;
    program->results = results_of_file(survey->journal->workspace, process->folder,
                                       process_option(process, "--log-file"));
    g_ptr_array_add(programs, program);
    return true;
}
