/*
 * GoogleTest makes an object for each case, through a factory whose symbol has the name of the
 * case's class. The instances of a parameterised case are told apart by their order in the output.
 */
#include "record/framework.h"

/* "Even/Parse.Reads/0" and "Parse/0.Reads" are made by the class Parse_Reads_Test. */
static bool is_made_by(const char *name, const void *factory)
{
    const char *dot = strchr(name, '.');
    if (!dot)
        return false;

    g_autofree char *prefix = g_strndup(name, (size_t)(dot - name));
    g_autofree char *body = g_strndup(dot + 1, strcspn(dot + 1, "/"));
    g_auto(GStrv) suites = g_strsplit(prefix, "/", -1);
    for (char **suite = suites; *suite; suite++) {
        g_autofree char *class = g_strdup_printf("%s_%s_Test", *suite, body);
        g_autofree char *plain = g_strdup_printf("%zu%s", strlen(class), class);
        g_autofree char *typed =
            g_strdup_printf("gtest_suite_%s_%zu%s", *suite, strlen(body), body);
        if (strstr(factory, plain) || strstr(factory, typed))
            return true;
    }
    return false;
}

void judge_googletest(const Episodes *episodes, const Program *program, GPtrArray *cases)
{
    g_autoptr(GArray) results = results_parse(program->results);
    unsigned next = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const Symbol *body = case_find(episodes, test, "::TestBody");
        if (body)
            symbols_mark_as_test(episodes->symbols, body);

        /* --gtest_brief prints only the failures. */
        if (!case_take_result(test, results, &next, is_made_by,
                              case_marked(episodes, test)->symbol) &&
            body) {
            test->name = g_strndup(body->name.bare, strlen(body->name.bare) - strlen("::TestBody"));
            test->outcome = case_has_died(test) ? TEST_FAILED : TEST_PASSED;
        }
    }
}
