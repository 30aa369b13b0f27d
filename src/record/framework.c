#include "record/framework.h"

static const JudgeFunc judges[] = {
    [FRAMEWORK_CHECK] = judge_check,
    [FRAMEWORK_CMOCKA] = judge_cmocka,
    [FRAMEWORK_GOOGLETEST] = judge_googletest,
    [FRAMEWORK_UNITY] = judge_unity,
    [FRAMEWORK_GO] = judge_go,
    [FRAMEWORK_RUST] = judge_rust,
    [FRAMEWORK_RUSTDOC] = judge_rustdoc,
    [FRAMEWORK_DOCTEST] = judge_reported,
    [FRAMEWORK_CATCH] = judge_reported,
    [FRAMEWORK_NAMED] = judge_named,
};

Case *case_new(char *name, TestOutcome outcome, GPtrArray *episodes)
{
    Case *test = g_new0(Case, 1);
    test->name = name;
    test->outcome = outcome;
    test->episodes = episodes ? g_ptr_array_ref(episodes) : g_ptr_array_new();
    return test;
}

static void case_free(void *data)
{
    Case *test = data;
    g_free(test->name);
    g_ptr_array_unref(test->episodes);
    g_free(test);
}

GPtrArray *cases_new(void)
{
    return g_ptr_array_new_with_free_func(case_free);
}

/* GoogleTest may start the program anew for a death test, and run the same case there. */
static bool is_death_test(const Process *process)
{
    return process->words && process_option(process, "--gtest_internal_run_death_test");
}

static bool opens_case(const Episode *episode)
{
    return episode->marked != NO_CALL && episode->mark < G_N_ELEMENTS(judges) &&
           judges[episode->mark] && !is_death_test(episode->process);
}

/* Check forks for a case, and runs its fixture there before the case itself. */
static bool precedes_forked_case(const GPtrArray *own, unsigned index)
{
    const Episode *episode = own->pdata[index];
    const Episode *next = index + 1 < own->len ? own->pdata[index + 1] : NULL;
    return next && opens_case(next) && next->process == episode->process && !opens_case(episode) &&
           !episode->process->words;
}

GPtrArray *framework_find_cases(const Episodes *episodes, const Program *program,
                                const GPtrArray *own)
{
    GPtrArray *cases = cases_new();
    Case *test = NULL;
    for (unsigned i = 0; i < own->len; i++) {
        const Episode *opening = own->pdata[i + precedes_forked_case(own, i)];

        if (opens_case(opening) &&
            (!test || (test->opening != opening && opening->mark == test->opening->mark))) {
            test = case_new(NULL, TEST_UNKNOWN, NULL);
            test->opening = opening;
            g_ptr_array_add(cases, test);
        }
        if (test)
            g_ptr_array_add(test->episodes, own->pdata[i]);
    }

    if (test)
        judges[test->opening->mark](episodes, program, cases);
    for (unsigned i = cases->len; i-- > 0;)
        if (!((Case *)cases->pdata[i])->name)
            g_ptr_array_remove_index(cases, i);
    return cases;
}

const Symbol *case_marked(const Episodes *episodes, const Case *test)
{
    return episodes_call(episodes, test->opening->marked)->function;
}

const Symbol *case_find(const Episodes *episodes, const Case *test, const char *ending)
{
    const Symbol *found = NULL;
    for (unsigned i = 0; !found && i < test->episodes->len; i++)
        found = episode_find(episodes, test->episodes->pdata[i], ending);
    return found;
}

bool case_has_died(const Case *test)
{
    for (unsigned i = 0; i < test->episodes->len; i++) {
        const Episode *episode = test->episodes->pdata[i];
        if (episode->process == test->opening->process && episode->crash != NO_CALL)
            return true;
    }
    return false;
}

bool case_take_result(Case *test, GArray *results, unsigned *next, ResultMatchFunc matches,
                      const void *data)
{
    for (unsigned i = 0; i < results->len; i++) {
        unsigned at = (*next + i) % results->len;
        Result *result = &g_array_index(results, Result, at);
        if (result->name && matches(result->name, data)) {
            test->name = g_steal_pointer(&result->name);
            test->outcome = result->outcome;
            *next = at + 1;
            return true;
        }
    }
    return false;
}
