/* Python's unittest, and runners that print as it does, such as Django's. */
#include "base/pattern.h"
#include "runners/rows.h"
#include "runners/traceback.h"

#include <signal.h>

#define THICK_RULE "======================================================================"
#define THIN_RULE "----------------------------------------------------------------------"
#define UNLOADED "unittest.loader._FailedTest"

/* An id that ends so stands for all the tests of a class or a module. */
#define ALL_WITHIN ".*"

typedef struct {
    Failures *failures;
    TracebackReader *tracebacks;
    char *running;    /* the test that verbose progress has named, with no outcome yet */
    Slice its_output; /* from there on */
    unsigned failed_here, passed, skipped; /* the first is of the present run's tests */
} Reading;

static bool is_fixture(Slice method)
{
    return slice_is(method, "setUpClass") || slice_is(method, "tearDownClass") ||
           slice_is(method, "setUpModule") || slice_is(method, "tearDownModule");
}

/* A test is "method (module.Class)" and, from Python 3.11 on, "method (module.Class.method)". */
static char *name_of(Slice method, Slice owner)
{
    g_autofree char *last = slice_dup(method), *first = slice_dup(owner);
    g_autofree char *ending = g_strconcat(".", last, NULL);
    if (slice_starts(owner, UNLOADED))
        return g_steal_pointer(&last);
    if (is_fixture(method))
        return g_strdup_printf("%s (%s)", last, first);
    return g_strconcat(first, g_str_has_suffix(first, ending) ? NULL : ending, NULL);
}

/* @rest follows the heading, and is left at the rule that ends the report. */
static void read_report(Reading *reading, const Pattern *heading, Slice *rest)
{
    Slice method = pattern_group(heading, 2), owner = pattern_group(heading, 3), text = *rest;
    bool is_unexpected = slice_starts(pattern_group(heading, 1), "UNEXPECTED");
    while (rest->len && !slice_starts(*rest, THICK_RULE "\n") &&
           !slice_starts(*rest, THIN_RULE "\nRan ") && !slice_starts(*rest, "UNEXPECTED SUCCESS: "))
        slice_cut(rest, '\n');
    text.len -= rest->len;
    if (slice_starts(text, THIN_RULE))
        slice_cut(&text, '\n');

    /* Each subtest that failed has a report. */
    g_autofree char *name = name_of(method, owner);
    if (failures_find(reading->failures, name))
        return;
    Failure *failure = failures_add(reading->failures, slice_of(name), text);
    if (is_unexpected)
        traceback_read_exception(reading->tracebacks, slice_of("Unexpected success"), failure);

    bool is_unloaded = slice_starts(owner, UNLOADED);
    traceback_read(reading->tracebacks, text, failure);
    reading->failed_here += !is_fixture(method);
    reading->failures->is_cut_short |=
        is_unloaded || (is_fixture(method) && slice_starts(method, "setUp"));
    if (is_unloaded || is_fixture(method)) {
        g_autofree char *holder = slice_dup(is_unloaded ? method : owner);
        failure->id = g_strconcat(holder, ALL_WITHIN, NULL);
    }
}

static void read_outcome(Reading *reading, Slice outcome)
{
    g_autofree char *name = g_steal_pointer(&reading->running);
    if (failures_find(reading->failures, name))
        return;
    if (slice_is(outcome, "ok")) {
        failures_pass(reading->failures, slice_of(name));
    } else if (slice_is(outcome, "skipped") || slice_is(outcome, "expected failure")) {
        failures_skip(reading->failures, slice_of(name));
    } else if (slice_is(outcome, "unexpected success")) {
        traceback_read_exception(reading->tracebacks, slice_of("Unexpected success"),
                                 failures_add(reading->failures, slice_of(name), (Slice){ 0 }));
        reading->failed_here++;
    }
}

static unsigned number_after(Slice line, const char *label)
{
    const char *at = memmem(line.data, line.len, label, strlen(label));
    return at ? (unsigned)g_ascii_strtoull(at + strlen(label), NULL, 10) : 0;
}

static void read_totals(Reading *reading, Slice ran, Slice rest)
{
    slice_cut(&rest, '\n');
    Slice verdict = slice_cut(&rest, '\n');
    unsigned count = number_after(ran, "Ran ");
    unsigned skipped =
        number_after(verdict, "skipped=") + number_after(verdict, "expected failures=");
    reading->passed += count - MIN(count, skipped + reading->failed_here);
    reading->skipped += skipped;
    reading->failed_here = 0;
    g_clear_pointer(&reading->running, g_free);
}

/* The process died in a test. */
static void add_last_test(Reading *reading, int status)
{
    reading->failures->is_cut_short = true;
    if (!status || status == 128 + SIGINT)
        return;

    Slice text = reading->its_output;
    Failure *failure = failures_add(reading->failures, slice_of(reading->running), text);
    const char *fatal = memmem(text.data, text.len, FATAL_ERROR, strlen(FATAL_ERROR));
    if (fatal)
        g_free(traceback_read_fatal(reading->tracebacks,
                                    slice_skip(text, (size_t)(fatal - text.data)), failure));
    if (!failure->message)
        failure->message = g_strdup("Python ended in this test");
    if (!failure->kind)
        failure->kind = g_strdup("crash");
}

static bool stops_at_first_failure(char *const *words)
{
    return words && (g_strv_contains((const char *const *)words, "-f") ||
                     g_strv_contains((const char *const *)words, "--failfast"));
}

