/*
 * go test: plain, with -v or with -json. A package is named only after its tests, so they are held
 * until then. A test is "PACKAGE.TestName/subtest", and its id "PACKAGE TestName/subtest".
 */
#include "base/json.h"
#include "base/pattern.h"
#include "runners/filter.h"
#include "runners/results.h"
#include "runners/rows.h"
#include "runners/signature.h"

typedef struct {
    char *name;
    GString *output;
    TestOutcome outcome;
    bool is_paused, has_panicked;
    bool has_child_at_fault; /* a subtest failed, or was running at a crash */
} Test;

typedef struct {
    const RunOutput *output;
    Failures *failures;
    Pattern *event, *ending, *logged, *complaint, *in_trace;
    GHashTable *diagnostics; /* for a package's name, where its compiler's output starts */
    GPtrArray *unbuilt;      /* the names of packages */
    bool has_run;

    /* Of the package that is being read. */
    GPtrArray *tests;
    GHashTable *by_name;
    Test *current;
    Test *innermost; /* of the last failures; with -json a subtest's comes before its parent's */
    GString *loose;  /* what no test is known to have printed */
    bool has_crashed, has_finished;
} Reading;

static void test_free(void *data)
{
    Test *test = data;
    g_free(test->name);
    g_string_free(test->output, true);
    g_free(test);
}

static Test *test_named(Reading *reading, Slice name)
{
    g_autofree char *key = slice_dup(name);
    Test *test = g_hash_table_lookup(reading->by_name, key);
    if (!test) {
        test = g_new(Test, 1);
        *test = (Test){ g_steal_pointer(&key), g_string_new(NULL), TEST_UNKNOWN };
        g_ptr_array_add(reading->tests, test);
        g_hash_table_insert(reading->by_name, test->name, test);
    }
    return test;
}

/* A test names a file without its folder, which is some ending of the package's name. */
static char *path_in_package(const RunOutput *output, const char *package, Slice file)
{
    g_autofree char *name = slice_dup(file);
    for (Slice rest = slice_of(package); output->folder && rest.len; slice_cut(&rest, '/')) {
        const char *tops[] = { output->folder, output->root };
        for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
            g_autofree char *folder = g_build_filename(tops[i], rest.data, NULL);
            g_autofree char *path = run_output_project_path(output, folder, name);
            if (!g_str_equal(path, name))
                return g_build_filename(folder, name, NULL);
        }
    }
    return g_steal_pointer(&name);
}

/* t.Log() and t.Error() print alike, so the first that complains is taken, or else the last. */
static void take_logged(Reading *reading, Failure *failure, Slice text, const char *package)
{
    Slice file = { 0 }, message = { 0 };
    for (size_t from = 0; pattern_find(reading->logged, text, from);) {
        file = pattern_group(reading->logged, 2);
        failure->line = (uint32_t)g_ascii_strtoull(file.data + file.len + 1, NULL, 10);
        message = pattern_group(reading->logged, 3);
        from = (size_t)(message.data - text.data) + message.len;
        if (pattern_find(reading->complaint, message, 0))
            break;
    }
    if (!file.len)
        return;

    const char *of_testify = g_strstr_len(message.data, (gssize)message.len, "\tError: ");
    results_set_message(failure,
                        slice_skip(message, of_testify ? (size_t)(of_testify - message.data) : 0));
    failure->path = path_in_package(reading->output, package, file);
    failure->kind = g_strdup("assertion");
}

static void add_failure(Reading *reading, const Test *test, const char *name, const char *package)
{
    const char *text = test->output->str;
    Failure *failure = failures_add(reading->failures, slice_of(name), slice_of(text));
    failure->id = g_strconcat(package, " ", test->name, NULL);
    const char *late = strstr(text, "panic: test timed out"), *got = strstr(text, "got:\n");
    if (late) {
        failure_set(&failure->message, (Slice){ late, strcspn(late, "\n") });
        failure->kind = g_strdup("timeout");
    } else if (strstr(text, "WARNING: DATA RACE\n")) {
        failure->message = g_strdup("race detected during execution of test");
        failure->kind = g_strdup("data race");
    } else if (got && g_str_has_prefix(test->name, "Example")) {
        results_set_message(failure, slice_of(got));
        failure->kind = g_strdup("assertion");
    } else if (!strstr(text, "\ngoroutine ") && test->outcome == TEST_FAILED) {
        take_logged(reading, failure, slice_of(text), package);
    }
}

