/*
 * CTest says on the console how each test ended, and keeps what they printed in
 * Testing/Temporary/LastTest.log.
 */
#include "base/pattern.h"
#include "base/text.h"
#include "runners/filter.h"
#include "runners/harness.h"
#include "runners/rows.h"

#define LAST_LOG "/Testing/Temporary/LastTest"

/* Cuts what precedes @ending off *@rest, and the ending with it. */
static Slice cut_at(Slice *rest, const char *ending)
{
    const char *found = memmem(rest->data, rest->len, ending, strlen(ending));
    Slice head = slice_head(*rest, found ? (size_t)(found - rest->data) : rest->len);
    *rest = slice_skip(*rest, head.len + strlen(ending));
    return head;
}

GArray *ctest_parse_log(Slice log)
{
    GArray *attempts = g_array_new(false, false, sizeof(CtestAttempt));
    g_autoptr(Pattern) head = pattern_builtin("(?m)^(\\d+)/\\d+ Test: (.*)\\nCommand: ");
    while (pattern_find(head, log, 0)) {
        Slice whole = pattern_group(head, 0);
        CtestAttempt attempt = { pattern_group(head, 2), pattern_group(head, 1), TEST_PASSED };
        log = slice_skip(log, (size_t)(whole.data - log.data) + whole.len);
        attempt.command = cut_at(&log, "\nDirectory: ");
        attempt.folder = cut_at(&log, "\n");
        cut_at(&log, "--\n");
        attempt.output = cut_at(&log, "<end of output>\nTest time = ");
        cut_at(&log, "--\n");

        Slice ending = cut_at(&log, "\" end time: "), result = slice_cut(&ending, '\n');
        if (slice_starts(result, "Test Fail"))
            attempt.outcome = TEST_FAILED;
        if (!slice_starts(ending, "\""))
            attempt.verdict = slice_cut(&ending, '\n');
        if (slice_starts(attempt.verdict, "Skip ") || slice_is(attempt.command, "\"\""))
            attempt.outcome = TEST_SKIPPED;
        g_array_append_val(attempts, attempt);
    }
    return attempts;
}

static TestOutcome outcome_of(Slice verdict)
{
    if (slice_starts(verdict, "Passed"))
        return TEST_PASSED;
    bool is_left_out = slice_starts(verdict, "Skipped") || slice_is(verdict, "Disabled") ||
                       slice_starts(verdict, "Not Run (Disabled)");
    return is_left_out ? TEST_SKIPPED : TEST_FAILED;
}

/* The lists at the end repeat the tests that did not pass; their entries have no output. */
GArray *ctest_parse_console(Slice text)
{
    GArray *attempts = g_array_new(false, false, sizeof(CtestAttempt));
    g_autoptr(Pattern) result = pattern_builtin(
        "^ *(?:\\d+/\\d+ +)?(?:Test|MemCheck) +#(\\d+): (.+?) ?\\.*+(?:   |\\*\\*\\*|(?<=\\.\\.))"
        "((?:Passed|Failed|Skipped|Timeout|Not Run|(?:\\w[\\w ]*\\*\\*\\*)?Exception).*?)"
        "(?: +[\\d.]+ sec)?$");
    g_autoptr(Pattern) entry = pattern_builtin("^\\s+(\\d+) - (.+) \\(([^()]+)\\)(?: .*)?$");
    g_autoptr(Pattern) own = pattern_builtin("^ +Start +\\d+: |^\\d+% tests passed|^test \\d+$");
    Slice folder = { 0 };
    bool is_in_list = false, is_in_output = false;
    while (text.len) {
        Slice line = slice_cut(&text, '\n');
        if (slice_starts(line, "Test project "))
            folder = slice_skip(line, strlen("Test project "));

        is_in_list = is_in_list && pattern_find(entry, line, 0);
        Pattern *found = is_in_list ? entry : result;
        if (is_in_list || pattern_find(result, line, 0)) {
            Slice verdict = pattern_group(found, 3);
            CtestAttempt attempt = { pattern_group(found, 2), pattern_group(found, 1),
                                     outcome_of(verdict), verdict, .folder = folder };
            is_in_output = !is_in_list;
            if (is_in_output && slice_starts(text, "]  "))
                slice_cut(&text, '\n'); /* the end of a list of regular expressions */
            attempt.output.data = is_in_output ? text.data : NULL;
            g_array_append_val(attempts, attempt);
        } else if (slice_is(line, "The following tests FAILED:") ||
                   slice_is(line, "The following tests did not run:")) {
            is_in_list = true;
        } else if (pattern_find(own, line, 0)) {
            is_in_output = false;
        } else if (is_in_output) {
            g_array_index(attempts, CtestAttempt, attempts->len - 1).output.len += line.len + 1;
        }
    }
    return attempts;
}

