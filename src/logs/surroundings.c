#include "logs/surroundings.h"

/* In lines. */
#define SHORT_STRETCH 40
#define BURST_REACH 8
#define TEST_OUTPUT_REACH 40

/* In lines that sound like errors. */
#define FEW_ALARMS 3
#define MANY_ALARMS 40

static const struct {
    unsigned lines;
    Trait trait;
} endings[] = {
    { 8, TRAIT_LAST_8 },     { 20, TRAIT_LAST_20 },   { 50, TRAIT_LAST_50 },
    { 150, TRAIT_LAST_150 }, { 500, TRAIT_LAST_500 },
};

/* A line has @trait if a candidate with @sign is within @reach lines: below it, or above if < 0. */
static const struct {
    Trait trait, sign;
    int reach;
} neighbours[] = {
    { TRAIT_AFTER_FAILED_TEST, TRAIT_FAILED_TEST, -6 },
    { TRAIT_BEFORE_FAILED_TEST, TRAIT_FAILED_TEST, 4 },
    { TRAIT_AFTER_COMMAND, TRAIT_COMMAND, -2 },
    { TRAIT_AFTER_PATH, TRAIT_PATH_ONLY, -2 },
    { TRAIT_AFTER_ALARM, TRAIT_ALARM, -1 },
    { TRAIT_AFTER_FRAME, TRAIT_FRAME, -2 },
    { TRAIT_BEFORE_FRAME, TRAIT_FRAME, 2 },
    { TRAIT_BEFORE_DETAIL, TRAIT_COMPARISON, 3 },
    { TRAIT_BEFORE_DETAIL, TRAIT_SOURCE, 2 },
    { TRAIT_BEFORE_DETAIL, TRAIT_DIFF, 2 },
    { TRAIT_BEFORE_EXIT, TRAIT_EXIT, 5 },
    { TRAIT_BEFORE_PASS, TRAIT_PASSED_TEST, 4 },
    { TRAIT_BEFORE_PASS, TRAIT_SUCCESS, 4 },
    { TRAIT_BEFORE_PASS, TRAIT_PROGRESS, 2 },
    { TRAIT_AMID_WARNINGS, TRAIT_WARNING, -3 },
    { TRAIT_AMID_WARNINGS, TRAIT_WARNING, 2 },
    { TRAIT_IN_BURST, TRAIT_ALARM, -BURST_REACH },
    { TRAIT_BEFORE_ALARMS, TRAIT_ALARM, BURST_REACH },
};

/* The same, where the neighbour must also sound like an error. */
#define HEADING_REACH (-3)
#define TALLY_REACH 12

static void add_stretches(GArray *stretches, const Log *log)
{
    Stretch between = { log->first, log->end, STRETCH_UNKNOWN, false };
    for (uint32_t i = 0; i < log->steps->len; i++) {
        const LogStep *step = steps_get(log->steps, i);
        if (step->depth > 0 || step->result != LOG_STEP_FAILED)
            continue;

        Stretch failed = { log->first + step->first_line - 1, log->first + step->last_line,
                           STRETCH_FAILED, between.follows_failure };
        between.end = failed.first;
        between.outcome = STRETCH_ELSEWHERE;
        g_array_append_val(stretches, between);
        g_array_append_val(stretches, failed);
        between = (Stretch){ failed.end, log->end, STRETCH_ELSEWHERE, true };
    }
    g_array_append_val(stretches, between);
}

GArray *stretches_of(const LogSet *set)
{
    GArray *stretches = g_array_new(false, false, sizeof(Stretch));
    for (unsigned i = 0; i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        if (log->failed)
            add_stretches(stretches, log);
    }
    return stretches;
}

/* The candidates of one stretch. */
typedef struct {
    const LogSet *set;
    const Stretch *stretch;
    LineCandidate *all;
    int count;
} Scene;

static bool has(const Scene *scene, int at, Trait trait)
{
    return traits_have(&scene->all[at].traits, trait);
}

static int64_t distance(const Scene *scene, int at, int other)
{
    return ABS((int64_t)scene->all[other].line - scene->all[at].line);
}

static bool is_near(const Scene *scene, int at, int reach, Trait sign, Trait second_sign)
{
    int step = reach < 0 ? -1 : 1;
    for (int other = at + step; other >= 0 && other < scene->count; other += step) {
        if (distance(scene, at, other) > ABS(reach))
            break;
        if (has(scene, other, sign) && has(scene, other, second_sign))
            return true;
    }
    return false;
}

/* The nearest result of a test in the direction of @step, as its trait; TRAIT_COUNT if none. */
static Trait nearest_result(const Scene *scene, int at, int step)
{
    for (int other = at + step; other >= 0 && other < scene->count; other += step) {
        if (distance(scene, at, other) > TEST_OUTPUT_REACH)
            break;
        if (has(scene, other, TRAIT_PASSED_TEST))
            return TRAIT_PASSED_TEST;
        if (has(scene, other, TRAIT_FAILED_TEST))
            return TRAIT_FAILED_TEST;
    }
    return TRAIT_COUNT;
}

/* Some runners print a test's result above its output, and some below. */
static void read_own_test(const Scene *scene, int at)
{
    if (has(scene, at, TRAIT_FAILED_TEST))
        return;

    Trait above = nearest_result(scene, at, -1), below = nearest_result(scene, at, 1);
    bool failed = above == TRAIT_FAILED_TEST;
    traits_add(&scene->all[at].traits, TRAIT_IN_FAILED_TEST, failed);
    traits_add(&scene->all[at].traits, TRAIT_IN_PASSED_TEST, !failed && below == TRAIT_PASSED_TEST);
}

