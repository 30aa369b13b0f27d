/* Unity prints "FILE:LINE:TEST:RESULT" after each test's own output. */
#include "base/pattern.h"
#include "runners/cxx.h"
#include "runners/rows.h"

static bool read_unity(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) result = pattern_builtin(
        "(?m)^\\.*?((?:\\.\\.?/"
        ")*[^.:\\s][^:\\n]*):(\\d+):(\\w+(?:\\(.*\\))?):(PASS|FAIL|IGNORE)\\b:?(.*)\\n");
    Slice rest = output->text;
    while (pattern_find(result, rest, 0)) {
        Slice line = pattern_group(result, 0), name = pattern_group(result, 3);
        Slice text = slice_head(rest, (size_t)(line.data - rest.data) + line.len);
        rest = slice_skip(rest, text.len);
        g_autofree char *key = slice_dup(name);
        if (failures_find(failures, key))
            continue;

        if (slice_is(pattern_group(result, 4), "PASS")) {
            failures_pass(failures, name);
        } else if (slice_is(pattern_group(result, 4), "IGNORE")) {
            failures_skip(failures, name);
        } else {
            Failure *failure = failures_add(failures, name, text);
            cxx_describe(failure, pattern_group(result, 5), pattern_group(result, 1),
                         pattern_group(result, 2));
            failure->kind = g_strdup("assertion");
        }
    }

    bool has_run = rest.len < output->text.len;
    g_autoptr(Pattern) summary = pattern_builtin("(?m)^\\d+ Tests \\d+ Failures");
    failures->is_cut_short = has_run && !pattern_find(summary, rest, 0);
    return has_run;
}

const Runner runner_unity = { "Unity", RANK_FRAMEWORK, "C", read_unity };
