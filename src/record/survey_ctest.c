/* CTest logs each test's name, command, output and outcome in Testing/Temporary/LastTest*.log. */
#include "record/survey.h"

#include "base/folder.h"
#include "base/pattern.h"

#define LOG_FOLDER "Testing/Temporary"

/* Cuts what precedes @ending off *@rest, and the ending with it. */
static Slice cut_at(Slice *rest, const char *ending)
{
    const char *found = memmem(rest->data, rest->len, ending, strlen(ending));
    Slice head = slice_head(*rest, found ? (size_t)(found - rest->data) : rest->len);
    *rest = slice_skip(*rest, head.len + strlen(ending));
    return head;
}

static TestOutcome outcome_of(Slice ending)
{
    g_autofree char *text = slice_dup(ending);
    if (strstr(text, "\nSkip regular expression found"))
        return TEST_SKIPPED;
    return strstr(text, "\nTest Fail") ? TEST_FAILED : TEST_PASSED;
}

static void read_log(Slice rest, GArray *logged)
{
    g_autoptr(Pattern) head = pattern_builtin("(?m)^\\d+/\\d+ Test: (.*)\\nCommand: ");
    while (pattern_find(head, rest, 0)) {
        Slice whole = pattern_group(head, 0);
        LoggedTest test = { slice_dup(pattern_group(head, 1)), g_string_new(NULL) };
        rest = slice_skip(rest, (size_t)(whole.data - rest.data) + whole.len);

        slice_append(test.command, cut_at(&rest, "\nDirectory: "));
        test.folder = slice_dup(cut_at(&rest, "\n"));
        test.results = results_of_text(cut_at(&rest, "<end of output>\nTest time = "));
        test.outcome = outcome_of(cut_at(&rest, "\" end time: "));
        g_array_append_val(logged, test);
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
        g_autoptr(GPtrArray) paths = folder_list(folder, "", NULL);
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
    survey_match(survey, process, logged, programs);
    return true;
}