static bool is_blank(const Scene *scene, LineId line)
{
    return line >= scene->stretch->first && line < scene->stretch->end &&
           log_set_template(scene->set, line) == ID_NONE;
}

static void read_neighbours(const Scene *scene, int at)
{
    Traits *traits = &scene->all[at].traits;
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++)
        traits_add(traits, neighbours[i].trait,
                   is_near(scene, at, neighbours[i].reach, neighbours[i].sign, neighbours[i].sign));
    traits_add(traits, TRAIT_AFTER_HEADING,
               is_near(scene, at, HEADING_REACH, TRAIT_HEADING, TRAIT_ALARM));
    traits_add(traits, TRAIT_BEFORE_TALLY,
               is_near(scene, at, TALLY_REACH, TRAIT_TALLY, TRAIT_ALARM));
    traits_add(traits, TRAIT_OPENS_BURST,
               has(scene, at, TRAIT_ALARM) && has(scene, at, TRAIT_BEFORE_ALARMS) &&
                   !has(scene, at, TRAIT_IN_BURST));
    traits_add(traits, TRAIT_AFTER_BLANK, is_blank(scene, scene->all[at].line - 1));
    traits_add(traits, TRAIT_BEFORE_BLANK, is_blank(scene, scene->all[at].line + 1));
}

/* Whether it sounds like an error, and not as a warning, a pass or a mere verdict does. */
static bool is_message(const Scene *scene, int at)
{
    static const Trait others[] = { TRAIT_WRAPPER, TRAIT_EXIT,    TRAIT_TALLY,  TRAIT_VERDICT,
                                    TRAIT_WARNING, TRAIT_COMMAND, TRAIT_SUCCESS };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (has(scene, at, others[i]))
            return false;
    return has(scene, at, TRAIT_ALARM);
}

static void read_order_of_errors(const Scene *scene)
{
    unsigned messages = 0, before = 0, root_causes = 0;
    for (int at = 0; at < scene->count; at++)
        messages += is_message(scene, at);

    for (int at = 0; at < scene->count; at++) {
        Traits *traits = &scene->all[at].traits;
        bool is_one = is_message(scene, at), is_root = has(scene, at, TRAIT_ROOT_CAUSE);
        before += is_one;
        root_causes += is_root;
        traits_add(traits, TRAIT_FIRST_ALARM, is_one && before == 1);
        traits_add(traits, TRAIT_FIRST_ROOT_CAUSE, is_root && root_causes == 1);
        traits_add(traits, TRAIT_LAST_MESSAGE, is_one && before == messages);
        traits_add(traits, TRAIT_LATE_MESSAGE, messages - before <= FEW_ALARMS);
        traits_add(traits, TRAIT_CALM_STEP, messages - is_one == 0);
        traits_add(traits, TRAIT_NOISY_STEP, messages >= MANY_ALARMS);
    }
}

static void read_position(const Scene *scene, LineCandidate *candidate)
{
    const Stretch *stretch = scene->stretch;
    Traits *traits = &candidate->traits;
    bool failed = stretch->outcome == STRETCH_FAILED;
    bool is_elsewhere = stretch->outcome == STRETCH_ELSEWHERE;
    traits_add(traits, TRAIT_FAILED_STEP, failed);
    traits_add(traits, TRAIT_LATER_FAILED_STEP, failed && stretch->follows_failure);
    traits_add(traits, TRAIT_SHORT_STEP, failed && stretch->end - stretch->first <= SHORT_STRETCH);
    traits_add(traits, TRAIT_OTHER_STEP, is_elsewhere);
    traits_add(traits, TRAIT_AFTER_FAILED_STEP, is_elsewhere && stretch->follows_failure);

    const Log *log = log_set_log_of(scene->set, candidate->line);
    const LogStep *step = steps_at(log->steps, log_line_number(log, candidate->line));
    StepResult of_part = failed && step->depth > 0 ? step->result : LOG_STEP_UNKNOWN;
    traits_add(traits, TRAIT_FAILED_PART, of_part == LOG_STEP_FAILED);
    traits_add(traits, TRAIT_PASSED_PART, of_part == LOG_STEP_PASSED);

    for (size_t i = 0; !is_elsewhere && i < G_N_ELEMENTS(endings); i++)
        traits_add(traits, endings[i].trait, stretch->end - candidate->line <= endings[i].lines);
}

void surroundings_read(const LogSet *set, const GArray *stretches, GArray *candidates)
{
    for (unsigned i = 0, next = 0; i < stretches->len && next < candidates->len; i++) {
        Scene scene = { set, &g_array_index(stretches, Stretch, i),
                        &g_array_index(candidates, LineCandidate, next) };
        for (; next < candidates->len && scene.all[scene.count].line < scene.stretch->end; next++)
            scene.count++;

        for (int at = 0; at < scene.count; at++) {
            read_position(&scene, &scene.all[at]);
            read_neighbours(&scene, at);
            read_own_test(&scene, at);
        }
        if (scene.stretch->outcome != STRETCH_ELSEWHERE)
            read_order_of_errors(&scene);
    }
}
