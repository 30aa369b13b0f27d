/*
 * Check prints a line for each case that fails, and runs each in a process of its own unless told
 * not to. A failing status alone does not decide, since a case may expect an exit or a signal.
 */
#include "record/framework.h"

#include "base/pattern.h"

#define BODY_SUFFIX "_fn"

/* A failed assertion ends the case's process or, where it has none, jumps out of the case. */
static bool was_cut_short(const Case *test)
{
    const Process *process = test->opening->process;
    return process->words ? test->opening->jumped_from != NO_CALL : process->status != 0;
}

/* Of a loop's cases, one that was cut short is meant; failing that, number @iteration. */
static void fail_case(GPtrArray *cases, Slice name, uint64_t iteration)
{
    Case *meant = NULL;
    uint64_t seen = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        if (!slice_is(name, test->name))
            continue;
        if (was_cut_short(test) && test->outcome == TEST_PASSED) {
            meant = test;
            break;
        }
        meant = seen++ <= iteration ? test : meant;
    }
    if (meant)
        meant->outcome = TEST_FAILED;
}

static bool fail_printed(const char *results, GPtrArray *cases)
{
    g_autoptr(Pattern) failure = pattern_builtin(":\\d+:[FE]:[^:]*:(\\w+):(\\d+): ");
    bool has_any = false;
    for (Slice rest = slice_of(results ? results : ""); rest.len;) {
        if (!pattern_find(failure, slice_cut(&rest, '\n'), 0))
            continue;
        fail_case(cases, pattern_group(failure, 1),
                  g_ascii_strtoull(pattern_group(failure, 2).data, NULL, 10));
        has_any = true;
    }
    return has_any;
}

void judge_check(const Episodes *episodes, const Program *program, GPtrArray *cases)
{
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const Symbol *body = case_marked(episodes, test);
        symbols_mark_as_test(episodes->symbols, body);
        test->name = g_strdup(body->name.bare);
        if (g_str_has_suffix(test->name, BODY_SUFFIX))
            test->name[strlen(test->name) - strlen(BODY_SUFFIX)] = '\0';
        test->outcome = TEST_PASSED;
    }

    bool is_silent = !fail_printed(program->results, cases) && program->outcome == TEST_FAILED;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        bool is_forked = !test->opening->process->words;
        if ((is_silent && was_cut_short(test)) || (!is_forked && case_has_died(test)))
            test->outcome = TEST_FAILED;
    }
}
