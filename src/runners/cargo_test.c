/*
 * cargo test, and any program of Rust's test harness. A documentation test is named without its
 * line, which moves from one commit to the next.
 */
#include "base/pattern.h"
#include "runners/results.h"
#include "runners/rows.h"
#include "runners/rust_failure.h"

/* The id of a program that died in a test that it did not name. */
#define NO_TEST " "

/* In an id, what follows this is the option that builds only the test's program. */
#define BEFORE_TARGET "\t"

typedef struct {
    Pattern *verdict, *heading, *doc_line, *death;
} Patterns;

static char *stable_name(Slice name, const Patterns *patterns)
{
    g_autoptr(GString) stable = g_string_new(NULL);
    pattern_replace(patterns->doc_line, name, "", stable);
    return g_strdup(stable->str);
}

static void add(Failures *failures, Slice printed, Slice output, const Patterns *patterns)
{
    g_autofree char *name = stable_name(printed, patterns);
    bool had_passed = failures_outcome(failures, name) == TEST_PASSED;
    results_add_distinct(failures, name, output)->id = g_strdup(name);
    failures->passed += had_passed;
}

/* Each test's output: under its heading or, with --nocapture, from its thread's panic. */
static GHashTable *outputs_in(Slice text, const Patterns *patterns)
{
    GHashTable *outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Slice *open = NULL;
    bool is_captured = false;
    while (text.len) {
        Slice line = slice_cut(&text, '\n');
        bool is_heading = slice_starts(line, "---- ");
        if ((is_heading || !is_captured) && pattern_find(patterns->heading, line, 0)) {
            is_captured = is_heading;
            open = g_memdup2(&(Slice){ is_heading ? text.data : line.data, 0 }, sizeof *open);
            g_hash_table_insert(outputs, slice_dup(pattern_capture(patterns->heading)), open);
        } else if (slice_is(line, "failures:") || slice_is(line, "successes:")) {
            open = NULL;
        }
        if (open)
            open->len = (size_t)(text.data - open->data);
    }
    return outputs;
}

/* The list at the end is whole even where the tests' own output has broken their verdicts. */
static Slice last_list(Slice text)
{
    const char *list = g_strrstr_len(text.data, (gssize)text.len, "\nfailures:\n");
    return slice_skip(text, list ? (size_t)(list - text.data) + strlen("\nfailures:\n") : text.len);
}

static void add_death(Failures *failures, Slice text, Slice running, const Patterns *patterns)
{
    failures->is_cut_short = true;
    if (!running.len && pattern_find(patterns->heading, text, 0))
        running = pattern_capture(patterns->heading);
    if (running.len)
        add(failures, running, text, patterns);
    else if (pattern_find(patterns->death, text, 0)) {
        g_autofree char *program = slice_dup(pattern_capture(patterns->death));
        results_add_distinct(failures, program, text)->id = g_strdup(NO_TEST);
    }
}

/* @text follows "running N tests", up to the @summary if the program came to print one. */
static void read_program(Failures *failures, Slice text, Slice summary, const Patterns *patterns)
{
    unsigned passed = failures->passed, skipped = failures->skipped;
    Slice running = { 0 };
    for (Slice rest = text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (!summary.len && (slice_is(line, "ok") || slice_is(line, "FAILED")))
            running.len = 0;
        if (!pattern_find(patterns->verdict, line, 0))
            continue;
        Slice printed = pattern_group(patterns->verdict, 1);
        Slice verdict = pattern_group(patterns->verdict, 2);
        g_autofree char *name = stable_name(printed, patterns);
        running = verdict.len ? (Slice){ 0 } : printed;
        if (slice_is(verdict, "ok") || slice_is(verdict, "ignored"))
            results_note(failures, name, slice_is(verdict, "ok") ? TEST_PASSED : TEST_SKIPPED);
        else if (verdict.len && !summary.len)
            add(failures, printed, (Slice){ 0 }, patterns);
    }
    if (!summary.len) {
        add_death(failures, text, running, patterns);
        return;
    }

    g_autoptr(GHashTable) outputs = outputs_in(text, patterns);
    for (Slice rest = last_list(text); slice_starts(rest, "    ");) {
        g_autofree char *name = slice_dup(slice_trim(slice_cut(&rest, '\n')));
        const Slice *output = g_hash_table_lookup(outputs, name);
        add(failures, slice_of(name), output ? *output : (Slice){ 0 }, patterns);
    }
    failures->passed = passed + results_count(summary, "passed");
    failures->skipped = skipped + results_count(summary, "ignored");
}

static void note_target(Failures *failures, Slice text)
{
    g_autoptr(Pattern) advice = pattern_builtin(
        "(?m)^error: test failed, to rerun pass `(?:-p \\S+ )?(--lib|--test [^`]+)`");
    if (!pattern_find(advice, text, 0))
        return;
    g_autofree char *target = slice_dup(pattern_capture(advice));
    for (unsigned i = 0; i < failures->all->len; i++) {
        Failure *failure = failures_at(failures, i);
        if (g_str_equal(failure->id, NO_TEST))
            continue;
        g_autofree char *name = failure->id;
        failure->id = g_strconcat(name, BEFORE_TARGET, target, NULL);
    }
}

