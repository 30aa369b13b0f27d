/* GoogleTest brackets each test's output with "[ RUN      ]" and its result. */
#include "base/pattern.h"
#include "runners/cxx.h"
#include "runners/rows.h"

typedef struct {
    RunOutput *output;
    Failures *failures;
    Pattern *mark, *complaint, *complaint_end;

    Slice running;
    Slice outside;      /* the first failure between tests, as of a suite that cannot be set up */
    bool is_in_summary; /* which repeats the results */
    unsigned results_named; /* of this program's passes and skips; --gtest_brief names none */
} Reading;

static void describe(const Reading *reading, Failure *failure, Slice text)
{
    if (!pattern_find(reading->complaint, text, 0))
        return;
    Slice head = pattern_group(reading->complaint, 0);
    Slice lines = slice_skip(text, (size_t)(head.data - text.data) + head.len);
    if (pattern_find(reading->complaint_end, lines, 0))
        lines.len = (size_t)(pattern_group(reading->complaint_end, 0).data - lines.data);
    cxx_describe(failure, lines, pattern_group(reading->complaint, 1),
                 pattern_group(reading->complaint, 2));
    bool is_thrown = slice_starts(lines, "C++ exception") || slice_starts(lines, "Unknown C++ exc");
    failure->kind = g_strdup(is_thrown ? "exception" : "assertion");
}

static void end_test(Reading *reading, Slice word, Slice name, Slice text)
{
    /* --gtest_repeat fails if any round does. */
    g_autofree char *key = slice_dup(name);
    reading->results_named += !slice_is(word, "FAILED");
    if (failures_find(reading->failures, key))
        return;
    if (slice_is(word, "OK"))
        failures_pass(reading->failures, name);
    else if (slice_is(word, "SKIPPED"))
        failures_skip(reading->failures, name);
    else
        describe(reading, failures_add(reading->failures, name, text), text);
}

static void take_summary(Reading *reading, Slice word, Slice rest)
{
    unsigned count = (unsigned)g_ascii_strtoull(rest.data, NULL, 10);
    if (slice_is(word, "PASSED") && !reading->results_named)
        reading->failures->passed += count;
    if (slice_is(word, "SKIPPED") && !reading->results_named)
        reading->failures->skipped += count;

    Slice suite = slice_cut(&rest, ':');
    if (slice_is(word, "FAILED") && slice_starts(rest, " SetUpTestSuite")) {
        Failure *failure = failures_add(reading->failures, suite, reading->outside);
        describe(reading, failure, reading->outside);
        failure->id = g_strconcat(failure->name, ".*", NULL);
        reading->failures->is_cut_short = true;
    }
}

static void take_mark(Reading *reading, Slice text)
{
    Slice word = pattern_group(reading->mark, 1), rest = pattern_group(reading->mark, 2);
    Slice name = slice_head(rest, strcspn(rest.data, " ,\n"));
    bool is_result = g_ascii_isupper(word.data[0]) && !slice_is(word, "RUN");
    bool is_start = slice_starts(word, "=") && slice_starts(rest, "Running");
    if (reading->running.len && !is_result)
        cxx_add_unfinished(reading->failures, reading->running, text, reading->output);
    else if (!is_result && !reading->outside.len && pattern_find(reading->complaint, text, 0))
        reading->outside = text;
    reading->running = slice_is(word, "RUN") ? name : (Slice){ 0 };

    if (is_start)
        reading->outside.len = reading->results_named = 0;
    if (!is_result)
        reading->is_in_summary = slice_starts(word, "=") && !is_start;
    else if (!reading->is_in_summary || slice_starts(slice_skip(rest, rest.len - 4), " ms)"))
        end_test(reading, word, name, text);
    else
        take_summary(reading, word, rest);
}

static bool read_googletest(RunOutput *output, Failures *failures)
{
    /* cmocka prints the same brackets, but no suites and no times. */
    g_autoptr(Pattern) sign = pattern_builtin("(?m)\\[={10}\\] (?:Running )?\\d+ tests? from \\d+ "
                                              "test |\\[ +(?:OK|FAILED) +\\] .* ms\\)$");
    if (!pattern_find(sign, output->text, 0))
        return false;

    g_autoptr(Pattern) mark =
        pattern_builtin("\\[ *(RUN|OK|FAILED|SKIPPED|PASSED|={10}|-{10}) *\\] (.+)\\n");
    g_autoptr(Pattern) complaint =
        pattern_builtin("(?m)^(?:unknown file|(.+?):(\\d+)): Failure\\n");
    g_autoptr(Pattern) end = pattern_builtin("(?m)^(?:.+: (?:Failure|Skipped)|Stack trace:|)$");
    Reading reading = { output, failures, mark, complaint, end };
    Slice rest = output->text;
    while (pattern_find(mark, rest, 0)) {
        Slice found = pattern_group(mark, 0);
        Slice text = slice_head(rest, (size_t)(found.data - rest.data));
        take_mark(&reading, text);
        rest = slice_skip(rest, text.len + found.len);
    }
    if (reading.running.len)
        cxx_add_unfinished(failures, reading.running, rest, output);
    failures->is_cut_short |= !reading.is_in_summary;
    return true;
}

/* The variable reaches the program from under make or a script; an argument would overrule it. */
static bool select_googletest(const GPtrArray *tests, TestCommand *command)
{
    for (char **word = command->words; *word; word++)
        if ((strstr(*word, "gtest_filter") || strstr(*word, "GTEST_FILTER")) && strchr(*word, ' '))
            return false;
    for (int i = (int)g_strv_length(command->words) - 1; i > 0; i--)
        if (g_str_has_prefix(command->words[i], "--gtest_filter=") ||
            g_str_has_prefix(command->words[i], "GTEST_FILTER="))
            test_command_remove(command, i);

    g_autoptr(GString) filter = g_string_new(NULL);
    for (unsigned i = 0; i < tests->len; i++)
        g_string_append_printf(filter, "%s%s", i ? ":" : "", (const char *)tests->pdata[i]);
    test_command_set(command, "GTEST_FILTER", filter->str, NULL);
    return true;
}

const Runner runner_googletest = { "GoogleTest", RANK_FRAMEWORK, "C++", read_googletest,
                                   select_googletest };