static bool is_running(const Test *test)
{
    return test->outcome == TEST_UNKNOWN && !test->is_paused;
}

static void mark_parents(Reading *reading, const Test *test)
{
    g_autofree char *name = g_strdup(test->name);
    for (char *slash; (slash = strrchr(name, '/'));) {
        *slash = '\0';
        Test *parent = g_hash_table_lookup(reading->by_name, name);
        if (parent)
            parent->has_child_at_fault = true;
    }
}

/* Without -v, only the trace tells which test was running. */
static void find_running(Reading *reading)
{
    for (unsigned i = 0; i < reading->tests->len; i++)
        if (is_running(reading->tests->pdata[i]))
            return;
    if (pattern_find(reading->in_trace, slice_of_string(reading->loose), 0))
        test_named(reading, pattern_capture(reading->in_trace));
}

static void end_package(Reading *reading, const char *package, bool has_failed)
{
    unsigned before = reading->failures->all->len;
    bool has_stopped = has_failed && !reading->has_finished;
    reading->failures->is_cut_short |= has_stopped;
    if (reading->has_crashed)
        find_running(reading);
    for (unsigned i = 0; i < reading->tests->len; i++) {
        const Test *test = reading->tests->pdata[i];
        if (test->outcome == TEST_FAILED || is_running(test))
            mark_parents(reading, test);
    }

    for (unsigned i = 0; i < reading->tests->len; i++) {
        Test *test = reading->tests->pdata[i];
        g_autofree char *name = g_strconcat(package, *package ? "." : "", test->name, NULL);
        if (test->outcome == TEST_PASSED || test->outcome == TEST_SKIPPED) {
            results_note(reading->failures, name, test->outcome);
        } else if (test->outcome == TEST_FAILED) {
            if (!test->has_child_at_fault ||
                pattern_find(reading->logged, slice_of_string(test->output), 0))
                add_failure(reading, test, name, package);
        } else if (has_stopped && is_running(test) && !test->has_child_at_fault) {
            g_string_append(test->output, reading->loose->str);
            add_failure(reading, test, name, package);
        }
    }
    bool is_unexplained = reading->failures->all->len == before;
    if (has_failed && *package && is_unexplained)
        failures_add(reading->failures, slice_of(package), slice_of_string(reading->loose));

    g_hash_table_remove_all(reading->by_name);
    g_ptr_array_set_size(reading->tests, 0);
    g_string_truncate(reading->loose, 0);
    reading->current = reading->innermost = NULL;
    reading->has_crashed = reading->has_finished = false;
}

static void read_event(Reading *reading, Slice event, Slice name)
{
    Test *test = reading->current = test_named(reading, name);
    reading->has_run = true;
    if (slice_is(event, "FAIL")) {
        test->outcome = TEST_FAILED;
        g_string_prepend(test->output, reading->loose->str);
        const char *last = reading->innermost ? reading->innermost->name : "";
        if (!g_str_has_prefix(last, test->name) || last[name.len] != '/')
            reading->innermost = test;
    } else if (slice_is(event, "PASS") || slice_is(event, "SKIP")) {
        /* Under -count, one failure is enough. */
        if (test->outcome != TEST_FAILED)
            test->outcome = slice_is(event, "PASS") ? TEST_PASSED : TEST_SKIPPED;
        reading->current = NULL;
    } else if (!slice_is(event, "NAME")) {
        test->is_paused = slice_is(event, "PAUSE");
    }
    if (!reading->has_crashed)
        g_string_truncate(reading->loose, 0);
}

/* A panic that the test's own goroutine recovered from follows that test's verdict. */
static void read_printed(Reading *reading, Slice line)
{
    Test *test = reading->current;
    bool is_panic = slice_starts(line, "panic: ") || slice_starts(line, "fatal error: ");
    if (is_panic && reading->innermost &&
        g_strstr_len(line.data, (gssize)line.len, " [recovered")) {
        test = reading->current = reading->innermost;
        test->has_panicked = true;
    } else if (is_panic && !(test && test->has_panicked)) {
        reading->has_crashed = true;
    }

    bool is_own = test && !reading->has_crashed &&
                  (test->outcome != TEST_FAILED || test->has_panicked ||
                   slice_starts(line, "    ") || g_str_has_prefix(test->name, "Example"));
    GString *text = is_own ? test->output : reading->loose;
    slice_append(text, line);
    g_string_append_c(text, '\n');
}