/* The last attempt at each test decides, whichever way --repeat was asked for. */
typedef struct {
    CtestAttempt last;
    const char *log; /* the file from which its output is */
    GString *verbose;
    Slice command;
} Known;

typedef struct {
    GPtrArray *tests;
    GHashTable *by_key;
} Tests;

static void known_free(void *data)
{
    g_string_free(((Known *)data)->verbose, true);
    g_free(data);
}

static char *key_of(Slice project, Slice number)
{
    return g_strdup_printf("%.*s %.*s", (int)number.len, number.data, (int)project.len,
                           project.len ? project.data : "");
}

static Known *known_at(Tests *tests, Slice project, Slice number)
{
    g_autofree char *key = key_of(project, number);
    Known *known = g_hash_table_lookup(tests->by_key, key);
    if (!known) {
        known = g_new0(Known, 1);
        known->verbose = g_string_new(NULL);
        g_ptr_array_add(tests->tests, known);
        g_hash_table_insert(tests->by_key, g_steal_pointer(&key), known);
    }
    return known;
}

/* With -V, each line that a test prints follows its number. */
static void take_verbose(Tests *tests, Slice text)
{
    g_autoptr(Pattern) numbered = pattern_builtin(
        "^(\\d+): (?!Working Directory: |Test timeout computed|Environment var| \\w+=)(.*)");
    Slice project = { 0 };
    while (text.len) {
        Slice line = slice_cut(&text, '\n');
        if (slice_starts(line, "Test project "))
            project = slice_skip(line, strlen("Test project "));
        if (!pattern_find(numbered, line, 0))
            continue;
        g_autofree char *key = key_of(project, pattern_group(numbered, 1));
        Known *known = g_hash_table_lookup(tests->by_key, key);
        Slice said = pattern_group(numbered, 2);
        if (known && slice_starts(said, "Test command: "))
            g_string_truncate(known->verbose, 0);
        else if (known)
            g_string_append_printf(known->verbose, "%.*s\n", (int)said.len, said.data);
    }
}

static void take_console(Tests *tests, Slice text)
{
    g_autoptr(GArray) attempts = ctest_parse_console(text);
    for (unsigned i = 0; i < attempts->len; i++) {
        const CtestAttempt *attempt = &g_array_index(attempts, CtestAttempt, i);
        Known *known = known_at(tests, attempt->folder, attempt->number);
        if (attempt->output.data || known->last.outcome != attempt->outcome ||
            !known->last.name.len)
            known->last = *attempt;
    }
    if (attempts->len)
        take_verbose(tests, text);
}

static void take_log(Tests *tests, const char *path, Slice text)
{
    Slice project = { path, (size_t)(g_strrstr(path, LAST_LOG) - path) };
    g_autoptr(GArray) attempts = ctest_parse_log(text);
    for (unsigned i = 0; i < attempts->len; i++) {
        const CtestAttempt *attempt = &g_array_index(attempts, CtestAttempt, i);
        Known *known = known_at(tests, project, attempt->number);

        /* Only an attempt from a log has a command. */
        if (!known->last.name.len || known->last.command.len)
            known->last = *attempt;
        if (!slice_trim(known->last.output).len || known->log || known->last.command.len)
            known->log = known->verbose->len ? NULL : path;
        known->last.output = attempt->output;
        known->command = attempt->command;
    }
}

static void add_test(Failures *failures, const Known *known)
{
    const CtestAttempt *last = &known->last;
    g_autoptr(GString) text = g_string_new(NULL);
    slice_append(text, known->verbose->len ? slice_of_string(known->verbose) : last->output);

    /* Nothing else tells of a signal, or of a regular expression that decided. */
    Slice verdict = last->verdict;
    bool is_late = slice_is(verdict, "Timeout"), is_unrun = slice_is(verdict, "Not Run");
    if (slice_starts(verdict, "Failed"))
        verdict = slice_trim(slice_skip(verdict, strlen("Failed")));
    if (verdict.len && !is_late && !is_unrun)
        g_string_append_printf(text, "%.*s\n", (int)verdict.len, verdict.data);

    Failure *failure = harness_add(failures, last->name, last->outcome, slice_of_string(text));
    if (!failure)
        return;
    failure->hidden_log = g_strdup(known->log);
    if (known->command.len > 2) {
        g_autofree char *inner = g_strndup(known->command.data + 1, known->command.len - 2);
        g_auto(GStrv) words = g_strsplit(inner, "\" \"", -1);
        failure->command = g_strjoinv("\n", words);
    }
    if (is_late)
        harness_explain(failure, "timeout", verdict);
    if (is_unrun)
        harness_explain(failure, "not run",
                        slice_of("Not Run: its program is missing, or its fixture failed"));
}

