/* The Test Anything Protocol, as any program may print it. */
#include "base/pattern.h"
#include "runners/rows.h"

/* A failed point is followed by its diagnostics: comments, or an indented block of YAML. */
static Slice diagnostics(Slice rest)
{
    Slice all = rest;
    while (slice_starts(rest, "#") || slice_starts(rest, "  "))
        slice_cut(&rest, '\n');
    return slice_head(all, all.len - rest.len);
}

static bool read_tap(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) plan = pattern_builtin("(?m)^(?:1\\.\\.\\d+|TAP version \\d+)\\b");
    if (!pattern_find(plan, output->text, 0))
        return false;

    g_autoptr(Pattern) point = pattern_builtin(
        "^(not )?ok\\b *(\\d*) *(?:- *)?(.*?) *(?:(?<!\\\\)# *(?i:(skip|todo)).*)?$");
    for (Slice rest = output->text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        failures->is_cut_short |= slice_starts(line, "Bail out!");
        if (!pattern_find(point, line, 0))
            continue;

        Slice name = pattern_group(point, pattern_group(point, 3).len ? 3 : 2);
        if (pattern_group(point, 4).data)
            failures_skip(failures, name);
        else if (pattern_group(point, 1).data)
            failures_add(failures, name, diagnostics(rest));
        else
            failures_pass(failures, name);
    }
    return true;
}

const Runner runner_tap = { "TAP", RANK_PROTOCOL, .read = read_tap };
