/* Gradle's test tasks: their XML reports where the run wrote any, or else the console. */
#include "base/pattern.h"
#include "runners/java_tests.h"
#include "runners/rows.h"

#define REPORTS "^(.*)/build/test-results/(?:[^/]+/)?TEST-[^/]*$"

/* What follows a failed test is indented, and may have gaps. */
static Slice indented(Slice rest)
{
    Slice all = rest;
    while (slice_starts(rest, "    ") || slice_starts(rest, "\n    "))
        slice_cut(&rest, '\n');
    return slice_head(all, all.len - rest.len);
}

/* Unless it is told to print traces, Gradle gives "a.KindError at A.java:7", and so for each cause.
 */
static void add_failure(Failures *failures, Slice class, Slice test, Slice block, Pattern *brief)
{
    g_autoptr(GString) trace = g_string_new(NULL);
    while (block.len) {
        Slice line = slice_trim(slice_cut(&block, '\n'));
        g_string_append_printf(trace, "%s%.*s\n", slice_starts(line, "at ") ? "\t" : "",
                               (int)line.len, line.data);
    }
    Failure *failure = java_tests_add(failures, class, test, slice_of_string(trace));
    for (Slice rest = slice_of_string(trace);
         failure && !strstr(trace->str, "\tat ") && rest.len;) {
        if (!pattern_find(brief, slice_cut(&rest, '\n'), 0))
            break;
        failure_set(&failure->message, pattern_group(brief, 1));
        failure_set(&failure->kind, pattern_group(brief, 2));
        if (pattern_group(brief, 3).data) {
            failure_set(&failure->path, pattern_group(brief, 3));
            failure->line = (uint32_t)g_ascii_strtoull(pattern_group(brief, 4).data, NULL, 10);
        }
    }
}

static unsigned number_of(const Pattern *pattern, unsigned group)
{
    Slice digits = pattern_group(pattern, group);
    return digits.data ? (unsigned)g_ascii_strtoull(digits.data, NULL, 10) : 0;
}

static void read_console(const RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) event =
        pattern_builtin("^(?:Gradle Test .*? > )*+([^\\s>].*?) > (.+) (FAILED|PASSED|SKIPPED)$");
    g_autoptr(Pattern) total =
        pattern_builtin("^(\\d+) tests? completed(?:, (\\d+) failed)?(?:, (\\d+) skipped)?$");
    g_autoptr(Pattern) brief =
        pattern_builtin("^(?:Caused by: )?((?:[\\w$]+\\.)+([\\w$]+))(?: at (\\S+):(\\d+))?$");

    unsigned passed = 0, skipped = 0;
    for (Slice rest = output->text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (pattern_find(total, line, 0)) {
            unsigned others = number_of(total, 2) + number_of(total, 3);
            passed += number_of(total, 1) - MIN(others, number_of(total, 1));
            skipped += number_of(total, 3);
        }
        if (!pattern_find(event, line, 0))
            continue;

        Slice class = pattern_group(event, 1), test = pattern_group(event, 2);
        g_autofree char *name = java_tests_name(class, test);
        if (slice_is(pattern_group(event, 3), "FAILED"))
            add_failure(failures, class, test, indented(rest), brief);
        else if (slice_is(pattern_group(event, 3), "PASSED"))
            failures_pass(failures, slice_of(name));
        else if (!failures_find(failures, name))
            failures_skip(failures, slice_of(name));
    }
    failures->passed = MAX(failures->passed, passed);
    failures->skipped = MAX(failures->skipped, skipped);
}

/* Whether the report at @path, from the root, is that of a @task such as ":app:test". */
static bool is_report_of(const char *path, const char *task)
{
    const char *name = strrchr(task, ':') + 1;
    g_autofree char *project = g_strdelimit(g_strndup(task, (size_t)(name - task)), ":", '/');
    g_autofree char *part = g_strconcat(project, "build/test-results/", name, "/", NULL);
    return g_str_has_prefix(path, part + 1) || (project[1] && strstr(path, part));
}

