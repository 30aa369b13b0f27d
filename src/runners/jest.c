/* Jest. A test is "FILE › SUITE › TITLE", and a file that cannot be loaded is "FILE". */
#include "base/pattern.h"
#include "runners/js_command.h"
#include "runners/js_failure.h"
#include "runners/results.h"
#include "runners/rows.h"

#define SEPARATOR " › "

/* The lines at the start of *@rest that are blank or indented by more than a heading. */
static Slice take_body(Slice *rest)
{
    Slice all = *rest;
    while (slice_starts(*rest, "\n") || slice_starts(*rest, "    "))
        slice_cut(rest, '\n');
    return slice_head(all, all.len - rest->len);
}

static void add(Failures *failures, const char *file, Slice title, Slice body, JsReader *reader)
{
    bool is_file = slice_is(title, "Test suite failed to run");
    g_autoptr(GString) name = g_string_new(file);
    if (!is_file)
        slice_append(g_string_append(name, SEPARATOR), title);
    failures->is_cut_short |= is_file;

    /* A test has a heading for each of its errors, and all come again in the summary. */
    if (failures_find(failures, name->str))
        return;
    Failure *failure = failures_add(failures, slice_of_string(name), body);
    js_reader_describe(reader, failure, body);
    g_string_replace(name, SEPARATOR, "\t", 0);
    failure->id = g_strconcat(name->str, "\t", NULL);
}

/* With --verbose, or for a single file, a tree of suites lists every test. */
static void read_tree_line(Failures *failures, const char *file, Slice line, GPtrArray *suites,
                           Pattern *listed)
{
    Slice title = slice_trim(line);
    g_ptr_array_set_size(suites, (int)MIN(suites->len, (size_t)(title.data - line.data) / 2 - 1));
    if (!pattern_find(listed, title, 0)) {
        g_ptr_array_add(suites, slice_dup(title));
        return;
    }

    g_autoptr(GString) name = g_string_new(file);
    for (unsigned i = 0; i < suites->len; i++)
        g_string_append_printf(name, SEPARATOR "%s", (const char *)suites->pdata[i]);
    slice_append(g_string_append(name, SEPARATOR), pattern_capture(listed));
    if (!slice_starts(title, "✕"))
        results_note(failures, name->str, slice_starts(title, "✓") ? TEST_PASSED : TEST_SKIPPED);
}

static bool read_jest(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin(
        "(?m)^Test Suites: .*\\d+ total$|^ ?FAIL +.*\\.[cm]?[jt]sx?(?: \\(.*\\))?\\n  ● ");
    if (!pattern_find(sign, output->text, 0))
        return false;

    /* A project's name may come before the file. */
    g_autoptr(Pattern) heading = pattern_builtin(
        "^ ?(?:PASS|(FAIL)) +(?:[^/ ]+ +(?=\\S*/))?(.+?)(?: \\([\\d.]+ ?(?:m?s|MB).*\\))?$");
    g_autoptr(Pattern) listed =
        pattern_builtin("^(?:✓|✕|○ skipped|✎ todo) (.*?)(?: \\([\\d.]+ ?m?s\\))?$");
    g_autoptr(JsReader) reader = js_reader_new(output, false);
    g_autoptr(GPtrArray) suites = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *file = NULL;
    unsigned passed = 0, skipped = 0;
    bool has_failed = false, is_in_tree = false, has_ended = false;
    for (Slice rest = output->text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        is_in_tree = is_in_tree && slice_starts(line, "  ") && !slice_starts(line, "  ● ");
        if (pattern_find(heading, line, 0)) {
            failure_set(&file, pattern_group(heading, 2));
            has_failed = pattern_group(heading, 1).data;
            is_in_tree = true;
            has_ended = false;
        } else if (is_in_tree && file && slice_trim(line).len) {
            read_tree_line(failures, file, line, suites, listed);
        } else if (slice_starts(line, "  ● ") && file && has_failed) {
            Slice title = slice_skip(line, strlen("  ● ")), body = take_body(&rest);
            if (!slice_is(title, "Console") && !slice_starts(title, " "))
                add(failures, file, title, body, reader);
        } else if (slice_starts(line, "Test Suites: ")) {
            has_failed = false;
        } else if (slice_starts(line, "Tests: ") && slice_starts(rest, "Snapshots: ") &&
                   !has_ended) {
            /* On a terminal, a summary so far is drawn again and again, without this last line. */
            Slice after = rest;
            slice_cut(&after, '\n');
            slice_cut(&after, '\n');
            has_ended = slice_starts(after, "Ran all") || !slice_trim(after).len;
            passed += has_ended ? results_count(line, "passed") : 0;
            skipped += has_ended ? results_count(line, "skipped") + results_count(line, "todo") : 0;
        }
    }
    failures->is_cut_short |= !has_ended;
    failures->passed = MAX(failures->passed, passed);
    failures->skipped = MAX(failures->skipped, skipped);
    return true;
}

static bool select_jest(const GPtrArray *tests, TestCommand *command)
{
    static const char *const options[] = { "-t", "--testNamePattern", "--test-name-pattern", NULL };
    g_autofree char *pattern = js_command_pattern(tests, " ");
    g_autofree char *option = g_strconcat("--testNamePattern=", pattern, NULL);
    if (!js_command_replace(command, "jest|react-scripts", options, option))
        return false;
    js_command_add_files(command, tests, true);
    return true;
}

const Runner runner_jest = { "jest", RANK_FRAMEWORK, "JavaScript", read_jest, select_jest };
