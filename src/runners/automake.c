/*
 * automake's harness prints a line for each test, and leaves NAME.trs and NAME.log. A test is named
 * by its path from the top of the build. In a recursive build its id is "SUBDIR:NAME".
 */
#include "base/pattern.h"
#include "runners/harness.h"
#include "runners/rows.h"

#define RESULTS "(X?PASS|X?FAIL|SKIP|ERROR)"

static TestOutcome outcome_of(Slice result)
{
    if (slice_is(result, "PASS"))
        return TEST_PASSED;
    return slice_is(result, "SKIP") || slice_is(result, "XFAIL") ? TEST_SKIPPED : TEST_FAILED;
}

/* Of a test with several results, as the TAP driver gives. */
static TestOutcome combined(TestOutcome so_far, TestOutcome next)
{
    return so_far == TEST_FAILED || (so_far == TEST_PASSED && next == TEST_SKIPPED) ? so_far : next;
}

TestOutcome automake_outcome(Slice trs)
{
    TestOutcome outcome = TEST_UNKNOWN;
    while (trs.len) {
        Slice line = slice_skip(slice_trim(slice_cut(&trs, '\n')), 1);
        Slice field = slice_cut(&line, ':'), value = slice_trim(line);
        if (slice_is(field, "test-result"))
            outcome = combined(outcome, outcome_of(slice_cut(&value, ' ')));
    }
    return outcome;
}

typedef struct {
    RunOutput *output;
    Failures *failures;
    bool is_recursive;
    Pattern *result;     /* on the console, and in the log of a test with the TAP driver */
    Pattern *ending;     /* the last line of any other log */
    Pattern *heading;    /* of test-suite.log */
    GHashTable *subdirs; /* by the folder in which make ran */
} Reading;

/* @log without the lines that the TAP driver added, but for its complaints about the whole test. */
static GString *own_output(const Reading *reading, Slice log, Slice name, Slice *complaint)
{
    GString *own = g_string_new(NULL);
    while (log.len) {
        Slice line = slice_cut(&log, '\n');
        Pattern *result = reading->result;
        bool is_added =
            pattern_find(result, line, 0) && slice_equal(pattern_group(result, 2), name);
        if (is_added && slice_is(pattern_group(result, 1), "XPASS"))
            *complaint = line;
        if (is_added && !slice_is(pattern_group(result, 1), "ERROR"))
            continue;
        if (slice_starts(line, "XPASS ") && pattern_find(reading->ending, line, 0))
            *complaint = line;
        slice_append(own, line);
        g_string_append_c(own, '\n');
    }
    return own;
}

static Failure *add_test(const Reading *reading, const char *subdir, Slice name,
                         TestOutcome outcome, Slice log)
{
    g_autofree char *bare = slice_dup(name);
    g_autofree char *path =
        g_str_equal(subdir, ".") ? g_strdup(bare) : g_build_filename(subdir, bare, NULL);
    Slice xpass = { 0 };
    g_autoptr(GString) own =
        own_output(reading, outcome == TEST_FAILED ? log : (Slice){ 0 }, name, &xpass);
    Failure *failure =
        harness_add(reading->failures, slice_of(path), outcome, slice_of_string(own));
    if (!failure)
        return NULL;

    failure->id = reading->is_recursive ? g_strconcat(subdir, ":", bare, NULL) : g_strdup(bare);
    if (xpass.len)
        harness_explain(failure, "unexpected pass", xpass);
    return failure;
}

/* The files. */

/* The driver has the last word in a log, and names the test in it. */
static Slice name_in(const Reading *reading, Slice log)
{
    Slice name = { 0 };
    while (log.len) {
        Slice line = slice_cut(&log, '\n');
        if (pattern_find(reading->ending, line, 0))
            name = pattern_group(reading->ending, 2);
        else if (pattern_find(reading->result, line, 0))
            name = pattern_group(reading->result, 2);
    }
    return name;
}