static void read_text(Reading *reading, Slice text)
{
    for (Slice rest = text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (pattern_find(reading->event, line, 0)) {
            read_event(reading, pattern_group(reading->event, 1), pattern_group(reading->event, 2));
        } else if (pattern_find(reading->ending, line, 0)) {
            g_autofree char *package = slice_dup(pattern_group(reading->ending, 1));
            bool is_unbuilt = pattern_group(reading->ending, 2).data;
            reading->has_run = true;
            end_package(reading, package, slice_starts(line, "FAIL") && !is_unbuilt);
            if (is_unbuilt)
                g_ptr_array_add(reading->unbuilt, g_steal_pointer(&package));
        } else if (slice_is(line, "FAIL") || slice_is(line, "PASS")) {
            reading->has_finished = true;
            reading->current = NULL;
        } else {
            Slice package = slice_skip(line, 2);
            if (slice_starts(line, "# "))
                g_hash_table_insert(reading->diagnostics, slice_dup(slice_cut(&package, ' ')),
                                    (char *)line.data);
            read_printed(reading, line);
        }
    }
    end_package(reading, "", reading->tests->len && reading->output->status);
}

/* Puts in the place of the events of -json what -v prints: one package after another. */
static GString *without_json(Slice text)
{
    GString *plain = g_string_new(NULL);
    g_autoptr(GHashTable) open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    while (text.len) {
        Slice line = slice_cut(&text, '\n');
        g_autoptr(json_t) event = slice_starts(line, "{\"") ? json_read(line, 0, NULL) : NULL;
        const char *package = json_get_text(event, "Package"), *test = json_get_text(event, "Test");
        const char *printed = json_get_text(event, "Output");
        if (!*json_get_text(event, "Action")) {
            g_string_append_printf(plain, "%.*s\n", (int)line.len, line.data);
        } else if (!*package) {
            g_string_append(plain, printed);
        } else if (*printed) {
            GString *own = g_hash_table_lookup(open, package);
            if (!own) {
                g_ptr_array_add(packages, own = g_string_new(NULL));
                g_hash_table_insert(open, g_strdup(package), own);
            }
            if (*test && own->len && own->str[own->len - 1] == '\n' && *printed == ' ')
                g_string_append_printf(own, "=== NAME  %s\n", test);
            g_string_append(own, printed);
        }
    }
    for (unsigned i = 0; i < packages->len; i++) {
        g_autoptr(GString) own = packages->pdata[i];
        g_autoptr(GString) clean = run_output_clean(slice_of_string(own));
        g_string_append(plain, clean->str);
    }
    return plain;
}

/* Beside tests that failed, a package that was not built is one more of them. */
static void add_unbuilt(Reading *reading, const char *package, Slice text)
{
    const char *start = g_hash_table_lookup(reading->diagnostics, package);
    const char *end = start ? g_strstr_len(start, text.data + text.len - start, "\n# ") : NULL;
    Slice own = slice_skip(text, start ? (size_t)(start - text.data) : 0);
    RunOutput part = *reading->output;
    part.text = end ? slice_head(own, (size_t)(end + 1 - start)) : own;

    g_autoptr(Failures) build = failures_new();
    if (!signature_find_build_failure(build, &part))
        failures_add(build, slice_of(package), (Slice){ 0 })->message = g_strdup("build failed");
    Failure *failure = failures_at(build, 0);
    failure->scope = FAILURE_TEST;
    failure_set(&failure->name, slice_of(package));
    failure_set(&failure->output, slice_of(failure->message));
    failures_absorb(reading->failures, build, "");
}

