/* Runs the unit tests, and reports in TAP. CK_RUN_SUITE=base/text runs those of one file. */
#include "tests/unit/unit.h"

#include <locale.h>
#include <stdio.h>
#include <sys/times.h>
#include <unistd.h>

/* It only stops a hang, so it leaves room for sanitizers on a busy machine. */
#define TIMEOUT_SECONDS 120

static SRunner *runner;
static GHashTable *cases; /* by suite name */

void unit_register(const char *file, const TTest *const *test)
{
    if (!runner) {
        runner = srunner_create(NULL);
        cases = g_hash_table_new(NULL, NULL);
    }

    const char *relative = g_strrstr(file, "unit/") + strlen("unit/");
    g_autofree char *stem = g_strndup(relative, strlen(relative) - strlen(".c"));
    const char *name = g_intern_string(stem);
    TCase *tests = g_hash_table_lookup(cases, name);
    if (!tests) {
        Suite *suite = suite_create(name);
        tests = tcase_create(name);
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        suite_add_tcase(suite, tests);
        srunner_add_suite(runner, suite);
        g_hash_table_insert(cases, (char *)name, tests);
    }
    tcase_add_test(tests, *test);
}

char *unit_join_lines(const GPtrArray *lines)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < lines->len; i++)
        g_string_append_printf(text, "%s\n", (char *)lines->pdata[i]);
    return g_string_free(text, false);
}

Input *unit_input(Slice bytes)
{
    Input *input = input_new_scratch("sample", NULL);
    ck_assert(input && input_append(input, bytes, NULL));
    return input;
}

/* The line that "make test-times" reads. */
static void print_times(gint64 began)
{
    struct tms used;
    times(&used);
    clock_t ticks = used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime;
    printf("# took %.1f s, %.1f s on a processor\n",
           (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC,
           (double)ticks / (double)sysconf(_SC_CLK_TCK));
}

int main(void)
{
    gint64 began = g_get_monotonic_time();
    setlocale(LC_CTYPE, "C.UTF-8");
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    print_times(began);
    return failed ? 1 : 0;
}
