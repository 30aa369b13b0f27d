#include "proof/proof.h"

#include "base/job_watch.h"
#include "investigation/saved.h"
#include "proof/edits.h"
#include "proof/hunk_search.h"
#include "session/marks.h"

#include <math.h>

#define MOST_SEARCHES 8

/* What usually follows the search for the commit. */
#define RUNS_FOR_HUNKS 5
#define RUNS_FOR_TOGGLE 2

/* The lines of a gap of so many commits that cannot be tested are still traced to one of them. */
#define MOST_GAP_COMMITS 20

/* A flaky test's rate is taken from so many runs, or more until so many have failed. */
#define LEAST_RATE_RUNS 10
#define MOST_RATE_RUNS 100
#define LEAST_RATE_FAILURES 4

/* A slow test that has failed so often, and never passed, gets no more than so much time. */
#define LEAST_STEADY_RUNS 3
#define TIME_FOR_RATE (30 * G_TIME_SPAN_SECOND)

#define HIGHEST_RATE 0.8

/* It must pass so often that a broken commit would do so only with this chance. */
#define CHANCE_OF_LUCK 0.005
#define MOST_PASSES 100

/* What one round of searches has found. Where runs contradict each other, another round is made. */
typedef struct {
    const ProofPlan *plan;
    SearchPlan search;
    Proof *proof;
    bool has_summary, has_found, has_unproven;
    bool is_contradicted;
    bool has_measured, rebuilds;
    GArray *edits;    /* those that take back the causes at the bad end, */
    unsigned applied; /* and how many causes that is */
    Job *job;
} Prover;

