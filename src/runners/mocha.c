/* Mocha, with any reporter that ends in its list of failures. A test is named by its full title. */
#include "base/pattern.h"
#include "runners/js_command.h"
#include "runners/js_failure.h"
#include "runners/results.h"
#include "runners/rows.h"

/* The lines of a title step in by two, and the last ends in a colon. */
static GString *take_titles(Slice *rest)
{
    GString *id = g_string_new("\t");
    for (size_t indent = 7; rest->len; indent += 2) {
        Slice title = slice_trim(slice_cut(rest, '\n'));
        bool is_last = strspn(rest->data, " ") != indent;
        title.len -= is_last && title.len && title.data[title.len - 1] == ':';
        slice_append(id, title);
        g_string_append_c(id, '\t');
        if (is_last)
            break;
    }
    return id;
}

static void add(Failures *failures, Slice entry, Pattern *hook, JsReader *reader)
{
    g_autoptr(GString) id = take_titles(&entry);
    g_autofree char *name = g_strstrip(g_strdelimit(g_strdup(id->str), "\t", ' '));
    Failure *failure = results_add_distinct(failures, name, entry);
    js_reader_describe(reader, failure, entry);

    /* A hook that fails ends its suite, and is run again through that suite. */
    if (pattern_find(hook, slice_of_string(id), 0)) {
        g_string_truncate(id, MAX(1, (size_t)(pattern_group(hook, 0).data - id->str)));
        failures->is_cut_short = true;
    }
    failure->id = g_strdup(id->str);
}

/* Reads @count numbered entries from the start of @rest, and returns what follows them. */
static Slice read_entries(Failures *failures, Slice rest, unsigned count, JsReader *reader)
{
    g_autoptr(Pattern) hook = pattern_builtin("\\t\"(?:before|after) (?:all|each)\" hook");
    g_autoptr(Pattern) last = pattern_builtin("\\n\\n\\n\\n");
    for (unsigned number = 1; number <= count; number++) {
        g_autofree char *label = g_strdup_printf("\n  %u) ", number);
        g_autofree char *next = g_strdup_printf("\n  %u) ", number + 1);
        const char *start = memmem(rest.data, rest.len, label, strlen(label));
        if (!start)
            break;
        rest = slice_skip(rest, (size_t)(start - rest.data) + strlen(label));
        const char *end = number < count ? memmem(rest.data, rest.len, next, strlen(next)) : NULL;
        if (!end && pattern_find(last, rest, 0))
            end = pattern_group(last, 0).data;
        Slice entry = slice_head(rest, end ? (size_t)(end - rest.data) : rest.len);
        add(failures, entry, hook, reader);
        rest = slice_skip(rest, entry.len);
    }
    return rest;
}

/* The spec reporter's tree names the tests that passed. */
static void read_tree(Failures *failures, Slice rest)
{
    g_autoptr(Pattern) listed = pattern_builtin("^(?:✔|✓|√) (.*?)(?: \\(\\d+ms\\))?$");
    g_autoptr(GPtrArray) suites = g_ptr_array_new_with_free_func(g_free);
    while (rest.len) {
        Slice line = slice_cut(&rest, '\n'), title = slice_trim(line);
        size_t depth = (size_t)(title.data - line.data) / 2;
        if (!title.len || !depth || depth > suites->len + 1)
            continue;

        g_ptr_array_set_size(suites, (int)depth - 1);
        if (!pattern_find(listed, title, 0)) {
            g_ptr_array_add(suites, slice_dup(title));
            continue;
        }
        g_autoptr(GString) name = g_string_new(NULL);
        for (unsigned i = 0; i < suites->len; i++)
            g_string_append_printf(name, "%s ", (const char *)suites->pdata[i]);
        slice_append(name, pattern_capture(listed));
        results_note(failures, name->str, TEST_PASSED);
    }
}

static bool read_mocha(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) summary = pattern_builtin(
        "(?m)^  \\d+ passing \\(\\d+m?[smh]\\)(?:\\n  \\d+ pending)?(?:\\n  \\d+ failing)?$");
    g_autoptr(JsReader) reader = NULL;
    for (Slice rest = output->text; pattern_find(summary, rest, 0);) {
        Slice counts = pattern_group(summary, 0);
        reader = reader ? reader : js_reader_new(output, true);
        unsigned passed = failures->passed + results_count(counts, "passing");
        read_tree(failures, slice_head(rest, (size_t)(counts.data - rest.data)));
        failures->skipped += results_count(counts, "pending");
        rest = slice_skip(rest, (size_t)(counts.data - rest.data) + counts.len);
        rest = read_entries(failures, rest, results_count(counts, "failing"), reader);
        failures->passed = passed;
    }
    return reader != NULL;
}

static bool select_mocha(const GPtrArray *tests, TestCommand *command)
{
    static const char *const options[] = { "-g", "--grep", "-f", "--fgrep", NULL };
    if (test_command_find(command, "--invert") >= 0 || test_command_find(command, "-i") >= 0)
        return false;
    g_autofree char *script = js_command_script(command);
    g_autofree char *pattern = js_command_pattern(tests, " ");
    g_autoptr(GString) option = g_string_new(NULL);
    g_string_printf(option, "--grep=%s", pattern);
    if (js_command_replace(command, "_?mocha|ts-mocha", options, option->str))
        return true;
    if (script)
        return false;

    /* Versions differ in how they read quotes and backslashes there, so those match anything. */
    g_autoptr(Pattern) awkward = pattern_builtin("\\\\.|[\\s\"']");
    g_string_assign(option, "--grep=");
    pattern_replace(awkward, slice_of(pattern), ".", option);
    test_command_set(command, "MOCHA_OPTIONS", option->str, " ");
    return true;
}

const Runner runner_mocha = { "mocha", RANK_FRAMEWORK, "JavaScript", read_mocha, select_mocha };