/* Only a test's own task can be told to run it, so that goes before its id: ":app:test=a.B#c". */
static void add_tasks(Slice text, Failures *failures)
{
    g_autoptr(Pattern) failed = pattern_builtin("Execution failed for task '(:[^\\s'=]+)'.*\\n> "
                                                "(?:There were failing|Process 'Gradle Test)");
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    while (pattern_find(failed, text, 0)) {
        Slice task = pattern_capture(failed);
        g_ptr_array_add(tasks, slice_dup(task));
        text = slice_skip(text, (size_t)(task.data - text.data));
    }
    for (unsigned i = 0; i < failures->all->len; i++) {
        Failure *failure = failures_at(failures, i);
        for (unsigned j = 0; j < tasks->len; j++) {
            if (tasks->len == 1 ||
                (failure->hidden_log && is_report_of(failure->hidden_log, tasks->pdata[j]))) {
                g_autofree char *id = failure->id;
                failure->id = g_strconcat(tasks->pdata[j], "=", id, NULL);
                break;
            }
        }
    }
}

static bool read_gradle(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign =
        pattern_builtin("(?m)^(?:> Task )?(?::[\\w.-]+)*:(?:test|(?!compile)\\w+Test)(?: "
                        "FAILED)?$|^\\d+ tests? completed, \\d+ failed"
                        "|^> There were failing tests");
    if (!java_tests_read_reports(output, REPORTS, true, failures)) {
        if (!pattern_find(sign, output->text, 0))
            return false;
        read_console(output, failures);
    }

    add_tasks(output->text, failures);

    g_autoptr(Pattern) crash =
        pattern_builtin("Process 'Gradle Test Executor \\d+' finished with non-zero exit value");
    failures->is_cut_short |= pattern_find(crash, output->text, 0);
    return true;
}

/* Takes out the tasks that run tests, and their filters. */
static void drop_test_tasks(TestCommand *command, int from)
{
    g_autoptr(Pattern) task = pattern_builtin(
        "^(?:[\\w.:-]*:)?(?:test|check|build|(?!clean|compile)[a-z]\\w*Test)$|^--tests=");
    g_autoptr(Pattern) with_value =
        pattern_builtin("^-[xpgbcIDP]$|^--(?:exclude-task|project-dir)$");
    for (int i = from; command->words[i];) {
        Slice word = slice_of(command->words[i]);
        bool is_filter = slice_is(word, "--tests") && command->words[i + 1];
        if (is_filter)
            test_command_remove(command, i);
        if (is_filter || pattern_find(task, word, 0))
            test_command_remove(command, i);
        else
            i += pattern_find(with_value, word, 0) && command->words[i + 1] ? 2 : 1;
    }
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool select_gradle(const GPtrArray *tests, TestCommand *command)
{
    int gradle = MAX(test_command_find(command, "gradle"), test_command_find(command, "gradlew"));
    if (gradle < 0)
        return false;
    for (unsigned i = 0; i < tests->len; i++) {
        const char *id = tests->pdata[i];
        if (*id != ':' || !strchr(id, '=') || !java_tests_can_select(strchr(id, '=') + 1))
            return false;
    }

    drop_test_tasks(command, gradle + 1);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)tests, NULL, NULL);
    g_ptr_array_sort(sorted, by_text);
    Slice previous = { 0 };
    for (unsigned i = 0; i < sorted->len; i++) {
        Slice rest = slice_of(sorted->pdata[i]), task = slice_cut(&rest, '=');
        g_autofree char *name = slice_dup(task), *filter = slice_dup(rest);
        if (strchr(filter, '#'))
            *strchr(filter, '#') = '.';
        if (previous.len && !slice_equal(task, previous) &&
            !g_strv_contains((const char *const *)command->words, "--continue"))
            test_command_insert(command, gradle + 1, "--continue");
        if (!slice_equal(task, previous))
            test_command_insert(command, -1, name);
        test_command_insert(command, -1, "--tests");
        test_command_insert(command, -1, filter);
        previous = task;
    }
    return true;
}

const Runner runner_gradle = { "Gradle", RANK_FRAMEWORK, "Java", read_gradle, select_gradle };
