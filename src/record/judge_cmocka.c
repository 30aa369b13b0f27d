/*
 * Every function that a shared cmocka calls begins an episode, and those that its output names are
 * cases. The others are fixtures. Where it wrote only a file of XML, a case of a failing program is
 * taken to have failed if it was jumped out of.
 */
#include "record/framework.h"

static bool is_called(const char *name, const void *function)
{
    return g_str_equal(name, function);
}

static bool is_any(const char *name G_GNUC_UNUSED, const void *data G_GNUC_UNUSED)
{
    return true;
}

static bool is_fixture(const char *name, const char *word)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, word);
}

static void move_episodes(Case *from, Case *to)
{
    g_ptr_array_extend(to->episodes, from->episodes, NULL, NULL);
    g_ptr_array_set_size(from->episodes, 0);
}

/* A fixture counts with the case that it serves. */
static void join_fixtures(const Episodes *episodes, GPtrArray *cases)
{
    Case *previous = NULL;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        if (test->name)
            previous = test;
        else if (previous && is_fixture(case_marked(episodes, test)->name.bare, "down"))
            move_episodes(test, previous);
        else if (i + 1 < cases->len)
            move_episodes(test, cases->pdata[i + 1]);
    }
}

/* What a case would be called; NULL for a fixture, where the tracer could tell that. */
static const char *name_of(const Episodes *episodes, const Case *test)
{
    const char *function = case_marked(episodes, test)->name.bare;
    return g_str_equal(function, "cmocka_run_one_test_or_fixture") ? test->opening->name : function;
}

void judge_cmocka(const Episodes *episodes, const Program *program, GPtrArray *cases)
{
    g_autoptr(GArray) results = results_parse(program->results);
    unsigned next = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const char *name = name_of(episodes, test);
        symbols_mark_as_test(episodes->symbols, case_marked(episodes, test));
        if (!name)
            continue;

        const Symbol *body = test->opening->name ? case_find(episodes, test, name) : NULL;
        if (body && g_str_equal(body->name.bare, name))
            symbols_mark_as_test(episodes->symbols, body);

        /* The hooks mark this one, where cmocka is compiled with the project, once for each result.
         */
        bool is_own = g_str_equal(name, "cmocka_run_one_tests");
        bool is_case =
            test->opening->name || (!is_fixture(name, "setup") && !is_fixture(name, "down"));
        if (!case_take_result(test, results, &next, is_own ? is_any : is_called, name) &&
            !results->len && is_case) {
            test->name = g_strdup(name);
            bool has_jumped =
                test->opening->jumped_from != NO_CALL && program->outcome == TEST_FAILED;
            test->outcome = has_jumped || case_has_died(test) ? TEST_FAILED : TEST_PASSED;
        }
        /* It catches a signal, and jumps out of the handler. */
        test->crash = test->opening->jumped_from;
    }
    join_fixtures(episodes, cases);
}