static void prover_clear(Prover *prover)
{
    g_array_unref(prover->edits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prover, prover_clear)

/* One search, for the commit and then for its hunks. */
typedef struct {
    FirstBad first;
    Hunted hunted;
    const char *open; /* the tests that were unexplained before it */
} Attempt;

static void attempt_clear(Attempt *attempt)
{
    first_bad_clear(&attempt->first);
    hunted_clear(&attempt->hunted);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

void proof_free(Proof *proof)
{
    causes_free(proof->causes);
    g_clear_pointer(&proof->candidates, g_array_unref);
    g_free(proof->patch);
    g_free(proof->output);
    g_array_unref(proof->steps);
    g_ptr_array_unref(proof->remarks);
    g_free(proof);
}

G_GNUC_PRINTF(2, 3)
static void remark(Prover *prover, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(prover->proof->remarks, g_strdup_vprintf(format, args));
    va_end(args);
}

/* Writing down what was found. */

static void sum_up(Prover *prover, const FirstBad *first)
{
    Proof *proof = prover->proof;
    Causes *causes = proof->causes;
    prover->has_summary = true;
    proof->outcome = first->outcome;
    proof->range = first->range;
    proof->plain_runs = first->plain_runs;
    g_clear_pointer(&proof->candidates, g_array_unref);
    proof->candidates = g_array_ref(first->candidates);
    g_free(proof->output);
    proof->output = first->shown ? g_strdup(first->shown->output) : NULL;

    g_free(causes->problem);
    causes->problem = g_strdup(first->problem);
    causes->good = first->ends.base;
    causes->is_shallow = first->outcome == BISECT_SHALLOW;
    causes->is_outside = first->outcome == BISECT_GOOD_FAILS || first->outcome == BISECT_NO_GOOD;
    g_array_set_size(causes->candidates, 0);
    for (unsigned i = 0; i < first->candidates->len; i++)
        g_array_append_val(causes->candidates,
                           g_array_index(first->candidates, SuspectCommit, i).commit);
}

/* Ends with no search. Takes @problem. */
static bool fall_short(Prover *prover, BisectOutcome outcome, const Trial *shown, char *problem,
                       GError **error)
{
    g_auto(Attempt) attempt = { 0 };
    bool ok = commit_search_list(&prover->search, &attempt.first, NULL, error);
    attempt.first.outcome = outcome;
    attempt.first.problem = problem;
    attempt.first.shown = shown;
    sum_up(prover, &attempt.first);
    return ok;
}

/* Of the candidates, the one that wrote all of the hunks; not set if there is no such. */
static Oid find_writer(const Prover *prover, const Attempt *attempt)
{
    const GArray *candidates = attempt->first.candidates;
    for (unsigned i = 0; i < candidates->len && candidates->len <= MOST_GAP_COMMITS; i++) {
        Commit commit = { 0 };
        if (!commit_load(prover->search.repo, &g_array_index(candidates, SuspectCommit, i).commit,
                         &commit, NULL) ||
            !commit.parent_count)
            continue;
        g_autoptr(Reversal) own =
            reversal_new(prover->search.repo, commit_parent(&commit, 0), &commit.oid, NULL, NULL);
        if (own && reversal_is_within(attempt->hunted.reversal, attempt->hunted.set, own))
            return commit.oid;
    }
    return (Oid){ 0 };
}

/* Commits that cannot be tested leave no doubt if the proven lines are the bad commit's own. */
static Oid settle_gap(const Prover *prover, Attempt *attempt)
{
    FirstBad *first = &attempt->first;
    Oid writer = find_writer(prover, attempt);
    if (!attempt->hunted.is_proven || !oid_equal(&writer, &first->bad))
        return writer;

    first->outcome = BISECT_FOUND;
    g_clear_pointer(&first->problem, g_free);
    for (unsigned i = first->candidates->len; i-- > 0;)
        if (!oid_equal(&g_array_index(first->candidates, SuspectCommit, i).commit, &writer))
            g_array_remove_index(first->candidates, i);
    return writer;
}

/* The search may have followed only some of the tests that the reversal mends at the bad end. */
static bool explains(const Attempt *attempt, size_t test)
{
    const Hunted *hunted = &attempt->hunted;
    return (hunted->focus ? hunted->focus : attempt->first.focus)[test] == FOCUS_ON ||
           (hunted->at_bad_end && attempt->open[test] == FOCUS_ON &&
            hunted->at_bad_end->outcomes[test] == RESULT_PASSES);
}

static void take_back_at_bad_end(Prover *prover, const Hunted *hunted)
{
    g_autoptr(GArray) edits = edits_copy(prover->edits);
    if (!(hunted->has_moved ? reversal_apply_moved : reversal_apply)(
            hunted->reversal, hunted->set, &prover->search.ends.tip, edits))
        return;
    g_array_unref(prover->edits);
    prover->edits = g_steal_pointer(&edits);
    prover->applied++;
}

/* The causes' own patches are for different commits, so they cannot just be joined. */
static void write_patch(Prover *prover)
{
    Proof *proof = prover->proof;
    const Cause *first = NULL, *cause;
    unsigned count = 0;
    for (size_t i = 0; (cause = causes_at(proof->causes, i)); i++) {
        count += cause->hunks->len > 0;
        if (!first && cause->patch)
            first = cause;
    }
    if (prover->applied)
        proof->patch = reversal_patch_of_edits(prover->search.repo, &prover->search.ends.tip,
                                               prover->edits, NULL);
    if (proof->patch) {
        proof->patched = prover->search.ends.tip;
        proof->left_out = count - prover->applied;
    } else if (first) {
        proof->patch = g_strdup(first->patch);
        proof->patched = first->patched;
        proof->left_out = count - 1;
    }
}

static void add_cause(Prover *prover, Attempt *attempt)
{
    const FirstBad *first = &attempt->first;
    const Hunted *hunted = &attempt->hunted;
    Cause *cause = causes_add(prover->proof->causes);
    cause->commit = first->outcome == BISECT_FOUND ? first->bad : settle_gap(prover, attempt);
    cause->hunks_certainty = hunted->is_proven ? CERTAINTY_PROVEN : CERTAINTY_LIKELY;
    cause->certainty = first->outcome == BISECT_FOUND ? cause->hunks_certainty : CERTAINTY_LIKELY;
    cause->probability = first->probability;
    cause->is_new_test = first->is_new_test;
    cause->mends = hunted->mends;

    const Failures *failures = tester_target(prover->search.tester)->failures;
    for (unsigned i = 0; failures && failures_has_tests(failures) && i < failures->all->len; i++)
        if (explains(attempt, i))
            g_ptr_array_add(cause->tests, g_strdup(failures_at(failures, i)->name));
    if (!hunted->set)
        return;

    take_back_at_bad_end(prover, hunted);
    const Oid *bad = &prover->search.ends.tip;
    g_autoptr(GError) unwritten = NULL;
    cause->patch = reversal_patch(hunted->reversal, hunted->set, bad, &unwritten);
    cause->patched = hunted->reversal->commit;
    if (unwritten)
        remark(prover, "%s", unwritten->message);
    else if (cause->patch && !g_utf8_validate(cause->patch, -1, NULL))
        remark(prover, "the patch is not UTF-8, so only --output FILE gives its exact bytes");
    for (unsigned i = 0; i < hunted->set->len; i++) {
        FaultyHunk hunk =
            reversal_describe(hunted->reversal, g_array_index(hunted->set, unsigned, i), bad);
        g_array_append_val(cause->hunks, hunk);
    }
}

/* The first search that finds a commit is the one that is summed up, and its cause comes first. */
static void write_down(Prover *prover, Attempt *attempt)
{
    const FirstBad *first = &attempt->first;
    GPtrArray *causes = prover->proof->causes->all;
    if (first->outcome == BISECT_FOUND || attempt->hunted.set)
        add_cause(prover, attempt);

    bool leads = first->outcome == BISECT_FOUND && !prover->has_found;
    if (leads && prover->has_summary) {
        remark(prover, "for other tests, %s", prover->proof->causes->problem);
        g_ptr_array_insert(causes, 0, g_ptr_array_steal_index(causes, causes->len - 1));
    } else if (first->problem && prover->has_summary) {
        remark(prover, "for other tests, %s", first->problem);
    }
    if (leads || !prover->has_summary)
        sum_up(prover, first);
    prover->has_found |= leads;
    prover->has_unproven |= !attempt->hunted.is_proven;
}

/* Searching. */

static bool attempt_once(Prover *prover, const char *open, Attempt *attempt, GError **error)
{
    const FirstBad *first = &attempt->first;
    if (!commit_search_run(&prover->search, open, &attempt->first, prover->job, error)) {
        attempt->first.outcome = BISECT_STOPPED;
        return false;
    }
    bool wants_hunks = prover->plan->wants_hunks;
    bool has_change =
        oid_is_set(&first->before) &&
        (first->outcome == BISECT_FOUND || (first->outcome == BISECT_SKIPPED && wants_hunks));
    return !has_change || hunk_search_run(&prover->search, first, open, wants_hunks,
                                          &attempt->hunted, prover->job, error);
}

static bool fails_otherwise(const FirstBad *first)
{
    return first->outcome <= BISECT_SHALLOW && first->shown &&
           !focus_count(first->focus, first->shown->outcomes, RESULT_FAILS);
}

/*
 * Later commits may change how a test fails, as by renaming a function. So the first commit at
 * which it fails in any way is tried first, but counts only if taking its hunks back mends the bad
 * end.
 */
static bool attempt_cause(Prover *prover, const char *open, Attempt *attempt, GError **error)
{
    prover->search.is_lenient = prover->plan->wants_hunks;
    bool ok = attempt_once(prover, open, attempt, error);
    if (!fails_otherwise(&attempt->first) || attempt->hunted.mends == MENDS_YES)
        return ok;
    if (!ok) {
        hunted_clear(&attempt->hunted);
        attempt->first.outcome = BISECT_STOPPED;
        return false;
    }
    attempt_clear(attempt);
    prover->search.is_lenient = false;
    return attempt_once(prover, open, attempt, error);
}

/* A failure that was mended is not this one, however alike: the search goes on after the mending.
 */
static bool attempt_lasting_cause(Prover *prover, const char *open, Attempt *attempt,
                                  GError **error)
{
    Oid base = prover->search.ends.base, mended;
    bool ok = attempt_cause(prover, open, attempt, error);
    while (ok) {
        ok = hunk_search_find_mended(&prover->search, &attempt->first, &attempt->hunted, &mended,
                                     prover->job, error);
        attempt->hunted.is_proven &= ok;
        if (!oid_is_set(&mended))
            break;
        g_autofree char *focus = g_steal_pointer(&attempt->hunted.focus);
        attempt_clear(attempt);
        prover->search.ends.base = mended;
        ok = attempt_cause(prover, focus, attempt, error);
    }
    prover->search.ends.base = base;
    return ok;
}

/* The objects of the bad end may have outlived their sources. */
static bool recheck_good_end(Prover *prover, const FirstBad *first, GError **error)
{
    Tester *tester = prover->search.tester;
    if ((first->outcome != BISECT_GOOD_FAILS && first->outcome != BISECT_NO_GOOD) ||
        !first->shown || prover->rebuilds || prover->search.failure_rate > 0)
        return true;
    Experiment experiment = { &first->shown->commit, .role = "again, with everything rebuilt" };
    return tester_touch_sources(tester, error) &&
           tester_trial(tester, &experiment, TRIAL_NEW, prover->job, error);
}

/* Takes from @open the tests that @attempt explains, or cannot. Those that a reversal leaves
 * failing stay. */
static void close_tests(Prover *prover, const Attempt *attempt, char *open)
{
    const Hunted *hunted = &attempt->hunted;
    const char *focus = hunted->focus ? hunted->focus : attempt->first.focus;
    const char *after = hunted->at_bad_end ? hunted->at_bad_end->outcomes : NULL;
    bool goes_on = false;
    for (size_t i = 0; open[i]; i++) {
        bool still_fails = after && after[i] == RESULT_FAILS;
        if ((after && after[i] == RESULT_PASSES) || (focus[i] == FOCUS_ON && !still_fails))
            open[i] = FOCUS_OFF;
        goes_on |= focus[i] == FOCUS_ON && still_fails;
    }
    if (goes_on) {
        tester_keep_reversed(prover->search.tester, hunted->reversal, hunted->set);
        prover->search.ends.base = attempt->first.bad;
    }
}

static bool find_causes(Prover *prover, GError **error)
{
    Tester *tester = prover->search.tester;
    g_autofree char *open = focus_new(tester_target(tester));
    for (unsigned searches = 0;
         strchr(open, FOCUS_ON) && searches < MOST_SEARCHES && !prover->is_contradicted;
         searches++) {
        g_auto(Attempt) attempt = { .open = open };
        bool ok = attempt_lasting_cause(prover, open, &attempt, error) &&
                  recheck_good_end(prover, &attempt.first, error);
        write_down(prover, &attempt);
        if (!ok || attempt.first.outcome == BISECT_ABORTED)
            return ok;

        bool expects_flips = prover->search.passes > 1;
        prover->is_contradicted =
            !expects_flips && ((attempt.hunted.has_toggled && !attempt.hunted.is_proven) ||
                               tester_counts(tester).has_flipped);
        close_tests(prover, &attempt, open);
    }
    if (strchr(open, FOCUS_ON) && !prover->is_contradicted)
        remark(prover, "%zu more tests fail for other causes; pick one with --test NAME",
               focus_count(open, open, FOCUS_ON));
    return true;
}

/* When runs contradict each other. */

static void expect_flakiness(Prover *prover, double rate)
{
    prover->proof->causes->failure_rate = rate;
    prover->search.failure_rate = MIN(rate, HIGHEST_RATE);
    prover->search.passes = (unsigned)MIN(
        ceil(log(CHANCE_OF_LUCK) / log(1 - prover->search.failure_rate)), MOST_PASSES);
}

static bool is_rate_known(unsigned runs, unsigned failures, int64_t spent)
{
    if (failures == runs)
        return runs >= LEAST_RATE_RUNS || (runs >= LEAST_STEADY_RUNS && spent > TIME_FOR_RATE);
    return runs >= MOST_RATE_RUNS ||
           (runs >= 2 * LEAST_RATE_RUNS && failures >= LEAST_RATE_FAILURES);
}

/* The rate is put a little low, since too high a one would make each pass count for too much. */
static bool measure_rate(Prover *prover, GError **error)
{
    Experiment experiment = { &prover->search.ends.tip, .role = "measuring flakiness" };
    unsigned runs = 0, failures = 0;
    for (int64_t began = g_get_monotonic_time();
         !is_rate_known(runs, failures, g_get_monotonic_time() - began); runs++) {
        const Trial *trial =
            tester_trial(prover->search.tester, &experiment, runs, prover->job, error);
        if (!trial)
            return false;
        failures += !strchr(trial->outcomes, RESULT_PASSES);
        experiment.role = NULL;
    }
    prover->has_measured = true;
    if (failures < runs) {
        expect_flakiness(prover, MAX(failures, 1) / (runs + sqrt(runs)));
        prover->proof->causes->failure_rate = (double)MAX(failures, 1) / runs;
    }
    return true;
}

static void forget_round(Prover *prover)
{
    prover->has_summary = prover->has_found = prover->is_contradicted = false;
    prover->has_unproven = false;
    prover->search.ends = prover->plan->ranking->range;
    g_ptr_array_set_size(prover->proof->causes->all, 0);
    g_ptr_array_set_size(prover->proof->remarks, 0);
    g_array_set_size(prover->edits, prover->applied = 0);
    tester_drop_reversed(prover->search.tester);
}

/*
 * Changes how the next round is made, and sets *@goes_on if there is any way left: results of an
 * earlier search may be stale, a test may be flaky, or the build may miss a dependency.
 */
static bool change_course(Prover *prover, bool *goes_on, GError **error)
{
    Tester *tester = prover->search.tester;
    TesterCounts counts = tester_counts(tester);
    tester_drop_reversed(tester);
    *goes_on = true;
    if (!prover->has_measured && !measure_rate(prover, error))
        return false;

    if (prover->search.failure_rate > 0) {
        job_announce(
            prover->job,
            "the test is flaky, so experiments are repeated and the answer is a probability");
    } else if (counts.reused) {
        job_announce(prover->job,
                     "saved results disagree with new ones, so the search starts again");
        tester_start_over(tester, false);
    } else if (!prover->rebuilds) {
        job_announce(
            prover->job,
            "the same code gave different results, so each experiment now rebuilds everything");
        tester_start_over(tester, prover->rebuilds = true);
    } else if (counts.has_flipped) {
        expect_flakiness(prover, HIGHEST_RATE);
    } else {
        *goes_on = false;
    }
    return true;
}

/* A toggle that held says nothing if some run then disagreed with another. */
static void doubt_causes(Prover *prover)
{
    Cause *cause;
    for (size_t i = 0; (cause = causes_at(prover->proof->causes, i)); i++)
        cause->certainty = cause->hunks_certainty = CERTAINTY_LIKELY;
}

/* A test may use a program or a plugin that its own target does not depend on. */
static bool retry_with_whole_build(Prover *prover, GError **error)
{
    Tester *tester = prover->search.tester;
    if (!tester_widen_build(tester) || !prover->has_unproven || prover->is_contradicted)
        return true;
    job_announce(prover->job,
                 "building only the failing tests' targets proved nothing, so all are now built");
    tester_start_over(tester, false);
    forget_round(prover);
    return find_causes(prover, error);
}

static bool search_in_rounds(Prover *prover, GError **error)
{
    Tester *tester = prover->search.tester;
    prover->is_contradicted = tester_counts(tester).has_flipped && prover->search.passes == 1;
    if (!prover->is_contradicted && !find_causes(prover, error))
        return false;
    if (!retry_with_whole_build(prover, error))
        return false;

    for (bool goes_on = true; prover->is_contradicted;) {
        doubt_causes(prover);
        prover->search.has_disagreed = true;
        if (!change_course(prover, &goes_on, error))
            return false;
        if (!goes_on) {
            remark(prover, "the result did not hold when it was tried again, so nothing is proven");
            break;
        }
        forget_round(prover);
        if (!find_causes(prover, error))
            return false;
    }
    if (prover->rebuilds && !prover->is_contradicted && prover->search.failure_rate <= 0)
        remark(
            prover,
            "results were consistent only with full rebuilds, so the build may miss a dependency");
    return true;
}

static bool refuse_bad_end(Prover *prover, const Trial *trial, GError **error)
{
    OidText name = oid_short(&trial->commit);
    if (strchr(trial->outcomes, RESULT_PASSES))
        return fall_short(
            prover, BISECT_BAD_PASSES, NULL,
            g_strdup_printf(
                "the failure at %s did not reproduce in %u experiments in a copy; it may be rare, "
                "or depend on something outside the repository that has changed",
                name.text, tester_counts(prover->search.tester).made),
            error);
    if (!prover->plan->failures && trial->status > STATUS_LAST_BAD)
        return fall_short(
            prover, BISECT_ABORTED, trial,
            g_strdup_printf("the command ended with status %d at %s, which aborts a bisection; to "
                            "count a crash as bad, record it with culprit run first",
                            trial->status, name.text),
            error);
    return fall_short(prover, BISECT_END_SKIPPED, trial,
                      g_strdup_printf("the bad commit, %s, %s (status %d)", name.text,
                                      prover->plan->failures
                                          ? "does not fail as the recorded run did"
                                          : "cannot be tested",
                                      trial->status),
                      error);
}

static bool prove(Prover *prover, GError **error)
{
    const CommitRange *ends = &prover->search.ends;
    bool is_reproduced;
    const Trial *trial = tester_reproduce(prover->search.tester, prover->plan->failures,
                                          &is_reproduced, prover->job, error);
    if (!trial)
        return false;
    g_array_append_val(prover->proof->steps,
                       ((BisectStep){ ends->tip, is_reproduced ? TESTED_BAD : TESTED_SKIP,
                                      trial->status, tester_counts(prover->search.tester).made }));
    if (!is_reproduced)
        return refuse_bad_end(prover, trial, error);
    if (!oid_equal(&ends->base, &ends->tip))
        return search_in_rounds(prover, error);

    /* A flaky test may have passed by luck, and some commit may still have made it flaky. */
    if (!measure_rate(prover, error))
        return false;
    if (prover->search.failure_rate > 0)
        return search_in_rounds(prover, error);
    return fall_short(
        prover, BISECT_GOOD_FAILS, trial,
        g_strdup_printf("%s passed before and now fails, so the cause is outside the repository",
                        oid_short(&ends->tip).text),
        error);
}

/* Takes @cause. */
static bool note_stop(Prover *prover, GError *cause, GError **error)
{
    g_autoptr(GError) stop = cause;
    if (!error_is(stop, ERROR_CANCELLED))
        return error_pass(error, &stop);
    if (!prover->has_summary && !fall_short(prover, BISECT_STOPPED, NULL, NULL, error))
        return false;

    Causes *causes = prover->proof->causes;
    causes->is_stopped = true;
    causes->is_outside = false;
    prover->proof->outcome = BISECT_STOPPED;
    g_free(causes->problem);
    causes->problem =
        g_strdup_printf("%s; run the same command to resume",
                        job_is_cancelled(prover->job) ? "it was stopped" : stop->message);
    return true;
}

Proof *proof_run(Repo *repo, Session *session, const ProofPlan *plan, Job *job, GError **error)
{
    const CommitRange *ends = &plan->ranking->range;
    g_autoptr(Proof) proof = g_new(Proof, 1);
    *proof = (Proof){ causes_new(plan->test.line),
                      .steps = g_array_new(false, false, sizeof(BisectStep)),
                      .remarks = g_ptr_array_new_with_free_func(g_free) };
    proof->causes->bad = ends->tip;
    g_auto(Prover) prover = { plan,
                              { repo, NULL, plan->ranking, *ends, plan->by_first_parent,
                                plan->is_outside_changed, plan->was_green, .passes = plan->repeat,
                                .runs_after = plan->wants_hunks ? RUNS_FOR_HUNKS : RUNS_FOR_TOGGLE,
                                .steps = proof->steps, .remarks = proof->remarks },
                              proof,
                              .edits = edits_new(),
                              .job = job };

    bool is_same = plan->was_green && plan->failures && oid_equal(&ends->base, &ends->tip);
    if (!is_same && oid_is_set(&ends->base) && commit_reaches(repo, &ends->base, &ends->tip, job)) {
        char *problem = g_strdup_printf("the good commit %s already contains the bad one, %s; give "
                                        "an older --good, or a newer --bad",
                                        oid_short(&ends->base).text, oid_short(&ends->tip).text);
        return fall_short(&prover, BISECT_NO_RANGE, NULL, problem, error) ? g_steal_pointer(&proof)
                                                                          : NULL;
    }

    g_autoptr(Tester) tester = prover.search.tester =
        tester_new(repo, session, &plan->test, &ends->tip, job, error);
    GError *cause = NULL;
    if (!tester || (!prove(&prover, &cause) && !note_stop(&prover, cause, error)))
        return NULL;

    write_patch(&prover);
    TesterCounts counts = tester_counts(tester);
    proof->runs = counts.made + counts.reused;
    proof->reused_runs = counts.reused;
    if (counts.reused)
        remark(&prover,
               "%u of the experiments were reused from an earlier search; --restart repeats them",
               counts.reused);
    return g_steal_pointer(&proof);
}

static bool mark_cause(const Causes *causes, const Cause *cause, Repo *repo, Session *session,
                       GError **error)
{
    OidText name = oid_hex(&cause->commit);
    g_autofree char *subject = commit_subject(repo, &cause->commit);
    g_autofree char *label = g_strconcat(subject, "; the first to fail: ", causes->command, NULL);
    Mark mark = { MARK_CONFIRMED, MARK_ON_COMMIT, name.text,
                  label,          MARK_BY_BISECT, .command = causes->command };
    return cause->certainty != CERTAINTY_PROVEN || oid_is_uncommitted(&cause->commit) ||
           session_set_mark(session, &mark, error);
}

bool proof_mark(const Proof *proof, Repo *repo, Session *session, GError **error)
{
    const Causes *causes = proof->causes;
    const Cause *cause;
    g_autoptr(Causes) old = saved_causes(session, 0);
    bool is_same_question = old && g_str_equal(old->command, causes->command) &&
                            commit_is_same(&old->bad, &causes->bad);
    for (size_t i = 0; is_same_question && (cause = causes_at(old, i)); i++)
        if (cause->certainty == CERTAINTY_PROVEN &&
            !session_clear_mark(session, MARK_ON_COMMIT, oid_hex(&cause->commit).text, error))
            return false;
    for (size_t i = 0; (cause = causes_at(causes, i)); i++)
        if (!mark_cause(causes, cause, repo, session, error))
            return false;
    return true;
}
