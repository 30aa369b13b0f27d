/*
 * The console of Catch2, versions 2 and 3. It has a block for each section that has something to
 * say, and only counts the tests that pass.
 */
#include "base/pattern.h"
#include "runners/cxx.h"
#include "runners/rows.h"

#define WIDTH 79

static void append_escaped(GString *spec, Slice name)
{
    for (size_t i = 0; i < name.len; i++) {
        if (strchr("\\,[]\"", name.data[i]) || (!spec->len && strchr("-~*", name.data[i])))
            g_string_append_c(spec, '\\');
        g_string_append_c(spec, name.data[i]);
    }
}

/*
 * Joins the lines of a long name, which hang from its first colon; the sections follow them. Where
 * a line broke at punctuation a space may or may not be lost, so @spec then takes any ending.
 */
static void unwrap_name(Slice heading, GString *name, GString *spec)
{
    Slice line = slice_cut(&heading, '\n');
    const char *colon = memmem(line.data, line.len, ": ", 2);
    size_t indent = colon ? (size_t)(colon - line.data) + 2 : 0;
    bool is_exact = true;
    slice_append(name, line);
    while (heading.len) {
        Slice next = slice_cut(&heading, '\n'), words = slice_trim_start(next);
        if (!words.len || next.len - words.len != indent ||
            (indent && line.len + 1 + strcspn(words.data, " \n") <= WIDTH))
            break;
        bool ends_in_word = name->len && g_ascii_isalnum(name->str[name->len - 1]);
        if (is_exact && (!ends_in_word || !g_ascii_isalnum(words.data[0]))) {
            append_escaped(spec, slice_head(slice_of_string(name),
                                            name->len - (g_str_has_suffix(name->str, "-") != 0)));
            g_string_append_c(spec, '*');
            is_exact = false;
        }
        slice_append(g_string_append_c(name, ' '), words);
        line = next;
    }
    if (is_exact)
        append_escaped(spec, slice_of_string(name));
}

/* The console does not say which failures were expected, but the tags in the source do. */
static bool may_fail(const Failure *failure, const RunOutput *output)
{
    const char *folder = output->folder ? output->folder : output->root;
    g_autofree char *path = folder ? g_canonicalize_filename(failure->path, folder) : NULL;
    g_autofree char *source = NULL, *quoted = g_strdup_printf("\"%s\"", failure->name);
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &source, NULL, NULL) || !strstr(source, quoted))
        return false;
    g_autoptr(Pattern) tags = pattern_builtin("^\\s*,\\s*\"[^\"]*\\[!(?:may|should)fail\\]");
    return pattern_find(tags, slice_of(strstr(source, quoted) + strlen(quoted)), 0);
}

static void take_summary(Failures *found, Slice summary, const RunOutput *output)
{
    unsigned failed = cxx_count(summary, "failed");
    unsigned expected = cxx_count(summary, "failed as expected");
    for (unsigned i = found->all->len; expected && i-- > 0;) {
        const Failure *failure = failures_at(found, i);
        g_autofree char *name = g_strdup(failure->name);
        if (!failed || (failure->path && may_fail(failure, output)))
            failures_skip(found, slice_of(name));
    }
    found->passed = cxx_count(summary, "passed");
    found->skipped = cxx_count(summary, "skipped") + expected;

    /* A test that should have failed and did not is only counted. */
    found->is_cut_short |= found->all->len < failed;
}

static void add_block(Failures *found, Slice heading, Slice text, Pattern *complaint)
{
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) spec = g_string_new(NULL);
    unwrap_name(heading, name, spec);
    if (!pattern_find(complaint, text, 0))
        return;

    bool is_fatal = memmem(text.data, text.len, "due to a fatal error condition",
                           strlen("due to a fatal error condition"));
    found->is_cut_short |= is_fatal;
    if (failures_find(found, name->str))
        return;

    Failure *failure = failures_add(found, slice_of_string(name), text);
    failure->id = g_strdup(spec->str);
    cxx_describe(failure, pattern_group(complaint, 3), pattern_group(complaint, 1),
                 pattern_group(complaint, 2));
    const char *message = failure->message ? failure->message : "";
    if (!strstr(message, "due to a fatal error condition"))
        failure->kind =
            g_strdup(strstr(message, "unexpected exception") ? "exception" : "assertion");
}

static bool read_catch2(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin("(?m) is a Catch2? v\\d|^All tests passed \\(\\d+ "
                                              "assertion|^test cases: .*\\nassertions: ");
    if (!pattern_find(sign, output->text, 0))
        return false;

    g_autoptr(Pattern) part = pattern_builtin(
        "(?m)^-{79}\\n((?:(?!-{79}).*\\n){1,40})-{79}\\n(?:.*\\n){1,5}?\\.{79}\\n"
        "|^(?:={79}\\n)?(?:test cases: (.*)|All tests passed \\(.* in (\\d+) test cases?\\))\\n");
    g_autoptr(Pattern) complaint =
        pattern_builtin("(?m)^(.+?):(\\d+): FAILED:\\n((?:.+\\n){0,40})");
    g_autoptr(Failures) found = failures_new();
    Slice heading = { 0 };
    for (Slice rest = output->text;;) {
        bool has_more = pattern_find(part, rest, 0);
        Slice whole = has_more ? pattern_group(part, 0) : slice_skip(rest, rest.len);
        Slice text = slice_head(rest, (size_t)(whole.data - rest.data));
        if (heading.len)
            add_block(found, heading, text, complaint);
        if (!has_more)
            break;

        rest = slice_skip(rest, text.len + whole.len);
        heading = pattern_group(part, 1);
        if (pattern_group(part, 2).data)
            take_summary(found, pattern_group(part, 2), output);
        if (pattern_group(part, 3).data)
            found->passed = (unsigned)g_ascii_strtoull(pattern_group(part, 3).data, NULL, 10);
        if (!heading.len) {
            failures_absorb(failures, found, "");
            failures_free(found);
            found = failures_new();
        }
    }
    found->is_cut_short |= heading.len != 0;
    failures_absorb(failures, found, "");
    return true;
}

static bool select_catch2(const GPtrArray *tests, TestCommand *command)
{
    int program = cxx_find_program(command, "Catch");
    if (program < 0)
        return false;

    g_autoptr(Pattern) takes_value = pattern_builtin(
        "^(?:-[orxwdDfcvn]|--(?:out|reporter|abortx|warn|durations|min-duration|input-file|section|"
        "verbosity|name|order|rng-seed|use-colour|colour-mode|wait-for-keypress|shard-\\w+|"
        "benchmark-(?!no-).*))$");
    for (int i = program + 1; command->words[i];) {
        if (command->words[i][0] != '-')
            test_command_remove(command, i);
        else if (pattern_find(takes_value, slice_of(command->words[i++]), 0) && command->words[i])
            i++;
    }

    g_autoptr(GString) spec = g_string_new(NULL);
    for (unsigned i = 0; i < tests->len; i++)
        g_string_append_printf(spec, "%s%s", i ? "," : "", (const char *)tests->pdata[i]);
    test_command_insert(command, program + 1, spec->str);
    return true;
}

const Runner runner_catch2 = { "Catch2", RANK_FRAMEWORK, "C++", read_catch2, select_catch2 };
