/* Check prints "FILE:LINE:F:CASE:TEST:ROUND: MESSAGE" for each failure, after a summary. */
#include "base/pattern.h"
#include "runners/cxx.h"
#include "runners/rows.h"

/* A script that compares a program's output with what it expects quotes both when they differ. */
static bool is_quoted(Slice before)
{
    g_autoptr(Pattern) heading =
        pattern_builtin("(?mi)^(?:(?:expected|got|actual|received)(?: \\w+)?:|@@ -\\d.*"
                        "|\\d+(?:,\\d+)?[acd]\\d+(?:,\\d+)?)\\n(?:.*\\n){0,3}\\z");
    return pattern_find(heading, before, 0);
}

static bool read_check(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) part =
        pattern_builtin("(?m)^\\d+%: Checks: (\\d+), Failures: (\\d+), Errors: (\\d+)$"
                        "|^([^:\\n]+):(\\d+):([FE]):[^:\\n]*:(\\w+):(\\d+): (.*)\\n");
    if (!pattern_find(part, output->text, 0) ||
        is_quoted(
            slice_head(output->text, (size_t)(pattern_group(part, 0).data - output->text.data))))
        return false;

    for (Slice rest = output->text; pattern_find(part, rest, 0);) {
        Slice line = pattern_group(part, 0), message = pattern_group(part, 9);
        rest = slice_skip(rest, (size_t)(line.data - rest.data) + line.len);
        if (!message.data) {
            uint64_t counts[3];
            for (unsigned i = 0; i < G_N_ELEMENTS(counts); i++)
                counts[i] = g_ascii_strtoull(pattern_group(part, i + 1).data, NULL, 10);
            failures->passed += (unsigned)(counts[0] - MIN(counts[0], counts[1] + counts[2]));
            continue;
        }

        /* A loop's rounds are one test, and the first that failed speaks for it. */
        g_autofree char *name = slice_dup(pattern_group(part, 7));
        if (failures_find(failures, name))
            continue;
        Failure *failure = failures_add(failures, slice_of(name), line);
        cxx_describe(failure, message, pattern_group(part, 4), pattern_group(part, 5));
        if (slice_is(pattern_group(part, 6), "F"))
            failure->kind = g_strdup("assertion");
        else if (strstr(failure->output, "Test timeout expired"))
            failure->kind = g_strdup("timeout");
        else if (strstr(failure->output, "(Aborted)"))
            failure->kind = g_strdup("SIGABRT");
    }
    return true;
}

const Runner runner_check = { "Check", RANK_FRAMEWORK, "C", read_check };