static void string_free(void *text)
{
    g_string_free(text, true);
}

static bool read_ctest(RunOutput *output, Failures *failures)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(known_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Tests tests = { all, by_key };
    take_console(&tests, output->text);

    /* The build may lie outside the project. */
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) written = run_output_written(output, ".log");
    for (unsigned i = 0; i < written->len; i++)
        if (g_str_has_suffix(written->pdata[i], LAST_LOG ".log") ||
            strstr(written->pdata[i], LAST_LOG "_"))
            g_hash_table_add(paths, g_strdup(written->pdata[i]));
    for (unsigned i = 0; i < all->len; i++) {
        g_autofree char *project = slice_dup(((const Known *)all->pdata[i])->last.folder);
        g_hash_table_add(paths, g_strconcat(project, LAST_LOG ".log", NULL));
    }

    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(string_free);
    g_autoptr(GList) in_order = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);
    for (const GList *path = in_order; path; path = path->next) {
        GString *log = run_output_read_file(output, path->data);
        if (log) {
            g_ptr_array_add(logs, log);
            take_log(&tests, path->data, slice_of_string(log));
        }
    }
    for (unsigned i = 0; i < all->len; i++)
        add_test(failures, all->pdata[i]);

    /* --stop-on-failure and --stop-time still print a summary. */
    g_autoptr(Pattern) count = pattern_builtin("(?m)^ *\\d+/(\\d+) Test +#");
    failures->is_cut_short = pattern_find(count, output->text, 0) &&
                             g_ascii_strtoull(pattern_capture(count).data, NULL, 10) > all->len;
    return all->len;
}

static char *pattern_for(const GPtrArray *tests)
{
    GString *pattern = g_string_new("^(");
    for (unsigned i = 0; i < tests->len; i++) {
        filter_append_literal(pattern, slice_of(tests->pdata[i]));
        g_string_append(pattern, i + 1 < tests->len ? "|" : ")$");
    }
    return g_string_free(pattern, false);
}

static void drop_selection(TestCommand *command, int ctest)
{
    static const char *const options[] = { "-R",
                                           "--tests-regex",
                                           "-L",
                                           "--label-regex",
                                           "-I",
                                           "--tests-information",
                                           "--tests-from-file",
                                           NULL };
    filter_remove_options(command, ctest, options);
    for (int i = (int)g_strv_length(command->words) - 1; i > ctest; i--)
        if (g_str_equal(command->words[i], "--rerun-failed"))
            test_command_remove(command, i);
}

/* Whether it is "make test" or "cmake --build" with CMake's own Makefile, which passes $(ARGS) on.
 */
static bool takes_args(const TestCommand *command)
{
    const char *const *words = (const char *const *)command->words;
    if (!command->folder || !g_strv_contains(words, "test") ||
        (test_command_find(command, "make") < 0 && test_command_find(command, "cmake") < 0))
        return false;

    const char *build = ".";
    for (; *words; words++)
        if (words[1] && (g_str_equal(*words, "-C") || g_str_equal(*words, "--build")))
            build = words[1];
    g_autofree char *folder = g_canonicalize_filename(build, command->folder);
    g_autofree char *path = g_build_filename(folder, "Makefile", NULL), *makefile = NULL;
    return g_file_get_contents(path, &makefile, NULL, NULL) &&
           g_str_has_prefix(makefile, "# CMAKE generated file");
}

/* CMake's regular expressions are compiled to at most 64 KB. */
#define LONGEST_PATTERN 30000

static bool select_ctest(const GPtrArray *tests, TestCommand *command)
{
    g_autofree char *pattern = pattern_for(tests);
    int ctest = test_command_find(command, "ctest");
    if (strlen(pattern) > LONGEST_PATTERN || (ctest < 0 && !takes_args(command)))
        return false;
    if (ctest >= 0) {
        drop_selection(command, ctest);
        test_command_insert(command, ctest + 1, "-R");
        test_command_insert(command, ctest + 2, pattern);
        return true;
    }

    /* Of two -R, the last counts. */
    g_autofree char *quoted = text_shell_word(pattern);
    g_autoptr(GString) args = g_string_new("-R ");
    g_string_replace(g_string_append(args, quoted), "$", "$$", 0);
    for (char **word = command->words; *word; word++) {
        if (g_str_has_prefix(*word, "ARGS=")) {
            g_autofree char *old = *word;
            *word = g_strconcat(old, " ", args->str, NULL);
            return true;
        }
    }
    test_command_set(command, "ARGS", args->str, " ");
    return true;
}

const Runner runner_ctest = { "CTest", RANK_HARNESS, .read = read_ctest, .select = select_ctest };
