#include "proof/commit_search.h"

#include "investigation/saved.h"
#include "proof/range_graph.h"
#include "session/marks.h"

typedef struct {
    Repo *repo;
    unsigned repeat;
    RangeGraph *graph;
    Bisection *bisection; /* NULL for an empty range */
    BisectResult *result;
} Search;

void bisect_result_free(BisectResult *result)
{
    g_clear_pointer(&result->tester, tester_free);
    g_array_unref(result->candidates);
    g_array_unref(result->steps);
    g_ptr_array_unref(result->remarks);
    g_free(result->command);
    g_free(result->problem);
    g_free(result);
}

/* Ends the search short of an answer. @shown may be NULL. */
G_GNUC_PRINTF(4, 5)
static void give_up(Search *search, BisectOutcome outcome, const Trial *shown, const char *format,
                    ...)
{
    va_list args;
    va_start(args, format);
    search->result->problem = g_strdup_vprintf(format, args);
    va_end(args);
    search->result->outcome = outcome;
    search->result->shown = shown;
}

static void add_step(Search *search, const Trial *trial)
{
    BisectStep step = { trial, trial_result(trial), bisection_left(search->bisection) };
    g_array_append_val(search->result->steps, step);
    if (trial_aborts(trial))
        give_up(search, BISECT_ABORTED, trial,
                "the command ended with status %d at %s, which aborts a bisection; to count a "
                "crash as bad, give sh -c 'CMD || exit 1'",
                trial->status, oid_short(&trial->commit).text);
}

static void check_range(Search *search)
{
    const CommitRange *range = &search->result->ends;
    if (!oid_is_set(&range->base))
        give_up(search, BISECT_NO_GOOD, NULL,
                "no good commit is known; name one that passed: culprit bisect --good REV -- %s",
                search->result->command);
    else if (!search->bisection)
        give_up(search, BISECT_NO_RANGE, NULL,
                "the good commit %s already holds the bad one, %s; give an older --good, or a "
                "newer --bad",
                oid_short(&range->base).text, oid_short(&range->tip).text);
    else if (!search->graph->bases->len)
        g_ptr_array_add(search->result->remarks,
                        g_strdup_printf("%s shares no history with %s in this clone, so no good "
                                        "end was checked",
                                        oid_short(&range->base).text, oid_short(&range->tip).text));
    else if (!oids_contain(search->graph->bases, &range->base))
        g_ptr_array_add(
            search->result->remarks,
            g_strdup_printf("%s is no ancestor of %s, so the good end is %s, where they part",
                            oid_short(&range->base).text, oid_short(&range->tip).text,
                            oid_short(&g_array_index(search->graph->bases, Oid, 0)).text));
}

static void refuse_end(Search *search, const Trial *trial, Tested expected)
{
    OidText name = oid_short(&trial->commit);
    if (trial_result(trial) == TESTED_SKIP)
        give_up(search, BISECT_END_SKIPPED, trial,
                "the %s end, %s, cannot be tested (status %d); give another --%s",
                tested_name(expected), name.text, trial->status, tested_name(expected));
    else if (expected == TESTED_GOOD)
        give_up(search, BISECT_GOOD_FAILS, trial,
                "the good end, %s, fails too (status %d); the command must build from a clean "
                "checkout, and if it does, give an older --good",
                name.text, trial->status);
    else
        give_up(search, BISECT_BAD_PASSES, NULL,
                "the bad end, %s, passes in a clean copy; give --repeat N for a flaky test or "
                "another --bad, or look for stale build products",
                name.text);
}

static bool check_end(Search *search, const Oid *commit, Tested expected, Job *job, GError **error)
{
    const Trial *trial = tester_test(search->result->tester, commit,
                                     expected == TESTED_GOOD ? "good end" : "bad end", job, error);
    if (!trial)
        return false;
    add_step(search, trial);
    if (trial_result(trial) == expected || search->result->problem)
        return true;

    /* The fault may be the machine's, which the user will mend before asking again. */
    refuse_end(search, trial, expected);
    tester_distrust(search->result->tester, commit);
    tester_distrust(search->result->tester, range_graph_commit(search->graph, 0));
    return true;
}

static bool check_ends(Search *search, Job *job, GError **error)
{
    const GArray *bases = search->graph->bases;
    check_range(search);
    bool ok = search->result->problem ||
              check_end(search, range_graph_commit(search->graph, 0), TESTED_BAD, job, error);
    for (unsigned i = 0; ok && !search->result->problem && i < bases->len; i++)
        ok = check_end(search, &g_array_index(bases, Oid, i), TESTED_GOOD, job, error);
    return ok;
}

static void learn(Search *search, unsigned number, const Trial *trial)
{
    bisection_tell(search->bisection, number, trial_result(trial));
    add_step(search, trial);
}

/*
 * An earlier bisection may have had other weights, so all that it found counts before any run.
 * Failures go first, since a flaky test may have passed where it should not.
 */
