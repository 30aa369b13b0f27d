/* meson logs each test as one line of JSON in meson-logs/testlog.json, and prints a line for each.
 */
#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "runners/harness.h"
#include "runners/rows.h"

#include <signal.h>

TestOutcome meson_outcome(Slice result)
{
    if (slice_is(result, "OK"))
        return TEST_PASSED;
    bool is_left_out = slice_is(result, "SKIP") || slice_is(result, "EXPECTEDFAIL") ||
                       slice_is(result, "IGNORED") || slice_is(result, "INTERRUPT");
    return is_left_out ? TEST_SKIPPED : TEST_FAILED;
}

json_t *meson_parse_test(Slice line)
{
    g_autoptr(json_t) test = json_read(line, JSON_ALLOW_NUL, NULL);
    json_object_del(test, "env");
    return *json_get_text(test, "result") ? g_steal_pointer(&test) : NULL;
}

/* A name is "NAME" or "PROJECT:SUITES / NAME"; in newer versions, "SUITES - PROJECT:NAME". */
static char *id_of(const char *name)
{
    g_autoptr(Pattern) parts =
        pattern_builtin("^(?:\\S+ / (.+)|(?:\\S+ - )?[^\\s:]+:(?!:)(\\S.*))");
    Slice bare = slice_of(name);
    if (pattern_find(parts, bare, 0))
        bare = pattern_group(parts, pattern_group(parts, 1).data ? 1 : 2);

    /* What precedes a colon would be taken for a project, and a dash for an option. */
    bool is_guarded = memchr(bare.data, ':', bare.len) || slice_starts(bare, "-");
    return g_strdup_printf("%s%.*s", is_guarded ? ":" : "", (int)bare.len, bare.data);
}

static Failure *add_test(Failures *failures, Slice name, Slice result, Slice output)
{
    failures->is_cut_short |= slice_is(result, "INTERRUPT");
    Failure *failure = harness_add(failures, name, meson_outcome(result), output);
    if (!failure)
        return NULL;
    failure->id = id_of(failure->name);
    if (slice_is(result, "TIMEOUT"))
        harness_explain(failure, "timeout", result);
    if (slice_is(result, "UNEXPECTEDPASS"))
        harness_explain(failure, "unexpected pass", result);
    return failure;
}

static char *command_of(const json_t *test)
{
    const json_t *words = json_object_get(test, "command");
    g_autoptr(GString) command = g_string_new(NULL);
    for (size_t i = 0; json_is_string(json_array_get(words, i)); i++)
        g_string_append_printf(command, "%s%s", i ? "\n" : "",
                               json_string_value(json_array_get(words, i)));
    return command->len ? g_strdup(command->str) : NULL;
}

static bool read_log(const RunOutput *output, const char *path, Failures *failures)
{
    g_autoptr(Input) input = run_output_open(output, path);
    g_autoptr(Reader) reader = input ? reader_new(input, LIMIT_WHOLE_FILE_BYTES, NULL) : NULL;
    bool has_tests = false;
    for (Line line; reader && reader_next(reader, &line);) {
        g_autoptr(json_t) test = meson_parse_test(line.text);
        if (!test)
            continue;
        json_int_t status = json_get_integer(test, "returncode");
        g_autofree char *text =
            g_strconcat(json_get_text(test, "stdout"), json_get_text(test, "stderr"),
                        status < 0 && status > -NSIG ? g_strsignal((int)-status) : "", NULL);
        Failure *failure = add_test(failures, slice_of(json_get_text(test, "name")),
                                    slice_of(json_get_text(test, "result")), slice_of(text));
        if (failure) {
            failure->hidden_log = g_strdup(path);
            failure->command = command_of(test);
        }
        has_tests = true;
    }
    return has_tests;
}

