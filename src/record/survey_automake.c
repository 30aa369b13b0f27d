/* automake gives each test's driver the test's name, its log and the file for its results. */
#include "record/survey.h"

#include "base/pattern.h"

static TestOutcome outcome_of(const GString *results)
{
    g_autoptr(Pattern) failed =
        pattern_builtin("(?m)^:(?:global-)?test-result: *(?:FAIL|XPASS|ERROR)");
    g_autoptr(Pattern) passed = pattern_builtin("(?m)^:(?:global-)?test-result: *PASS");
    if (pattern_find(failed, slice_of_string(results), 0))
        return TEST_FAILED;
    return pattern_find(passed, slice_of_string(results), 0) ? TEST_PASSED : TEST_SKIPPED;
}

bool survey_automake(const Survey *survey, const Process *process, GPtrArray *programs)
{
    const char *name = process_option(process, "--test-name");
    const char *trs = process_option(process, "--trs-file");
    if (!name || !trs)
        return false;

    /* A driver that was interrupted leaves no results, and its own status has to do. */
    Program *program = program_new(process, g_strdup(name), BY_RUNNER);
    g_autoptr(GString) results = survey_read(survey, process->folder, trs);
    if (results && results->len)
        program->outcome = outcome_of(results);
    program->results = results_of_file(process->folder, process_option(process, "--log-file"));
    g_ptr_array_add(programs, program);
    return true;
}