static void recall_results(Search *search, bool failures)
{
    for (unsigned number = 1; number < search->graph->commits->len; number++) {
        const Trial *trial =
            tester_recall(search->result->tester, range_graph_commit(search->graph, number));
        if (trial && (trial_result(trial) == TESTED_BAD) == failures)
            learn(search, number, trial);
    }
}

static bool narrow(Search *search, Job *job, GError **error)
{
    recall_results(search, true);
    recall_results(search, false);
    for (unsigned next = 0; !search->result->problem && bisection_next(search->bisection, &next);) {
        g_autofree char *role = g_strdup_printf("%u left", bisection_left(search->bisection));
        const Trial *trial = tester_test(search->result->tester,
                                         range_graph_commit(search->graph, next), role, job, error);
        if (!trial)
            return false;
        learn(search, next, trial);
    }
    return true;
}

static void conclude(Search *search)
{
    unsigned bad = bisection_bad(search->bisection), left = bisection_left(search->bisection);
    const Oid *commit = range_graph_commit(search->graph, bad);
    const Trial *trial = tester_recall(search->result->tester, commit);
    g_auto(Commit) loaded = { 0 };
    if (left > 1) {
        give_up(search, BISECT_SKIPPED, trial,
                "commits that cannot be tested leave %u candidates, of which %s is known to be bad",
                left, oid_short(commit).text);
    } else if (commit_load(search->repo, commit, &loaded, NULL) && loaded.is_boundary) {
        give_up(search, BISECT_SHALLOW, trial,
                "%s is bad, but this shallow clone ends there; git fetch --unshallow brings the "
                "rest",
                oid_short(commit).text);
    } else {
        search->result->shown = trial;
        search->result->plain_runs =
            bisection_plain_runs(search->graph->nodes, bad, search->repeat) + 1 +
            search->graph->bases->len * search->repeat;
    }
}

static void sum_up(Search *search)
{
    BisectResult *result = search->result;
    result->range = search->graph->commits->len;
    for (unsigned i = 0; i < result->range; i++) {
        SuspectCommit candidate = { *range_graph_commit(search->graph, i),
                                    g_array_index(search->graph->nodes, BisectionNode, i).weight,
                                    NULL };
        if (bisection_suspects(search->bisection, i))
            g_array_append_val(result->candidates, candidate);
    }
    g_array_sort(result->candidates, suspect_commit_order);

    for (unsigned i = 0; i < result->steps->len; i++)
        result->reused += g_array_index(result->steps, BisectStep, i).trial->runs;
    result->reused -= tester_runs(search->result->tester);
    if (result->reused)
        g_ptr_array_add(result->remarks,
                        g_strdup_printf("an earlier bisection made %u of the runs; --restart "
                                        "forgets them",
                                        result->reused));
}

BisectResult *commit_search_run(Repo *repo, Session *session, const SuspectCommits *ranking,
                                const TestPlan *plan, Job *job, GError **error)
{
    g_autoptr(BisectResult) result = g_new(BisectResult, 1);
    *result = (BisectResult){
        .command = g_strdup(plan->line),
        .ends = ranking->range,
        .candidates = g_array_new(false, false, sizeof(SuspectCommit)),
        .steps = g_array_new(false, false, sizeof(BisectStep)),
        .remarks = g_ptr_array_new_with_free_func(g_free),
        .tester = tester_new(repo, session, plan, error),
    };
    g_autoptr(RangeGraph) graph =
        result->tester ? range_graph_load(repo, ranking, job, error) : NULL;
    if (!graph)
        return NULL;

    g_autoptr(Bisection) bisection = graph->nodes->len ? bisection_new(graph->nodes) : NULL;
    Search search = { repo, plan->repeat, graph, bisection, result };
    if (!check_ends(&search, job, error) || (!result->problem && !narrow(&search, job, error)))
        return NULL;
    if (!result->problem)
        conclude(&search);
    sum_up(&search);
    return g_steal_pointer(&result);
}

bool bisect_result_mark(const BisectResult *result, Repo *repo, Session *session, GError **error)
{
    g_autoptr(SavedBisection) old = saved_bisection(session, 0);
    if (old && g_str_equal(old->command, result->command) &&
        commit_is_same(&old->bad, &result->ends.tip) &&
        !session_clear_mark(session, MARK_ON_COMMIT, oid_hex(&old->first_bad).text, error))
        return false;
    if (result->outcome != BISECT_FOUND)
        return true;

    const Oid *found = &g_array_index(result->candidates, SuspectCommit, 0).commit;
    OidText name = oid_hex(found);
    g_autofree char *subject = commit_subject(repo, found);
    g_autofree char *label = g_strconcat(subject, "; the first to fail: ", result->command, NULL);
    Mark mark = { MARK_CONFIRMED, MARK_ON_COMMIT, name.text,
                  label,          MARK_BY_BISECT, .command = result->command };
    return oid_is_uncommitted(found) || session_set_mark(session, &mark, error);
}
