#include "proof/hunk_search.h"

#include "proof/edits.h"
#include "proof/hunk_order.h"
#include "proof/luck.h"
#include "proof/range_graph.h"
#include "proof/reduction.h"

#include <math.h>

/*
 * A flaky test can go through a toggle by luck. So its sides are run again, which needs no build,
 * until the chance of that is no more than one of these. A change that the failing tests are known
 * to run needs the least. The last is for runs that cost next to nothing or have once disagreed.
 */
#define LUCK_IF_RUN 0.01
#define LUCK_OTHERWISE 0.001
#define LUCK_AT_LEAST 0.00001
#define QUICK_RUN (G_TIME_SPAN_SECOND / 10)

/* Where runs are quick, each set that lacks one of several hunks is run again too. */
#define RECHECKS 3
#define MOST_RECHECKS 24

#define RUNS_AFTER_HUNKS 3

typedef struct {
    const SearchPlan *plan;
    const FirstBad *first;
    Hunted *hunted;
    Job *job;
    GError *error;
    Tally toggled; /* the runs of the toggle so far */
} Hunt;

void hunted_clear(Hunted *hunted)
{
    g_clear_pointer(&hunted->reversal, reversal_free);
    g_clear_pointer(&hunted->set, g_array_unref);
    g_free(hunted->focus);
    *hunted = (Hunted){ 0 };
}

/* The quickest run tells, as it shows the least of any other load on the machine. */
static bool are_runs_quick(const Hunt *hunt)
{
    return tester_counts(hunt->plan->tester).quickest < QUICK_RUN;
}

static bool is_failure(char outcome)
{
    return outcome == RESULT_FAILS || outcome == RESULT_FAILS_OTHERWISE;
}

/* The search may have let go of tests that this commit breaks too. */
static char *find_broken(const Hunt *hunt, const char *open)
{
    const FirstBad *first = hunt->first;
    Tester *tester = hunt->plan->tester;
    const Trial *before = tester_known_runs(tester, &first->before)
                              ? tester_trial(tester, &(Experiment){ &first->before }, 0, NULL, NULL)
                              : NULL;
    char *focus = g_strdup(first->focus);
    for (size_t i = 0; before && focus[i]; i++)
        if (open[i] == FOCUS_ON && before->outcomes[i] == RESULT_PASSES &&
            is_failure(first->shown->outcomes[i]))
            focus[i] = FOCUS_ON;
    return focus;
}

static bool try_set(const GArray *set, unsigned left, Tested *result, void *data)
{
    Hunt *hunt = data;
    const Hunted *hunted = hunt->hunted;
    g_autofree char *role = g_strdup_printf("%u hunk%s left", left, left == 1 ? "" : "s");
    Experiment experiment = { &hunt->first->bad, hunted->reversal, set, role,
                              hunt->plan->passes * ((unsigned)log2(left) + RUNS_AFTER_HUNKS) };
    const Trial *trial = tester_try(hunt->plan->tester, &experiment, hunted->focus,
                                    hunt->plan->passes, hunt->job, &hunt->error);
    if (trial && focus_passes(hunted->focus, trial->outcomes))
        *result = TESTED_GOOD;
    else if (trial)
        *result =
            focus_count(hunted->focus, trial->outcomes, RESULT_FAILS) ? TESTED_BAD : TESTED_SKIP;
    return trial != NULL;
}

static bool reduce(Hunt *hunt)
{
    Hunted *hunted = hunt->hunted;
    hunted->reversal = reversal_new(hunt->plan->repo, &hunt->first->before, &hunt->first->bad,
                                    hunt->job, &hunt->error);
    if (!hunted->reversal)
        return false;

    GArray *hunks = hunted->reversal->hunks;
    for (unsigned i = hunks->len; i-- > 0;)
        if (tester_would_lose_test(hunt->plan->tester, hunted->reversal, i))
            g_array_remove_index(hunks, i);
    if (!hunks_order(hunted->reversal, hunt->plan->ranking, hunt->job, &hunt->error))
        return false;

    g_autoptr(GArray) set = reduction_run(hunks->len, try_set, hunt);
    hunted->set = set->len ? g_steal_pointer(&set) : NULL;
    return !hunt->error;
}

static bool fails_as_before(const Hunt *hunt, const Trial *trial)
{
    const char *focus = hunt->hunted->focus, *before = hunt->first->shown->outcomes;
    for (size_t i = 0; focus[i]; i++)
        if (focus[i] == FOCUS_ON && trial->outcomes[i] != before[i])
            return false;
    return true;
}