/* The folder of the Makefile that ran @name, from the top of the build. */
static const char *subdir_of(const Reading *reading, const char *trs, Slice name)
{
    g_autofree char *folder = g_path_get_dirname(trs);
    for (size_t i = slice_starts(name, "./") ? 2 : 0; i < name.len; i++)
        if (name.data[i] == '/' && strrchr(folder, '/'))
            *strrchr(folder, '/') = '\0';

    char *subdir = g_hash_table_lookup(reading->subdirs, folder);
    if (subdir)
        return subdir;
    g_autofree char *path = g_strconcat(folder, "/test-suite.log", NULL);
    g_autoptr(GString) summary = run_output_read_file(reading->output, path);
    bool is_said = summary && pattern_find(reading->heading, slice_of_string(summary), 0);
    subdir = slice_dup(is_said ? pattern_capture(reading->heading) : slice_of("."));
    g_hash_table_insert(reading->subdirs, g_steal_pointer(&folder), subdir);
    return subdir;
}

static bool read_test(const Reading *reading, const char *trs)
{
    g_autoptr(GString) results = run_output_read_file(reading->output, trs);
    TestOutcome outcome = results ? automake_outcome(slice_of_string(results)) : TEST_UNKNOWN;
    g_autofree char *stem = g_strndup(trs, strlen(trs) - strlen(".trs"));
    g_autofree char *path = g_strconcat(stem, ".log", NULL);
    g_autoptr(GString) log = run_output_read_file(reading->output, path);
    if (outcome == TEST_UNKNOWN || !log)
        return false;

    /* A driver of the project's own may not name the test. */
    Slice name = name_in(reading, slice_of_string(log));
    g_autofree char *base = g_path_get_basename(stem), *said = slice_dup(name);
    if (!strstr(said, base))
        name = slice_of(base);
    Failure *failure =
        add_test(reading, subdir_of(reading, trs, name), name, outcome, slice_of_string(log));
    if (failure)
        failure->hidden_log = g_steal_pointer(&path);
    return true;
}

/* The console. */

typedef struct {
    Slice name;
    TestOutcome outcome;
    GString *lines; /* those that tell of a failure */
} Printed;

static void printed_free(void *data)
{
    g_string_free(((Printed *)data)->lines, true);
    g_free(data);
}

/* The tests of one Makefile. */
typedef struct {
    GPtrArray *tests;
    GHashTable *by_name;
} Suite;

static void note_result(const Reading *reading, Suite *suite, Slice line)
{
    Slice name = pattern_group(reading->result, 2);
    g_autofree char *key = slice_dup(name);
    Printed *test = g_hash_table_lookup(suite->by_name, key);
    if (!test) {
        test = g_new(Printed, 1);
        *test = (Printed){ name, TEST_UNKNOWN, g_string_new(NULL) };
        g_ptr_array_add(suite->tests, test);
        g_hash_table_insert(suite->by_name, g_steal_pointer(&key), test);
    }
    TestOutcome outcome = outcome_of(pattern_group(reading->result, 1));
    test->outcome = combined(test->outcome, outcome);

    /* Only a point of TAP says more than that the test failed. */
    bool is_bare = name.data + name.len == line.data + line.len && slice_starts(line, "FAIL");
    if (outcome == TEST_FAILED && !is_bare)
        g_string_append_printf(test->lines, "%.*s\n", (int)line.len, line.data);
}

/* With no @subdir the tests cannot be named, and are only counted. */
static void add_suite(const Reading *reading, Suite *suite, Slice subdir, GHashTable *logs)
{
    g_autofree char *folder = slice_dup(subdir);
    for (unsigned i = 0; i < suite->tests->len; i++) {
        const Printed *test = suite->tests->pdata[i];
        if (!subdir.len) {
            reading->failures->passed += test->outcome == TEST_PASSED;
            reading->failures->skipped += test->outcome == TEST_SKIPPED;
            continue;
        }
        g_autofree char *name = slice_dup(test->name);
        const Slice *log = g_hash_table_lookup(logs, name);
        Slice lines = slice_of_string(test->lines);
        Failure *failure = add_test(reading, folder, test->name, test->outcome, log ? *log : lines);
        if (failure && !log && !failure->message && (!failure->output || !*failure->output))
            failure_set(&failure->message, slice_cut(&lines, '\n'));
    }
    g_hash_table_remove_all(suite->by_name);
    g_ptr_array_set_size(suite->tests, 0);
}

