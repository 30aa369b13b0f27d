/* Vitest. A test is "FILE > SUITE > TITLE"; a suite whose hook fails, or a file, fails as one. */
#include "base/pattern.h"
#include "runners/js_command.h"
#include "runners/js_failure.h"
#include "runners/results.h"
#include "runners/rows.h"

static Slice up_to_rule(Slice rest)
{
    Slice all = rest;
    while (rest.len && !slice_starts(rest, "⎯") && !slice_starts(rest, " FAIL ") &&
           !slice_starts(rest, " Test Files "))
        slice_cut(&rest, '\n');
    return slice_head(all, all.len - rest.len);
}

/* Tests that fail alike are listed together, above one error. */
static Slice read_errors(Failures *failures, Slice rest, bool are_suites, Pattern *heading,
                         JsReader *reader)
{
    Slice headings = rest;
    while (slice_starts(rest, " FAIL "))
        slice_cut(&rest, '\n');
    headings.len -= rest.len;
    Slice error = up_to_rule(rest);
    while (headings.len) {
        if (!pattern_find(heading, slice_cut(&headings, '\n'), 0))
            continue;
        g_autofree char *name = slice_dup(pattern_group(heading, 1));
        if (failures_find(failures, name))
            continue;

        Failure *failure = failures_add(failures, slice_of(name), error);
        js_reader_describe(reader, failure, error);
        GString *id = g_string_new(NULL);
        slice_append(id, pattern_group(heading, 2));
        g_string_replace(id, " > ", "\t", 0);
        failure->id = g_string_free(g_string_append(id, are_suites ? "" : "\t"), false);
        failures->is_cut_short |= are_suites;
    }
    return slice_skip(rest, error.len);
}

static bool read_vitest(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin("(?m)^ (?:RUN|DEV) +v\\d+\\.\\d|^ Test Files +\\d");
    if (!pattern_find(sign, output->text, 0))
        return false;

    /* A project's name comes first: between bars or, in colour, between spaces. */
    g_autoptr(Pattern) heading =
        pattern_builtin("^ FAIL  ((?:\\|.*?\\| | \\S.*?  )?(.+?))(?: \\[ .* \\])?$");
    g_autoptr(Pattern) listed = pattern_builtin("^ (?:✓|↓) (.+ > .+?)(?: \\d+ms)?$");
    g_autoptr(JsReader) reader = js_reader_new(output, true);
    unsigned passed = 0, skipped = 0;
    Slice counts = { 0 };
    bool are_suites = false, has_ended = false;
    for (Slice rest = output->text; rest.len;) {
        if (slice_starts(rest, " FAIL ")) {
            rest = read_errors(failures, rest, are_suites, heading, reader);
            continue;
        }

        Slice line = slice_cut(&rest, '\n');
        if (slice_starts(line, "⎯") && g_strstr_len(line.data, (gssize)line.len, " Failed ")) {
            are_suites = g_strstr_len(line.data, (gssize)line.len, " Suites ");
        } else if (pattern_find(listed, line, 0)) {
            g_autofree char *name = slice_dup(pattern_capture(listed));
            if (failures_outcome(failures, name) == TEST_UNKNOWN)
                results_note(failures, name, slice_starts(line, " ✓") ? TEST_PASSED : TEST_SKIPPED);
        } else if (slice_starts(line, "      Tests ")) {
            counts = line;
        } else if (slice_starts(line, "   Duration ") && memchr(line.data, '(', line.len)) {
            /* On a terminal the summary so far is drawn many times, without the times' parts. */
            passed += results_count(counts, "passed");
            skipped += results_count(counts, "skipped") + results_count(counts, "todo");
            has_ended = true;
        }
    }
    failures->is_cut_short |= !has_ended;
    failures->passed = MAX(failures->passed, passed);
    failures->skipped = MAX(failures->skipped, skipped);
    return true;
}

static bool select_vitest(const GPtrArray *tests, TestCommand *command)
{
    static const char *const options[] = { "-t", "--testNamePattern", "--test-name-pattern", NULL };
    g_autofree char *pattern = js_command_pattern(tests, " (?:> )?");
    g_autofree char *option = g_strconcat("--testNamePattern=", pattern, NULL);
    if (!js_command_replace(command, "vitest", options, option))
        return false;
    js_command_add_files(command, tests, false);
    return true;
}

const Runner runner_vitest = { "vitest", RANK_FRAMEWORK, "JavaScript", read_vitest, select_vitest };
