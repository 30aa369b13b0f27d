/* cargo nextest. A test is "BINARY NAME", and its last try is what counts. */
#include "base/pattern.h"
#include "runners/filter.h"
#include "runners/results.h"
#include "runners/rows.h"
#include "runners/rust_failure.h"

static void note(Failures *failures, Slice status, Slice name, Slice output, bool is_recap)
{
    static const char *const passes[] = { "PASS", "LEAK", "FLAKY", "TIMEOUT-PASS", "TMPASS", NULL };
    static const char *const news[] = { "SLOW",        "START",  "RETRY", "DELAY",
                                        "TERMINATING", "TRMNTG", "SETUP", NULL };
    g_autofree char *word = slice_dup(status), *key = slice_dup(name);
    if (g_strv_contains(passes, word)) {
        failures_pass(failures, name);
    } else if (g_str_equal(word, "SKIP")) {
        failures_skip(failures, name);
    } else if (!g_strv_contains(news, word)) {
        Failure *failure = failures_find(failures, key);
        if (!failure || !is_recap || (!failure->output && slice_trim(output).len))
            failure = failures_add(failures, name, output);
        if (g_str_equal(word, "TIMEOUT") || g_str_equal(word, "TMT")) {
            failure_set(&failure->kind, slice_of("timeout"));
            failure_set(&failure->message, slice_of("the test timed out"));
        } else if (g_str_has_prefix(word, "SIG") && !failure->output) {
            failure_set(&failure->kind, status);
        }
    }
}

static bool read_nextest(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) start = pattern_builtin("(?m)^ +Starting \\d+ tests? across \\d+ binar");
    if (!pattern_find(start, output->text, 0))
        return false;

    g_autoptr(Pattern) status = pattern_builtin(
        "(?m)^ *(?:(?:TRY \\d+ )?([A-Z][A-Z-]+)(?: \\+ LEAK| \\d+(?:/\\d+)?)? \\[[ >\\d.s]+\\] +"
        "(?:\\([^)\\n]*\\) +)?(\\S+) +(.+)|Summary \\[.*\\] (.*)|Cancell?ing due to .*|─{12}|-{12}|"
        "error: test run failed)\\n");
    Slice summary = { 0 }, rest = output->text;
    for (bool has_next = pattern_find(status, rest, 0); has_next;) {
        Slice line = pattern_group(status, 0), word = pattern_group(status, 1);
        Slice binary = pattern_group(status, 2), test = pattern_group(status, 3);
        if (pattern_group(status, 4).data)
            summary = pattern_group(status, 4);
        rest = slice_skip(rest, (size_t)(line.data - rest.data) + line.len);
        has_next = pattern_find(status, rest, 0);
        if (!word.len)
            continue;

        g_autofree char *name =
            g_strdup_printf("%.*s %.*s", (int)binary.len, binary.data, (int)test.len, test.data);
        size_t length = has_next ? (size_t)(pattern_group(status, 0).data - rest.data) : rest.len;
        note(failures, word, slice_of(name), slice_head(rest, length), summary.len);
    }

    /* "3/9 tests run" */
    failures->is_cut_short = !summary.len || memchr(summary.data, '/', summary.len);
    failures->passed = MAX(failures->passed, results_count(summary, "passed"));
    failures->skipped = MAX(failures->skipped, results_count(summary, "skipped"));
    rust_failures_describe(failures);
    return true;
}

static void append_equal(GString *filter, const char *set, Slice name)
{
    g_string_append_printf(filter, "%s(=", set);
    for (size_t i = 0; i < name.len; i++) {
        if (strchr("\\),", name.data[i]))
            g_string_append_c(filter, '\\');
        g_string_append_c(filter, name.data[i]);
    }
    g_string_append_c(filter, ')');
}

static bool select_nextest(const GPtrArray *tests, TestCommand *command)
{
    int at = test_command_find(command, "nextest");
    const char *verb = at < 0 ? NULL : command->words[at + 1];
    if (g_strcmp0(verb, "run") != 0 && g_strcmp0(verb, "r") != 0)
        return false;

    g_autoptr(GString) filter = g_string_new(NULL);
    for (unsigned i = 0; i < tests->len; i++) {
        Slice name = slice_of(tests->pdata[i]);
        append_equal(filter, i ? " | binary_id" : "binary_id", slice_cut(&name, ' '));
        append_equal(filter, " & test", name);
    }
    filter_remove_options(command, at,
                          (const char *[]){ "-E", "--filterset", "--filter-expr", "--partition",
                                            "--max-fail", NULL });
    for (int old; (old = test_command_find(command, "--fail-fast")) >= 0 ||
                  (old = test_command_find(command, "--no-fail-fast")) >= 0;)
        test_command_remove(command, old);
    test_command_insert(command, at + 2, "--no-fail-fast");
    test_command_insert(command, at + 3, "-E");
    test_command_insert(command, at + 4, filter->str);
    return true;
}

const Runner runner_nextest = { "nextest", RANK_FRAMEWORK, "Rust", read_nextest, select_nextest };
