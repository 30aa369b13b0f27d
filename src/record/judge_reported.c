/* doctest and Catch2 tell their reporters each case's name and outcome, and the tracer reads both.
 */
#include "record/framework.h"

static void mark_catch_body(const Episodes *episodes, const Episode *opening)
{
    for (unsigned i = 0; i < opening->visits->len; i++) {
        const Symbol *function = episodes_call(episodes, episode_visit(opening, i)->call)->function;
        if (symbol_is_catch_case(function)) {
            symbols_mark_as_test(episodes->symbols, function);
            return;
        }
    }
}

bool symbol_is_catch_case(const Symbol *function)
{
    return strstr(function->name.bare, "C_A_T_C_H_") ||
           strstr(function->name.bare, "CATCH2_INTERNAL_TE");
}

/*
 * A case with no outcome ended its process. If none has one, the reporter is of a kind that tells
 * nothing, and the last case is no more to blame than the others.
 */
void judge_reported(const Episodes *episodes, const Program *program G_GNUC_UNUSED,
                    GPtrArray *cases)
{
    bool has_outcomes = false;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const Episode *opening = test->opening;
        mark_catch_body(episodes, opening);
        test->name = opening->name ? g_strdup(opening->name) : g_strdup_printf("case %u", i + 1);
        test->outcome = opening->outcome;
        if (test->outcome != TEST_UNKNOWN)
            has_outcomes = true;
        else if (case_has_died(test) || (has_outcomes && opening->process->status))
            test->outcome = TEST_FAILED;
        else
            test->outcome = TEST_PASSED;
    }
}
