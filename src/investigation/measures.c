#include "investigation/measures.h"

#include "szz/candidates.h"

#include <math.h>

/* A measure that changes the weight by less than about a fifth decides nothing. */
#define LEAST_TOLD 0.2

static const struct {
    const char *name;
    double weight;
    const char *reason; /* the detail takes the place of {} */
} table[MEASURE_COUNT] = {
    [MEASURE_RAN] = { "ran", 2.12, "changed {}" },
    [MEASURE_SUSPICION] = { "suspicion", 2.55, "changed {}" },
    [MEASURE_NOT_RUN] = { "not_run", -1.57, "no failing test ran {}" },
    [MEASURE_USED] = { "used", 2.53, "changed {}" },
    [MEASURE_USER_SUSPICION] = { "user_suspicion", 1.66, "changed {}" },
    [MEASURE_MENTIONED] = { "mentioned", 2.20, "changed {}, where a failing test ran code" },
    [MEASURE_FILE_RUN] = { "file_run", 0.57, "changed {}, in which a failing test ran code" },
    [MEASURE_CRASH] = { "crash", 1.92, "changed {}, which is on the crash stack" },
    [MEASURE_STARTED] = { "started", 0.89, "{} did not run in the same test when it passed" },
    [MEASURE_STOPPED] = { "stopped", 1.97,
                          "{} ran in the same test when it passed, and no longer does" },
    [MEASURE_NEW_CALLS] = { "new_calls", 0.53, "{}, which it did not when the test passed" },
    [MEASURE_LOST_CALLS] = { "lost_calls", 0.03, "{}, as it did when the test passed" },
    [MEASURE_SWITCHED_CALL] = { "switched_call", 0.95,
                                "changed a use of {}, which the test calls differently since it "
                                "passed" },
    [MEASURE_NAMED_LINE] = { "named_line", 2.36,
                             "changed the code at {}, which the failure names" },
    [MEASURE_NAMED_FUNCTION] = { "named_function", 0.65, "the failure names a line of {}" },
    [MEASURE_NAMED_FILE] = { "named_file", 1.38, "changed {}, which the failure points to" },
    [MEASURE_ERROR_NAME] = { "error_name", 3.27, "{}, which the log names" },
    [MEASURE_ADDED_MESSAGE] = { "added_message", 1.00,
                                "added {}, which is in the failure's message" },
    [MEASURE_REMOVED_MESSAGE] = { "removed_message", 0.42,
                                  "removed {}, which is in the failure's message" },
    [MEASURE_ADDED_TEST] = { "added_test", 0.33, "added {}, which is in the failing test" },
    [MEASURE_REMOVED_TEST] = { "removed_test", 1.17, "removed {}, which is in the failing test" },
    [MEASURE_OUTPUT] = { "output", 0.10, "changed {}, which is in the failing test's output" },
    [MEASURE_CALLED_BY_TEST] = { "called_by_test", 0.31, "the failing test uses {} by name" },
    [MEASURE_LIKE_NAME] = { "like_name", 0.86, "a failing test's name resembles {}" },
    [MEASURE_LIKE_FILE] = { "like_file", 0.76, "a failing test's name resembles the file {}" },
    [MEASURE_UNDONE] = { "undone", -1.18, "later commits rewrote or undid some of it" },
    [MEASURE_MOVED] = { "moved", -0.93, "it moves lines that were there before" },
    [MEASURE_MOVED_WHOLE] = { "moved_whole", -2.01, "it moves lines that were there before" },
    [MEASURE_STYLE] = { "style", -3.07,
                        "it changes only quotes, brackets, line breaks or type hints" },
    [MEASURE_RENAME] = { "rename", -1.32, "it only renames" },
    [MEASURE_ADDITION] = { "addition", -0.89, "it only adds lines" },
    [MEASURE_REMOVAL] = { "removal", 0.33, "it only removes lines" },
    [MEASURE_VALUE] = { "value", 1.18, "it changes only an operator or a value" },
    [MEASURE_WHOLE_FUNCTION] = { "whole_function", -0.61, "it adds or removes all of {}" },
    [MEASURE_IMPORT] = { "import", -0.45, "it changes an import" },
    [MEASURE_SIZE] = { "size", 0.05, "it changes {}" },
    [MEASURE_SIBLINGS] = { "siblings", -0.52, "it is one of {} to the same code" },
    [MEASURE_COMMIT_SIZE] = { "commit_size", -0.67, "it is one of {} in its commit" },
    [MEASURE_TEST_FILE] = { "test_file", -1.54, "changed {}, which is test code" },
    [MEASURE_FAILING_TEST_FILE] = { "failing_test_file", 1.83,
                                    "changed the failing test's file {}" },
    [MEASURE_OTHER_FILE] = { "other_file", -1.19, "changed {}, which is not source code" },
    [MEASURE_BUILD_FILE] = { "build_file", 2.50, "changed the build file {}" },
    [MEASURE_UNREAD] = { "unread", -0.18, "its changes were not read" },
    [MEASURE_INERT] = { "inert", -30.00, "it changes only documents, comments or white space" },
    [MEASURE_LINES] = { "lines", 0.22, "{}" },
    [MEASURE_LINES_COLD] = { "lines_cold", 0.68, "{}" },
    [MEASURE_AGE] = { "age", -0.25, "it is {}" },
    [MEASURE_AGE_COLD] = { "age_cold", -0.65, "it is {}" },
    [MEASURE_WORDS] = { "words", 0.79, "its message shares words with a failing test's name: {}" },
    [MEASURE_WORDS_COLD] = { "words_cold", 1.65,
                             "its message shares words with a failing test's name: {}" },
    [MEASURE_BEFORE_TEST] = { "before_test", -2.21,
                              "it is older than the last change to {}, when the test presumably "
                              "passed" },
    [MEASURE_BEFORE_BRANCH] = { "before_branch", -1.50,
                                "it is in {} too, where the tests presumably pass" },
    [MEASURE_FIRST_COMMIT] = { "first_commit", -2.21,
                               "it is the first commit, when the tests presumably passed" },
    [MEASURE_FIRST_SETUP] = { "first_setup", -20.00, "it only set up the tests or the build" },
    [MEASURE_UNCOMMITTED] = { "uncommitted", 1.00, "it is not committed yet" },
    [MEASURE_UNCOMMITTED_COLD] = { "uncommitted_cold", 4.00, "it is not committed yet" },
    [MEASURE_CONFIRMED] = { "confirmed", 20.00, "{} is confirmed" },
    [MEASURE_RULED_OUT] = { "ruled_out", -20.00, "{} is ruled out" },
    [MEASURE_TESTED] = { "tested", 60.00, "{}" },
    [MEASURE_TESTED_HUNK] = { "tested_hunk", 20.00, "the tests pass without its change to {}" },
};

