/* cmocka brackets each test's output as GoogleTest does, but counts "test(s)" and gives no times.
 */
#include "base/pattern.h"
#include "runners/cxx.h"
#include "runners/rows.h"

static void describe(Failure *failure, Slice text, Pattern *error, Pattern *place)
{
    bool has_error = pattern_find(error, text, 0), has_place = pattern_find(place, text, 0);
    Slice none = { 0 }, message = has_error ? pattern_capture(error) : none;
    if (!has_error && has_place)
        message = pattern_group(place, 3);
    cxx_describe(failure, message, has_place ? pattern_group(place, 1) : none,
                 has_place ? pattern_group(place, 2) : none);
    if (has_place)
        failure->kind = g_strdup("assertion");
}

static bool read_cmocka(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin("\\[={10}\\] .*Running \\d+ test\\(s\\)");
    if (!pattern_find(sign, output->text, 0))
        return false;

    g_autoptr(Pattern) mark =
        pattern_builtin("\\[ +(RUN|OK|FAILED|SKIPPED|ERROR) +\\] (?!---)(.+)\\n");
    g_autoptr(Pattern) error = pattern_builtin("\\[  ERROR   \\] --- (?!\\S+:\\d+: error: )(.*)");
    g_autoptr(Pattern) place =
        pattern_builtin("(?m)^(?:\\[.{10}\\] --- )?(\\S+):(\\d+): error: (.*)");
    Slice rest = output->text, running = { 0 };
    while (pattern_find(mark, rest, 0)) {
        Slice word = pattern_group(mark, 1), name = pattern_group(mark, 2);
        Slice text = slice_head(rest, (size_t)(pattern_group(mark, 0).data - rest.data));
        rest = slice_skip(rest, text.len + pattern_group(mark, 0).len);
        if (slice_is(word, "RUN") && running.len)
            cxx_add_unfinished(failures, running, text, output);

        /* The summary repeats results, and one function may be run as several tests. */
        g_autofree char *key = slice_dup(name);
        bool is_new = slice_equal(name, running) && !failures_find(failures, key);
        running = slice_is(word, "RUN") ? name : (Slice){ 0 };
        if (!is_new || running.len)
            continue;
        if (slice_is(word, "OK"))
            failures_pass(failures, name);
        else if (slice_is(word, "SKIPPED"))
            failures_skip(failures, name);
        else
            describe(failures_add(failures, name, text), text, error, place);
    }
    if (running.len)
        cxx_add_unfinished(failures, running, rest, output);
    return true;
}

const Runner runner_cmocka = { "cmocka", RANK_FRAMEWORK, "C", read_cmocka };