/* Makes new runs of one side of the toggle, and leaves is_proven set if each ends as it should. */
static bool repeat(Hunt *hunt, Experiment experiment, bool should_pass, unsigned times)
{
    Hunted *hunted = hunt->hunted;
    for (unsigned runs = 0; hunted->is_proven && runs < times; runs++) {
        const Trial *trial =
            tester_trial(hunt->plan->tester, &experiment, TRIAL_NEW, hunt->job, &hunt->error);
        if (!trial)
            return hunted->is_proven = false;
        hunted->is_proven = should_pass ? focus_passes(hunted->focus, trial->outcomes)
                                        : fails_as_before(hunt, trial);
        experiment.role = NULL;
    }
    return true;
}

/* A failure by chance would have kept a needless hunk in. The Tester notes any flip. */
static bool recheck_needs(Hunt *hunt)
{
    const Hunted *hunted = hunt->hunted;
    Tester *tester = hunt->plan->tester;
    unsigned count = are_runs_quick(hunt) ? hunted->set->len : 0;
    for (unsigned runs = 0;
         runs < MIN(count * RECHECKS, MOST_RECHECKS) && !tester_counts(tester).has_flipped;
         runs++) {
        g_autoptr(GArray) smaller = g_array_remove_index(g_array_copy(hunted->set), runs % count);
        Experiment experiment = { &hunt->first->bad, hunted->reversal, smaller };
        if (!tester_trial(tester, &experiment, TRIAL_NEW, hunt->job, &hunt->error))
            return false;
    }
    return true;
}

static double most_luck(const Hunt *hunt)
{
    const Hunted *hunted = hunt->hunted;
    if (are_runs_quick(hunt) || hunt->plan->has_disagreed)
        return LUCK_AT_LEAST;
    for (unsigned i = 0; hunted->set && i < hunted->set->len; i++)
        if (reversal_hunk(hunted->reversal, g_array_index(hunted->set, unsigned, i))->is_run)
            return LUCK_IF_RUN;
    return LUCK_OTHERWISE;
}

/*
 * A search goes wherever its runs send it, so even those of a coin end on some commit and some
 * hunk. They count only if it ends on what was ranked first. And the bad end's failures count only
 * if the reversal @mends it, since they may have another cause.
 */
static Tally foretold_runs(const Hunt *hunt, Mending mends)
{
    const SearchPlan *plan = hunt->plan;
    const FirstBad *first = hunt->first;
    const GArray *set = hunt->hunted->set;
    bool is_at_end = oid_equal(&first->bad, &plan->ends.tip);
    bool is_first_commit =
        plan->ranking->ranked->len &&
        commit_is_same(&first->bad, &suspect_commit_at(plan->ranking, 0)->commit);
    bool is_first_hunk = set && set->len == 1 && !g_array_index(set, unsigned, 0);

    Tally tally = hunt->toggled;
    if (is_first_commit) {
        tally.failures += !is_at_end;
        tally.passes += plan->passes;
    }
    if (is_first_hunk)
        tally.passes += plan->passes;
    if (mends == MENDS_YES && !is_at_end)
        tally.passes += plan->passes;
    if (mends == MENDS_YES || is_at_end) {
        /* The recorded red run, and the recorded green one. */
        bool is_recorded = tester_target(plan->tester)->failures != NULL;
        tally.failures +=
            is_recorded +
            (is_at_end ? 1 : MAX(tester_known_runs(plan->tester, &plan->ends.tip), 1));
        tally.passes += plan->was_green && oid_is_set(&plan->ranking->range.base);
    }
    return tally;
}

/* It is known to have failed. Now it must pass without the change, and fail again with it. */
static bool toggle(Hunt *hunt, Mending mends)
{
    Hunted *hunted = hunt->hunted;
    Tally repeats = luck_repeats(foretold_runs(hunt, mends), most_luck(hunt));
    Experiment mended = { &hunt->first->before, .role = "proving" };
    Experiment broken = { &hunt->first->bad, .role = "proving", .runs_left = repeats.failures };
    if (hunted->set)
        mended = (Experiment){ &hunt->first->bad, hunted->reversal, hunted->set, "proving" };
    mended.runs_left = repeats.passes + repeats.failures;

    hunted->is_proven = true;
    hunted->has_toggled =
        repeat(hunt, mended, true, repeats.passes) && repeat(hunt, broken, false, repeats.failures);
    hunt->toggled.failures += repeats.failures;
    hunt->toggled.passes += repeats.passes;
    return hunted->has_toggled;
}