static bool read_go(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin(
        "(?m)^(?:=== RUN   |--- FAIL: |(?:ok  |FAIL)\\s+\\S+\\s+[\\d([]|\\{\".*Action\":)");
    if (!pattern_find(sign, output->text, 0))
        return false;

    g_autoptr(Pattern) event =
        pattern_builtin("(?|^=== (RUN|PAUSE|CONT|NAME) +(\\S+)$|"
                        "--- (PASS|FAIL|SKIP): (\\S+)(?: \\([\\d.]+s\\))?$)");
    g_autoptr(Pattern) ending = pattern_builtin(
        "^(?:ok {2}|FAIL)\\s+(\\S+)\\s+(?:[\\d.]+s\\b|\\(cached\\)|(\\[(?:build|setup) "
        "failed\\]))");
    g_autoptr(Pattern) logged =
        pattern_builtin("(?m)^( +)(\\S+\\.go):\\d+:(.*(?:\\n\\1[ \\t].*){0,20})");
    g_autoptr(Pattern) complaint =
        pattern_builtin("(?i)\\b(?:got|want|expect|unexpect|error|fail|mismatch|should)|!=");
    g_autoptr(Pattern) in_trace = pattern_builtin(
        "(?m)(?|^\\s*running tests:\\n\\s+(\\S+)|^\\S+\\.((?!TestMain\\b)Test\\w*)[.(])");
    g_autoptr(GHashTable) diagnostics =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) unbuilt = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(test_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) loose = g_string_new(NULL);
    Reading reading = { output,
                        failures,
                        event,
                        ending,
                        logged,
                        complaint,
                        in_trace,
                        diagnostics,
                        unbuilt,
                        .tests = tests,
                        .by_name = by_name,
                        .loose = loose };

    g_autoptr(GString) plain = without_json(output->text);
    RunOutput decoded = *output;
    decoded.text = slice_of_string(plain);
    read_text(&reading, decoded.text);
    failures->is_cut_short |= unbuilt->len > 0;
    if (unbuilt->len && !failures->all->len)
        signature_find_build_failure(failures, &decoded);
    else
        for (unsigned i = 0; i < unbuilt->len; i++)
            add_unbuilt(&reading, unbuilt->pdata[i], decoded.text);
    return reading.has_run;
}

/* -run has a pattern for each level of a name. */
static void append_test(GString *flag, const char *name)
{
    for (Slice rest = slice_of(name); rest.len;) {
        g_string_append_c(flag, '^');
        filter_append_literal(flag, slice_cut(&rest, '/'));
        g_string_append(flag, rest.len ? "$/" : "$");
    }
}

/* Puts @packages in the place of "./...", so that no namesake in another package runs. */
static void narrow_packages(TestCommand *command, int from, const GPtrArray *packages)
{
    int place = 0;
    for (int at = from + 1; command->words[at]; at++) {
        if (*command->words[at] != '-' && g_str_has_suffix(command->words[at], "/...") &&
            !g_str_has_suffix(command->words[at - 1], "-coverpkg")) {
            place = place ? place : at;
            test_command_remove(command, at--);
        }
    }
    for (unsigned i = 0; place && i < packages->len; i++)
        test_command_insert(command, place++, packages->pdata[i]);
}

static bool select_go(const GPtrArray *tests, TestCommand *command)
{
    g_autoptr(GString) flag = g_string_new("-run=");
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_test = false;
    for (unsigned i = 0; i < tests->len; i++) {
        Slice name = slice_of(tests->pdata[i]);
        if (slice_is(name, "the build") || slice_starts(name, " "))
            return false;
        g_autofree char *package = slice_dup(slice_cut(&name, ' '));
        if (!g_hash_table_contains(seen, package)) {
            g_ptr_array_add(packages, package);
            g_hash_table_add(seen, g_steal_pointer(&package));
        }
        if (name.len)
            append_test(g_string_append(flag, has_test ? "|" : ""), name.data);
        has_test |= name.len > 0;
    }
    if (!has_test)
        return false;

    int go = test_command_find(command, "go");
    if (go < 0 || g_strcmp0(command->words[go + 1], "test") != 0) {
        test_command_set(command, "GOFLAGS", flag->str, " ");
        return true;
    }
    filter_remove_options(command, go, (const char *[]){ "-run", "--run", "-test.run", NULL });
    narrow_packages(command, go, packages);
    bool has_folder = g_strcmp0(command->words[go + 2], "-C") == 0 && command->words[go + 3];
    test_command_insert(command, go + (has_folder ? 4 : 2), flag->str);
    return true;
}

const Runner runner_go_test = { "go test", RANK_FRAMEWORK, "Go", read_go, select_go };