const char *measure_name(ChangeMeasure measure)
{
    return table[measure].name;
}

double measure_weight(ChangeMeasure measure)
{
    return table[measure].weight;
}

double measures_weigh(const ChangeMeasures *measures)
{
    double sum = 0;
    for (ChangeMeasure measure = 0; measure < MEASURE_COUNT; measure++)
        sum += table[measure].weight * measures->values[measure];
    return exp(sum);
}

static bool has(const ChangeMeasures *measures, ChangeMeasure measure)
{
    return measures->values[measure] > 0;
}

bool measures_are_named(const ChangeMeasures *measures)
{
    return has(measures, MEASURE_CRASH) || has(measures, MEASURE_NAMED_LINE) ||
           has(measures, MEASURE_NAMED_FUNCTION) || has(measures, MEASURE_ERROR_NAME) ||
           has(measures, MEASURE_CONFIRMED) || has(measures, MEASURE_TESTED_HUNK);
}

static bool is_of_failure(ChangeMeasure measure)
{
    return (measure < MEASURE_UNDONE && measure != MEASURE_NOT_RUN) ||
           measure == MEASURE_FAILING_TEST_FILE || measure == MEASURE_LINES ||
           measure == MEASURE_CONFIRMED || measure >= MEASURE_TESTED;
}

bool measures_point(const ChangeMeasures *measures)
{
    for (ChangeMeasure measure = 0; measure < MEASURE_COUNT; measure++)
        if (is_of_failure(measure) && has(measures, measure))
            return !has(measures, MEASURE_INERT) && !has(measures, MEASURE_FIRST_SETUP);
    return false;
}

typedef struct {
    char *text;
    double effect;
    bool is_of_failure;
} Effect;

/* For the change, what ties it to the failure comes before what kind of change it is. */
static int effect_order(const void *left, const void *right)
{
    const Effect *one = left, *other = right;
    if ((one->effect > 0) != (other->effect > 0))
        return one->effect > 0 ? -1 : 1;
    if (one->effect > 0 && one->is_of_failure != other->is_of_failure)
        return one->is_of_failure ? -1 : 1;
    return COMPARE(fabs(other->effect), fabs(one->effect));
}

/* Measures that have the same words are one reason. */
static void add_effect(GArray *effects, const ChangeMeasures *measures, ChangeMeasure measure)
{
    GString *text = g_string_new(table[measure].reason);
    if (measures->details[measure])
        g_string_replace(text, "{}", measures->details[measure], 1);
    Effect effect = { g_string_free(text, false), table[measure].weight * measures->values[measure],
                      is_of_failure(measure) };
    for (unsigned i = 0; i < effects->len; i++) {
        Effect *same = &g_array_index(effects, Effect, i);
        if (g_str_equal(same->text, effect.text)) {
            same->effect += effect.effect;
            g_free(effect.text);
            return;
        }
    }
    g_array_append_val(effects, effect);
}

GArray *measures_explain(const ChangeMeasures *measures)
{
    g_autoptr(GArray) effects = g_array_new(false, false, sizeof(Effect));
    for (ChangeMeasure measure = 0; measure < MEASURE_COUNT; measure++)
        if (has(measures, measure) && (!has(measures, MEASURE_INERT) || measure == MEASURE_INERT))
            add_effect(effects, measures, measure);
    g_array_sort(effects, effect_order);

    GArray *reasons = reasons_new();
    for (unsigned i = 0; i < effects->len; i++) {
        const Effect *effect = &g_array_index(effects, Effect, i);
        if (fabs(effect->effect) >= LEAST_TOLD)
            reasons_add(reasons, "%s%s", effect->effect < 0 ? REASON_AGAINST : "", effect->text);
        g_free(effect->text);
    }
    return reasons;
}