static bool has_lines(const Hunted *hunted, const Oid *commit)
{
    g_autoptr(GArray) edits = edits_new();
    return reversal_apply(hunted->reversal, hunted->set, commit, edits);
}

static bool has_moved_lines(const Hunted *hunted, const Oid *commit)
{
    g_autoptr(GArray) edits = edits_new();
    return !has_lines(hunted, commit) &&
           reversal_apply_moved(hunted->reversal, hunted->set, commit, edits);
}

static bool try_bad_end(Hunt *hunt, bool has_moved)
{
    Hunted *hunted = hunt->hunted;
    const SearchPlan *plan = hunt->plan;
    Experiment experiment = { &plan->ends.tip, hunted->reversal, hunted->set,
                              "reverting in the failing code", .has_moved = has_moved };
    const Trial *trial =
        tester_try(plan->tester, &experiment, hunted->focus, plan->passes, hunt->job, &hunt->error);
    if (!trial)
        return false;

    /* Lines that seem to have moved may be others, so a failure there says nothing. */
    bool passes = focus_passes(hunted->focus, trial->outcomes);
    if (passes || !has_moved) {
        hunted->at_bad_end = trial;
        hunted->mends = passes ? MENDS_YES : MENDS_NO;
        hunted->has_moved = has_moved;
    }
    return true;
}

bool hunk_search_run(const SearchPlan *plan, const FirstBad *first, const char *open,
                     bool wants_hunks, Hunted *hunted, Job *job, GError **error)
{
    Hunt hunt = { plan, first, hunted, job };
    hunted->focus = find_broken(&hunt, open);
    bool ok = !wants_hunks || reduce(&hunt);

    /* The bad end comes last, to spare a build. Until then it is taken to be mended. */
    bool has_moved = hunted->set && has_moved_lines(hunted, &plan->ends.tip);
    bool may_mend = has_moved || (hunted->set && has_lines(hunted, &plan->ends.tip));

    /* Where a test is known to be flaky, a toggle would prove nothing. */
    if (ok && plan->failure_rate <= 0 && !tester_counts(plan->tester).has_flipped &&
        (hunted->set || first->outcome == BISECT_FOUND))
        ok = toggle(&hunt, may_mend ? MENDS_YES : MENDS_UNKNOWN);
    if (ok && hunted->is_proven && hunted->set && hunted->set->len > 1 && plan->passes == 1)
        ok = recheck_needs(&hunt);
    if (ok && may_mend && (hunted->is_proven || !hunted->has_toggled))
        ok = try_bad_end(&hunt, has_moved);
    if (hunted->is_proven && luck_chance(foretold_runs(&hunt, hunted->mends)) > most_luck(&hunt)) {
        hunted->is_proven = hunted->has_toggled = false;
        ok = ok && toggle(&hunt, hunted->mends);
    }
    return ok || error_pass(error, &hunt.error);
}

/*
 * If the lines are gone, the commit that rewrote them is the one to ask. If they are not, a mending
 * came soon or not at all, so the commits after them are tried at growing strides.
 */
bool hunk_search_find_mended(const SearchPlan *plan, const FirstBad *first, const Hunted *hunted,
                             Oid *mended, Job *job, GError **error)
{
    *mended = (Oid){ 0 };
    if (!hunted->is_proven || !hunted->set || hunted->mends == MENDS_YES)
        return true;
    CommitRange since = { .base = first->bad, .tip = plan->ends.tip };
    g_autoptr(RangeGraph) line =
        range_graph_load(plan->repo, &since, true, plan->ranking, job, error);
    if (!line)
        return false;

    bool are_gone = hunted->mends == MENDS_UNKNOWN;
    for (unsigned number = line->commits->len, distance = 0; number-- > 1;) {
        const Oid *commit = range_graph_commit(line, number);
        if (!distance && !commit_reaches(plan->repo, commit, &first->bad, job))
            continue;
        distance++;
        bool is_stride = !(distance & (distance - 1));
        if (are_gone ? has_lines(hunted, commit) : !is_stride)
            continue;

        Experiment experiment = { commit, .role = "checking for a later fix" };
        const Trial *trial =
            tester_try(plan->tester, &experiment, hunted->focus, plan->passes, job, error);
        if (!trial)
            return false;
        if (focus_passes(hunted->focus, trial->outcomes))
            *mended = *commit;
        if (are_gone || oid_is_set(mended))
            break;
    }
    return true;
}
