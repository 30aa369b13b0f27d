/*
 * prove, and the "make test" of Perl, print a line for each file and a summary of those that
 * failed. What a file wrote to its standard error comes just before its result.
 */
#include "base/pattern.h"
#include "runners/harness.h"
#include "runners/rows.h"
#include "runners/tap.h"

/* Notes the files that passed, and gives what each of the others printed, as a Slice by name. */
static GHashTable *read_files(Slice text, Failures *failures)
{
    GHashTable *outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Pattern) start = pattern_builtin("^(?:\\[[\\d:]+\\] )?(\\S+) \\.{2,}(?: +|$)(.*)");
    g_autoptr(Pattern) end = pattern_builtin(
        "^(?:(ok)(?: +\\d+ ms.*)?$|(skipped): |Failed \\d+/\\d+ subtests|All \\d+ subtests passed|"
        "No subtests run)");
    Slice name = { 0 }, since = text;
    for (Slice rest = text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (pattern_find(start, line, 0)) {
            name = pattern_group(start, 1);
            line = pattern_group(start, 2);
        }
        if (!name.len || !pattern_find(end, line, 0))
            continue;

        since.len -= rest.len;
        if (pattern_group(end, 1).data)
            failures_pass(failures, name);
        else if (pattern_group(end, 2).data)
            failures_skip(failures, name);
        else
            g_hash_table_insert(outputs, slice_dup(name), g_memdup2(&since, sizeof since));
        since = rest;
        name.len = 0;
    }
    return outputs;
}

static bool read_prove(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin("(?m)^Files=\\d+, Tests=\\d+,| \\(Wstat: \\d+");
    if (!pattern_find(sign, output->text, 0))
        return false;

    /* The summary also has a file whose only news is that a TODO passed. */
    g_autoptr(Pattern) entry =
        pattern_builtin("(?m)^(.+?) +\\(Wstat: (\\d+) .*Failed: (\\d+)\\)\\n(?:  .*\\n){0,50}");
    g_autoptr(Pattern) parse_error = pattern_builtin("Parse errors: (.*)");
    g_autoptr(GHashTable) outputs = read_files(output->text, failures);
    for (Slice rest = output->text; pattern_find(entry, rest, 0);) {
        Slice summary = pattern_group(entry, 0);
        rest = slice_skip(rest, (size_t)(summary.data - rest.data) + summary.len);
        bool is_broken = pattern_find(parse_error, summary, 0);
        bool is_clean =
            slice_is(pattern_group(entry, 2), "0") && slice_is(pattern_group(entry, 3), "0");
        if (is_clean && !is_broken)
            continue;

        g_autofree char *name = slice_dup(pattern_group(entry, 1));
        const Slice *own = g_hash_table_lookup(outputs, name);
        g_autoptr(GString) text = g_string_new(NULL);
        slice_append(text, own ? *own : (Slice){ 0 });
        slice_append(text, summary);
        Failure *failure =
            harness_add(failures, slice_of(name), TEST_FAILED, slice_of_string(text));
        if (!failure)
            continue;
        tap_describe(failure, slice_of_string(text));
        g_autoptr(Pattern) died =
            pattern_builtin("(?m)^(?:\\S+ \\.{2,} +)?+([^#\\s].* at \\S+ line \\d+.*)");
        if (!failure->message && pattern_find(died, slice_of_string(text), 0))
            failure_set(&failure->message, pattern_capture(died));
        if (!failure->message && is_broken && is_clean)
            failure_set(&failure->message, pattern_capture(parse_error));
    }
    failures->is_cut_short = memmem(output->text.data, output->text.len, "Further testing stopped",
                                    strlen("Further testing stopped"));
    return true;
}

static bool select_prove(const GPtrArray *tests, TestCommand *command)
{
    int prove = test_command_find(command, "prove"), at = prove + 1;
    if (prove < 0)
        return false;

    g_autoptr(Pattern) takes_value =
        pattern_builtin("^(?:-[IejPMa]|--(?:exec|jobs|ext|harness|formatter|source|archive|state|"
                        "statefile|rc|rules))$");
    while (command->words[at] && !g_str_equal(command->words[at], "::")) {
        if (command->words[at][0] != '-')
            test_command_remove(command, at);
        else if (pattern_find(takes_value, slice_of(command->words[at++]), 0) && command->words[at])
            at++;
    }
    for (unsigned i = 0; i < tests->len; i++)
        test_command_insert(command, at++, tests->pdata[i]);
    return true;
}

const Runner runner_prove = { "prove", RANK_HARNESS, .read = read_prove, .select = select_prove };