static bool read_cargo(RunOutput *output, Failures *failures)
{
    /* The first choice passes over nextest, which quotes the harness. */
    g_autoptr(Pattern) start = pattern_builtin(
        "(?m)^ +Starting \\d+ tests? across (?s:.*?)(?:^ +Summary \\[|\\z)(*SKIP)(*F)|"
        "^running \\d+ tests?\\n");
    g_autoptr(Pattern) end = pattern_builtin(
        "(?m)^(?:(test result: .*)|running \\d+ tests?$| +Running .*\\)$| +Doc-tests )");
    g_autoptr(Pattern) verdict =
        pattern_builtin("^(?|test (.+?)(?: - should panic)? \\.\\.\\.(?: (ok|FAILED|ignored)\\b)?|"
                        "(\\S+) --- (FAILED)$)");
    g_autoptr(Pattern) heading = pattern_builtin(
        "(?|^---- (.+) stdout ----$|thread '(?!main'|<unnamed>)(\\S+)' (?:\\(\\d+\\) )?"
        "(?:panicked|has overflowed))");
    g_autoptr(Pattern) doc_line = pattern_builtin("(?: -)? \\(line \\d+\\).*");
    g_autoptr(Pattern) death =
        pattern_builtin("process didn't exit successfully: `[^`]*?([^`/ ]+)-[0-9a-f]{16}\\b");
    Patterns patterns = { verdict, heading, doc_line, death };

    bool has_run = false;
    for (Slice rest = output->text; pattern_find(start, rest, 0); has_run = true) {
        Slice line = pattern_group(start, 0);
        rest = slice_skip(rest, (size_t)(line.data - rest.data) + line.len);
        bool has_end = pattern_find(end, rest, 0);
        size_t length = has_end ? (size_t)(pattern_group(end, 0).data - rest.data) : rest.len;
        read_program(failures, slice_head(rest, length),
                     has_end ? pattern_group(end, 1) : (Slice){ 0 }, &patterns);
        rest = slice_skip(rest, length);
    }
    if (!has_run)
        return false;

    /* Without --no-fail-fast, which ends with a count, the first program that fails is the last. */
    g_autoptr(Pattern) went_on = pattern_builtin("(?m)^error: \\d+ targets? failed");
    if (failures->all->len && !pattern_find(went_on, output->text, 0)) {
        failures->is_cut_short = true;
        note_target(failures, output->text);
    }
    rust_failures_describe(failures);
    return true;
}

/* Removes the names, which are the words that are neither options nor their values. */
static void remove_names(TestCommand *command, int from)
{
    static const char *const with_values[] = { "-p",
                                               "--package",
                                               "--exclude",
                                               "--bin",
                                               "--example",
                                               "--test",
                                               "--bench",
                                               "-F",
                                               "--features",
                                               "-j",
                                               "--jobs",
                                               "--profile",
                                               "--target",
                                               "--target-dir",
                                               "--manifest-path",
                                               "--color",
                                               "--config",
                                               "--message-format",
                                               "-Z",
                                               "--test-threads",
                                               "--skip",
                                               "--format",
                                               "--logfile",
                                               "--shuffle-seed",
                                               NULL };
    for (int at = from + 1; command->words[at];) {
        const char *word = command->words[at];
        if (*word != '-' || g_str_equal(word, "--exact"))
            test_command_remove(command, at);
        else
            at += g_strv_contains(with_values, word) && command->words[at + 1] ? 2 : 1;
    }
}

/* Each program of tests is compiled and linked by itself, which is most of a run's time. */
static void narrow_targets(TestCommand *command, int at, const GPtrArray *tests)
{
    g_autoptr(Pattern) choice =
        pattern_builtin("^--(?:lib|doc|all-targets|bench(?:es)?|(?:bin|example|test)s?)(?:=|$)");
    const char *target = strstr(tests->pdata[0], BEFORE_TARGET);
    for (unsigned i = 0; i < tests->len; i++)
        if (!target || !g_str_has_suffix(tests->pdata[i], target))
            return;
    for (char **word = command->words + at; *word; word++)
        if (pattern_find(choice, slice_of(*word), 0))
            return;

    g_auto(GStrv) words = g_strsplit(target + strlen(BEFORE_TARGET), " ", 2);
    for (int i = 0; words[i]; i++)
        test_command_insert(command, at + 1 + i, words[i]);
}

static bool select_cargo(const GPtrArray *tests, TestCommand *command)
{
    int at = test_command_find(command, "cargo");
    while (at >= 0 && command->words[at] && !g_str_equal(command->words[at], "test") &&
           !g_str_equal(command->words[at], "t"))
        at++;
    unsigned documented = 0;
    for (unsigned i = 0; i < tests->len; i++) {
        if (g_str_equal(tests->pdata[i], NO_TEST))
            return false;
        documented += strchr(tests->pdata[i], '.') != NULL;
    }
    if (at < 0 || !command->words[at] || (documented && documented < tests->len))
        return false;

    remove_names(command, at);
    narrow_targets(command, at, tests);
    if (documented && test_command_find(command, "--doc") < 0)
        test_command_insert(command, at + 1, "--doc");
    if (test_command_find(command, "--") < 0)
        test_command_insert(command, -1, "--");
    if (!documented)
        test_command_insert(command, -1, "--exact");

    /* rustdoc splits its arguments at spaces, so only the last word of a name can be given. */
    for (unsigned i = 0; i < tests->len; i++) {
        g_autofree char *name = g_strndup(tests->pdata[i], strcspn(tests->pdata[i], BEFORE_TARGET));
        const char *space = documented ? strrchr(name, ' ') : NULL;
        test_command_insert(command, -1, space ? space + 1 : name);
    }
    return true;
}

const Runner runner_cargo_test = { "cargo test", RANK_FRAMEWORK, "Rust", read_cargo, select_cargo };