/* What --print-errorlogs puts between two rules, after the test's command. */
static Slice printed_log(Slice rest)
{
    if (slice_starts(rest, ">>> "))
        slice_cut(&rest, '\n');
    while (slice_starts(rest, "\n"))
        slice_cut(&rest, '\n');
    if (!slice_starts(slice_cut(&rest, '\n'), "―"))
        return (Slice){ 0 };
    const char *end = memmem(rest.data, rest.len, "\n――", strlen("\n――"));
    return slice_head(rest, end ? (size_t)(end + 1 - rest.data) : rest.len);
}

static bool read_console(Slice rest, Failures *failures)
{
    g_autoptr(Pattern) result = pattern_builtin(
        "^ *\\d+/\\d+ (.+?) +(OK|FAIL|SKIP|ERROR|TIMEOUT|INTERRUPT|IGNORED|EXPECTEDFAIL|"
        "UNEXPECTEDPASS) +\\d+\\.\\d+ ?s *(.*SIG.*)?");
    bool has_tests = false;
    while (rest.len) {
        if (!pattern_find(result, slice_cut(&rest, '\n'), 0))
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        slice_append(text, printed_log(rest));
        slice_append(text, pattern_group(result, 3));
        add_test(failures, pattern_group(result, 1), pattern_group(result, 2),
                 slice_of_string(text));
        has_tests = true;
    }
    return has_tests;
}

static bool read_meson(RunOutput *output, Failures *failures)
{
    bool has_tests = false;
    g_autoptr(GPtrArray) written = run_output_written(output, ".json");
    for (unsigned i = 0; i < written->len; i++)
        if (strstr(written->pdata[i], "/meson-logs/"))
            has_tests |= read_log(output, written->pdata[i], failures);

    /* The build may lie outside the project. */
    g_autoptr(Pattern) named = pattern_builtin("(?m)^Full log written to (.*)\\.txt$");
    if (!has_tests && pattern_find(named, output->text, 0)) {
        g_autofree char *stem = slice_dup(pattern_capture(named));
        g_autofree char *path = g_strconcat(stem, ".json", NULL);
        has_tests = read_log(output, path, failures);
    }
    return has_tests || read_console(output->text, failures);
}

/* "ninja test" cannot select, but does no more than "meson test". */
static bool replace_ninja(TestCommand *command)
{
    char **words = command->words;
    unsigned count = g_strv_length(words);
    if (test_command_find(command, "ninja") != 0 || !g_str_equal(words[count - 1], "test") ||
        (count != 2 && (count != 4 || !g_str_equal(words[1], "-C"))))
        return false;
    test_command_remove(command, (int)count - 1);
    test_command_remove(command, 0);
    test_command_insert(command, 0, "meson");
    test_command_insert(command, 1, "test");
    return true;
}

static bool select_meson(const GPtrArray *tests, TestCommand *command)
{
    /* Some versions take a name as a pattern and others do not, so these cannot be escaped. */
    for (unsigned i = 0; i < tests->len; i++)
        if (strpbrk(tests->pdata[i], "[*?"))
            return false;

    replace_ninja(command);
    int meson = test_command_find(command, "meson");
    if (meson < 0 || g_strcmp0(command->words[meson + 1], "test") != 0)
        return false;

    g_autoptr(Pattern) takes_value = pattern_builtin(
        "^(?:-[Ctj]|--(?:maxfail|repeat|gdb-path|wrap(?:per)?|(?:no-)?suite|logbase|num-processes|"
        "timeout-multiplier|setup|test-args|max-lines|slice|exclude))$");
    for (int i = meson + 2; command->words[i];) {
        if (command->words[i][0] != '-')
            test_command_remove(command, i);
        else if (pattern_find(takes_value, slice_of(command->words[i++]), 0) && command->words[i])
            i++;
    }
    for (unsigned i = 0; i < tests->len; i++)
        test_command_insert(command, -1, tests->pdata[i]);
    return true;
}

const Runner runner_meson = { "meson", RANK_HARNESS, .read = read_meson, .select = select_meson };
