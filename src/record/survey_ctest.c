/* CTest logs each test's name, command, output and outcome in Testing/Temporary/LastTest*.log. */
#include "record/survey.h"

#include "base/folder.h"
#include "runners/harness.h"

#define LOG_FOLDER "Testing/Temporary"

static void read_log(Slice log, GArray *logged)
{
    g_autoptr(GArray) attempts = ctest_parse_log(log);
    for (unsigned i = 0; i < attempts->len; i++) {
        const CtestAttempt *attempt = &g_array_index(attempts, CtestAttempt, i);
        LoggedTest test = { slice_dup(attempt->name), g_string_new(NULL),
                            slice_dup(attempt->folder), attempt->outcome,
                            results_of_text(attempt->output) };
        slice_append(test.command, attempt->command);
        test.may_be_skipped = attempt->outcome == TEST_PASSED && !attempt->verdict.len;
        g_array_append_val(logged, test);
    }
}

/* Only the console tells a test that SKIP_RETURN_CODE skipped from one that WILL_FAIL passed. */
static void take_console(const char *results, GArray *logged)
{
    g_autoptr(GArray) attempts = ctest_parse_console(slice_of(results));
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < attempts->len; i++) {
        CtestAttempt *attempt = &g_array_index(attempts, CtestAttempt, i);
        g_hash_table_insert(said, slice_dup(attempt->name), attempt);
    }
    for (unsigned i = 0; i < logged->len; i++) {
        LoggedTest *test = &g_array_index(logged, LoggedTest, i);
        const CtestAttempt *attempt = g_hash_table_lookup(said, test->name);
        if (attempt && test->may_be_skipped && attempt->outcome == TEST_SKIPPED)
            test->outcome = TEST_SKIPPED;
        test->may_be_skipped &= !attempt;
    }
}

/* With --repeat, the last attempt decides, and the earlier are left out. */
static void leave_out_retried(GArray *logged)
{
    g_autoptr(GHashTable) later = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = logged->len; i-- > 0;) {
        LoggedTest *test = &g_array_index(logged, LoggedTest, i);
        if (!g_hash_table_add(later, g_strconcat(test->folder, "\n", test->name, NULL)))
            test->outcome = TEST_SKIPPED;
    }
}

bool survey_ctest(const Survey *survey, const Process *process, GPtrArray *programs)
{
    if (!process_runs(process, "ctest"))
        return false;

    /* A preset or a script names the build folder, so look above where the tests ran. */
    g_autoptr(GPtrArray) commands = process_commands(process);
    const Process *last = commands->len ? commands->pdata[commands->len - 1] : process;
    const char *named = process_option(process, "--test-dir");
    g_autofree char *build = g_canonicalize_filename(named ? named : ".", process->folder);
    g_autofree char *above = g_strdup(last->folder);

    g_autoptr(GArray) logged = logged_tests_new();
    for (const char *at = build; !logged->len && *at; at = above) {
        g_autofree char *folder = g_build_filename(at, LOG_FOLDER, NULL);
        g_autofree char *reached = workspace_reach(survey->journal->workspace, folder);
        g_autoptr(GPtrArray) paths = folder_list(reached, "", NULL);
        for (unsigned i = 0; paths && i < paths->len; i++) {
            const char *name = path_name(paths->pdata[i]);
            bool is_log =
                g_str_has_prefix(name, "LastTest.") || g_str_has_prefix(name, "LastTest_");
            g_autoptr(GString) text = is_log ? survey_read(survey, folder, name) : NULL;
            if (text)
                read_log(slice_of_string(text), logged);
        }
        if (at == above)
            above[MAX(path_name(above) - above, 1) - 1] = '\0';
    }
    g_autoptr(GRefString) redirected =
        results_of_file(survey->journal->workspace, process->folder, process->output);
    take_console(redirected ? redirected : survey->results, logged);
    leave_out_retried(logged);
    survey_match(survey, process, logged, programs);
    return true;
}