/* The logs that VERBOSE=1 or "cat test-suite.log" printed, by test. Each has an underlined title.
 */
static GHashTable *printed_logs(const Reading *reading)
{
    GHashTable *logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Pattern) title = pattern_builtin("(?m)^" RESULTS ": \\S+\\n=+\\n\\n");
    g_autoptr(Pattern) end = pattern_builtin("(?m)\\(exit status: \\d+\\)\\n\\K|^" RESULTS
                                             ": \\S+\\n=+\\n|^=+\\nTestsuite summary");
    for (Slice rest = reading->output->text; pattern_find(title, rest, 0);) {
        Slice found = pattern_group(title, 0);
        rest = slice_skip(rest, (size_t)(found.data - rest.data) + found.len);
        Slice log = rest;
        if (pattern_find(end, rest, 0))
            log.len = (size_t)(pattern_group(end, 0).data - rest.data);
        g_hash_table_insert(logs, slice_dup(name_in(reading, log)), g_memdup2(&log, sizeof log));
        rest = slice_skip(rest, log.len);
    }
    return logs;
}

/* Other programs print "FAIL: x" too, so it takes a sign of automake or the look of a test's file.
 */
/* A home-made harness may print them too. It must be known for one however its tests end. */
static bool has_two_results(Slice text)
{
    g_autoptr(Pattern) result = pattern_builtin("(?m)^(?:PASS|FAIL): \\S+$");
    if (!pattern_find(result, text, 0))
        return false;
    Slice first = pattern_group(result, 0);
    return pattern_find(result, text, (size_t)(first.data - text.data) + first.len);
}

static bool read_console(const Reading *reading)
{
    Slice text = reading->output->text;
    g_autoptr(Pattern) sign = pattern_builtin(
        "(?m)^Testsuite summary|^# XFAIL: |\\bcheck-TESTS\\b|^(?:PASS|FAIL): \\S+\\.(?:sh|test)$");
    if (!pattern_find(sign, text, 0) && !has_two_results(text))
        return false;

    g_autoptr(GHashTable) logs = printed_logs(reading);
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(printed_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Pattern) see = pattern_builtin("^See (\\S+)/[^/ ]+\\.log\\b");
    Suite suite = { tests, by_name };
    bool is_in_logs = false, has_results = false;
    for (Slice rest = text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        is_in_logs |= slice_starts(line, ".. contents::");
        if (slice_starts(line, "Testsuite summary") || slice_starts(line, "Making check in "))
            is_in_logs = false;

        /* With test-suite.log alone, the logs' own last lines are all that there is. */
        if (!is_in_logs && pattern_find(reading->result, line, 0)) {
            note_result(reading, &suite, line);
            has_results = true;
        } else if (!has_results && pattern_find(reading->ending, line, 0)) {
            g_autofree char *name = slice_dup(pattern_group(reading->ending, 2));
            const Slice *log = g_hash_table_lookup(logs, name);
            add_test(reading, ".", slice_of(name), outcome_of(pattern_group(reading->ending, 1)),
                     log ? *log : line);
        } else if (pattern_find(see, line, 0)) {
            add_suite(reading, &suite, pattern_capture(see), logs);
        } else if (slice_starts(line, "# FAIL:  0") &&
                   slice_starts(rest, "# XPASS: 0\n# ERROR: 0")) {
            /* A suite that passed does not say where it is. */
            add_suite(reading, &suite, slice_of(reading->is_recursive ? "" : "."), logs);
        }
    }
    add_suite(reading, &suite, slice_of("."), logs);
    return has_results || reading->failures->all->len;
}

