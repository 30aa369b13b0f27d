/*
 * GoogleTest makes an object for each case, through a factory whose symbol has the name of the
 * case's class. The instances of a parameterised case are told apart by their order in the output.
 */
#include "record/framework.h"

#include "base/pattern.h"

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

/* --gtest_brief gives only the place of a skip, which is in the last body that begins before it. */
static void take_unnamed_skips(const char *results, GPtrArray *cases, const GPtrArray *bodies)
{
    g_autoptr(Pattern) skip = pattern_builtin("([^/]+):(\\d+): Skipped$");
    for (Slice rest = slice_of(results ? results : ""); rest.len;) {
        if (!pattern_find(skip, slice_cut(&rest, '\n'), 0))
            continue;
        int64_t line = g_ascii_strtoll(pattern_group(skip, 2).data, NULL, 10);
        const Symbol *meant = NULL;
        for (unsigned i = 0; i < bodies->len; i++) {
            const Symbol *body = bodies->pdata[i];
            if (body && body->path && body->line <= line && (!meant || body->line >= meant->line) &&
                slice_is(pattern_group(skip, 1), path_name(body->path)))
                meant = body;
        }
        for (unsigned i = 0; meant && i < bodies->len; i++) {
            Case *test = cases->pdata[i];
            if (bodies->pdata[i] == meant && test->outcome == TEST_PASSED)
                test->outcome = TEST_SKIPPED;
        }
    }
}

void judge_googletest(const Episodes *episodes, const Program *program, GPtrArray *cases)
{
    g_autoptr(GArray) results = results_parse(program->results);
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    bool is_brief = false;
    unsigned next = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const Symbol *body = case_find(episodes, test, "::TestBody");
        g_ptr_array_add(bodies, (void *)body);
        if (body)
            symbols_mark_as_test(episodes->symbols, body);

        /* --gtest_brief prints only the failures. */
        if (!case_take_result(test, results, &next, is_made_by,
                              case_marked(episodes, test)->symbol) &&
            body) {
            test->name = g_strndup(body->name.bare, strlen(body->name.bare) - strlen("::TestBody"));
            test->outcome = case_has_died(test) ? TEST_FAILED : TEST_PASSED;
            is_brief = true;
        }
    }
    if (is_brief)
        take_unnamed_skips(program->results, cases, bodies);
}
