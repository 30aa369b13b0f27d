/*
 * Unity's outcomes are known wherever its output went. The tracer reads its state when it jumps out
 * of a case; and it is mostly compiled with the project, so that its own calls tell them too.
 */
#include "record/framework.h"

static bool is_scaffolding(const char *name)
{
    return g_str_has_prefix(name, "Unity") || g_str_has_prefix(name, "CMock_") ||
           g_str_equal(name, "setUp") || g_str_equal(name, "tearDown") ||
           g_str_has_suffix(name, "_SETUP") || g_str_has_suffix(name, "_TEAR_DOWN");
}

/* What the runner called besides its own functions. */
static const Symbol *body_of(const Episodes *episodes, const Episode *opening)
{
    for (unsigned i = 0; i < opening->visits->len; i++) {
        const Call *call = episodes_call(episodes, episode_visit(opening, i)->call);
        if (call->caller == opening->marked && !is_scaffolding(call->function->name.bare) &&
            !g_str_equal(call->function->name.bare, "testSelected") &&
            !g_str_equal(call->function->name.bare, "groupSelected"))
            return call->function;
    }
    return NULL;
}

static TestOutcome outcome_of(const Episodes *episodes, const Case *test)
{
    if (test->opening->outcome != TEST_UNKNOWN)
        return test->opening->outcome;
    if (case_find(episodes, test, "UnityTestResultsFailBegin") ||
        case_find(episodes, test, "UnityFail"))
        return TEST_FAILED;
    if (case_find(episodes, test, "UnityIgnore"))
        return TEST_SKIPPED;
    bool is_concluded = case_find(episodes, test, "UnityConcludeTest") ||
                        case_find(episodes, test, "UnityConcludeFixtureTest");
    return is_concluded || !case_has_died(test) ? TEST_PASSED : TEST_FAILED;
}

/* After a tail call the product seems to be called by the runner, and its file is no test. */
static const Symbol *named_body_of(const Episodes *episodes, const Episode *opening)
{
    g_autofree char *name = g_strndup(opening->name, strcspn(opening->name, "("));
    for (unsigned i = 0; i < opening->visits->len; i++) {
        const Symbol *function = episodes_call(episodes, episode_visit(opening, i)->call)->function;
        if (g_str_equal(function->name.bare, name) ||
            (g_str_equal(name, "TEST") && g_str_has_prefix(function->name.bare, "TEST_")))
            return function;
    }
    return NULL;
}

void judge_unity(const Episodes *episodes, const Program *program G_GNUC_UNUSED, GPtrArray *cases)
{
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const Episode *opening = test->opening;
        const Symbol *called = body_of(episodes, opening);
        const Symbol *body = opening->name ? named_body_of(episodes, opening) : called;
        test->outcome = outcome_of(episodes, test);
        symbols_mark_as_test(episodes->symbols, case_marked(episodes, test));
        if (body)
            symbols_mark_as_test(episodes->symbols, body);

        /* The fixtures' runner is also called for the cases that are not selected. */
        bool is_fixture = !opening->name || g_str_has_prefix(opening->name, "TEST(");
        if (is_fixture && !called && test->outcome != TEST_FAILED)
            continue;
        if (opening->name)
            test->name = g_strdup(opening->name);
        else
            test->name = g_strdup(body ? body->name.bare : "setUp");
    }
}