static bool read_automake(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) result = pattern_builtin("^" RESULTS ": (\\S+)(?:$| \\d+(?: |$)| - | # )");
    g_autoptr(Pattern) ending = pattern_builtin(RESULTS " (\\S+) \\(exit status: \\d+\\)$");
    g_autoptr(Pattern) heading = pattern_builtin("\\A=+\\n +.*: (\\S+)/[^/\\s]+\\n=");
    g_autoptr(Pattern) descent = pattern_builtin("(?m)^Making \\S*check in ");
    g_autoptr(GHashTable) subdirs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reading reading = { output,  failures, pattern_find(descent, output->text, 0), result, ending,
                        heading, subdirs };

    g_autoptr(GPtrArray) written = run_output_written(output, ".trs");
    bool has_run = false;
    for (unsigned i = 0; i < written->len; i++)
        has_run |= read_test(&reading, written->pdata[i]);
    has_run = has_run || read_console(&reading);

    /* Without -k, make does not go on to the next folder after a failure. */
    failures->is_cut_short = reading.is_recursive && failures->all->len;
    return has_run;
}

/*
 * Every Makefile of a recursive build gets the same TESTS, and fails on a test that is another's.
 * So each looks up its own list, which also keeps the other folders being built.
 */
static GPtrArray *assignments_for(const GPtrArray *tests)
{
    GPtrArray *assignments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    for (unsigned i = 0; i < tests->len; i++) {
        const char *id = tests->pdata[i], *colon = strchr(id, ':');
        if (colon && !assignments->len)
            g_ptr_array_add(assignments, g_strdup("TESTS=$(TESTS_IN_$(subdir))"));
        g_autofree char *start =
            colon ? g_strdup_printf("TESTS_IN_%.*s=", (int)(colon - id), id) : g_strdup("TESTS=");
        GString *list = g_hash_table_lookup(lists, start);
        if (list) {
            g_string_append_c(list, ' ');
        } else {
            list = g_string_new(start);
            g_ptr_array_add(in_order, list);
            g_hash_table_insert(lists, g_steal_pointer(&start), list);
        }
        g_string_append(list, colon ? colon + 1 : id);
    }
    for (unsigned i = 0; i < in_order->len; i++)
        g_ptr_array_add(assignments, g_string_free(in_order->pdata[i], false));
    return assignments;
}

/* The place of make, or -1 if it may not be the one that runs the tests, as in "make install". */
static int find_make(const TestCommand *command)
{
    g_autoptr(Pattern) of_tests = pattern_builtin("(?i)check|test");
    int make = MAX(test_command_find(command, "make"), test_command_find(command, "gmake"));
    for (int i = make + 1; make >= 0 && command->words[i]; i++)
        if (pattern_find(of_tests, slice_of(command->words[i]), 0))
            return make;
    return -1;
}

static bool select_automake(const GPtrArray *tests, TestCommand *command)
{
    /* The names come from a log, and make hands them to a shell as they are. */
    g_autoptr(Pattern) plain = pattern_builtin("^[\\w./+@,:\\x80-\\xff-]+$");
    for (unsigned i = 0; i < tests->len; i++)
        if (!pattern_find(plain, slice_of(tests->pdata[i]), 0))
            return false;

    /* On make's command line, TESTS would win over the one in MAKEFLAGS. */
    int make = find_make(command);
    if (make < 0 && command->script && strstr(command->script, "TESTS="))
        return false;
    for (int i = 0; make < 0 && command->words[i]; i++)
        if (strstr(command->words[i], "TESTS="))
            return false;
    for (int i = (int)g_strv_length(command->words) - 1; make >= 0 && i > make; i--)
        if (g_str_has_prefix(command->words[i], "TESTS=") ||
            g_str_has_prefix(command->words[i], "TESTS_IN_"))
            test_command_remove(command, i);

    g_autoptr(GPtrArray) assignments = assignments_for(tests);
    for (unsigned i = 0; i < assignments->len; i++) {
        if (make >= 0) {
            test_command_insert(command, -1, assignments->pdata[i]);
            continue;
        }
        g_autoptr(GString) flag = g_string_new(assignments->pdata[i]);
        g_string_replace(flag, " ", "\\ ", 0);
        g_string_replace(flag, "$", "$$", 0);
        test_command_set(command, "MAKEFLAGS", flag->str, " ");
    }
    return true;
}

const Runner runner_automake = { "automake", RANK_HARNESS, .read = read_automake,
                                 .select = select_automake };