static bool read_unittest(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin(
        "(?m)^Ran \\d+ tests? in [\\d.]+s$|^test\\w* \\(\\w+\\.[\\w.]+\\) \\.\\.\\.");
    if (!pattern_find(sign, output->text, 0))
        return false;

    g_autoptr(Pattern) heading =
        pattern_builtin("^(FAIL|ERROR|UNEXPECTED SUCCESS): (\\S+) \\(([^\\s()]+)\\)");
    g_autoptr(Pattern) start =
        pattern_builtin("^(\\S+) \\(([^\\s()]+\\.[^\\s()]+)\\)(?: \\.\\.\\.|$)");
    g_autoptr(Pattern) outcome = pattern_builtin(
        "(?:^|\\.\\.\\. )(?|(ok|FAIL|ERROR|expected failure|unexpected success)$|(skipped) ['\"])");
    g_autoptr(Pattern) totals = pattern_builtin("^Ran \\d+ tests? in [\\d.]+s$");
    g_autoptr(Pattern) of_pytest = pattern_builtin("^(?:(-+ Captured .* -+)|=+ .* =+)$");
    g_autoptr(TracebackReader) tracebacks = traceback_reader_new(output);
    Reading reading = { failures, tracebacks };
    bool has_run = false, has_totals = false, is_captured = false, is_after_rule = false;
    for (Slice rest = output->text; rest.len;) {
        Slice from_here = rest, line = slice_cut(&rest, '\n');

        /* What a test of pytest's printed is that test's own. */
        if (pattern_find(of_pytest, line, 0))
            is_captured = pattern_group(of_pytest, 1).len;
        if (is_captured)
            continue;

        if ((is_after_rule || slice_starts(line, "UNEXPECTED")) && pattern_find(heading, line, 0)) {
            read_report(&reading, heading, &rest);
        } else if (pattern_find(totals, line, 0)) {
            read_totals(&reading, line, rest);
            has_run = has_totals = true;
        } else if (pattern_find(start, line, 0)) {
            g_free(reading.running);
            reading.running = name_of(pattern_group(start, 1), pattern_group(start, 2));
            reading.its_output = from_here;
        }
        if (reading.running && pattern_find(outcome, line, 0)) {
            read_outcome(&reading, pattern_capture(outcome));
            has_run = true;
        }
        is_after_rule = slice_is(line, THICK_RULE);
    }

    /* After the totals, such a line is more likely to be another program's. */
    if (reading.running && !has_totals) {
        add_last_test(&reading, output->status);
        has_run = true;
    }
    g_free(reading.running);
    failures->passed = MAX(failures->passed, reading.passed);
    failures->skipped = MAX(failures->skipped, reading.skipped);
    failures->is_cut_short |= failures->all->len && stops_at_first_failure(output->words);
    return has_run;
}

/* The place of the word after which unittest's own arguments come, or -1. */
static int find_unittest(const GPtrArray *tests, const TestCommand *command)
{
    bool is_script = g_str_has_prefix(tests->pdata[0], "__main__.");
    for (int i = 0; command->words[i]; i++) {
        const char *word = command->words[i];
        bool is_module = i && g_str_equal(command->words[i - 1], "-m");
        if ((is_module && g_str_equal(word, "unittest")) || g_str_equal(word, "-munittest") ||
            (g_str_has_suffix(word, "manage.py") && !strchr(word, ' ')) ||
            (is_script && (is_module || g_str_has_suffix(word, ".py")) && !strchr(word, ' ')))
            return i;
    }
    return -1;
}

/* -k does not filter a method that the command names, so one that is not wanted has to go. */
static bool names_another_method(const char *word, const GPtrArray *tests, Pattern *method)
{
    for (unsigned i = 0; i < tests->len; i++)
        if (g_str_has_suffix(tests->pdata[i], word) ||
            g_str_has_suffix(tests->pdata[i], ALL_WITHIN))
            return false;
    return pattern_find(method, slice_of(word), 0);
}

/* -k matches a whole name only if its pattern has a star, which in "[.*]" matches nothing more. */
static char *pattern_for(const char *id)
{
    const char *dot = strrchr(id, '.');
    if (!dot || g_str_has_suffix(id, ALL_WITHIN))
        return g_strdup(id);
    return g_strdup_printf("%.*s[.*]%s", (int)(dot - id), id, dot + 1);
}

/* Names would have to be importable from the folder, and discovery may start elsewhere. */
static bool select_unittest(const GPtrArray *tests, TestCommand *command)
{
    int program = find_unittest(tests, command);
    if (program < 0)
        return false;

    g_autoptr(Pattern) method = pattern_builtin("^(?:\\w+\\.)*[A-Z]\\w*\\.test\\w*$");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; command->words[i]; i++) {
        const char *word = command->words[i];
        if (i > program && g_str_has_prefix(word, "-k"))
            i += !word[2] && command->words[i + 1];
        else if (i <= program || !names_another_method(word, tests, method))
            g_strv_builder_add(words, word);
    }
    for (unsigned i = 0; i < tests->len; i++) {
        g_autofree char *pattern = pattern_for(tests->pdata[i]);
        g_strv_builder_add_many(words, "-k", pattern, NULL);
    }
    g_strfreev(command->words);
    command->words = g_strv_builder_end(words);
    return true;
}

const Runner runner_unittest = { "unittest", RANK_FRAMEWORK, "Python", read_unittest,
                                 select_unittest };
