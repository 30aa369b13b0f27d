/* bats speaks TAP to a pipe, and draws ticks and crosses on a terminal. */
#include "base/pattern.h"
#include "runners/filter.h"
#include "runners/rows.h"
#include "runners/tap.h"

static void read_ticks(Slice rest, Failures *failures)
{
    /* A result is drawn over the line that showed the test's progress. */
    g_autoptr(Pattern) result =
        pattern_builtin("(?:^|\\d+/\\d+) (✓|✗|-) (.+?)(?: \\(skipped.*\\))?(?: \\[\\d+\\])?$");
    while (rest.len) {
        if (!pattern_find(result, slice_cut(&rest, '\n'), 0))
            continue;
        Slice name = pattern_group(result, 2), text = rest;
        g_autofree char *key = slice_dup(name);
        if (failures_find(failures, key))
            continue;

        if (slice_is(pattern_group(result, 1), "✓")) {
            failures_pass(failures, name);
        } else if (slice_is(pattern_group(result, 1), "-")) {
            failures_skip(failures, name);
        } else {
            for (Slice next = rest;
                 slice_starts(next, "   ") && !pattern_find(result, slice_cut(&next, '\n'), 0);)
                rest = next;
            text.len -= rest.len;
            tap_describe(failures_add(failures, name, text), text);
        }
    }
}

static bool read_bats(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin("\\bin test file .*\\.bats, line \\d+");
    g_autoptr(Pattern) summary =
        pattern_builtin("(?m)^\\d+ tests?, \\d+ failures?(?:,.*| in .*)?$");
    TestCommand command = { (char **)output->words };
    if (!pattern_find(sign, output->text, 0) &&
        !(output->words && test_command_find(&command, "bats") >= 0))
        return false;

    if (runner_tap.read(output, failures))
        return true;
    read_ticks(output->text, failures);
    failures->is_cut_short = !pattern_find(summary, output->text, 0);
    return true;
}

static bool select_bats(const GPtrArray *tests, TestCommand *command)
{
    int bats = test_command_find(command, "bats");
    if (bats < 0)
        return false;

    g_autoptr(GString) pattern = g_string_new("^(");
    for (unsigned i = 0; i < tests->len; i++) {
        filter_append_literal(pattern, slice_of(tests->pdata[i]));
        g_string_append(pattern, i + 1 < tests->len ? "|" : ")$");
    }
    filter_remove_options(command, bats, (const char *const[]){ "-f", "--filter", NULL });
    test_command_insert(command, bats + 1, "--filter");
    test_command_insert(command, bats + 2, pattern->str);
    return true;
}

const Runner runner_bats = { "bats", RANK_FRAMEWORK, "Shell", read_bats, select_bats };
