#include "proof/commit_search.h"

#include "proof/range_graph.h"

#include <math.h>

/* With no good end, the first step back passes the best-ranked commit, if that is so near. */
#define LONGEST_FIRST_STRIDE 16

/* After so many commits in a row that cannot be tested, the others are taken to be like them. */
#define MOST_SKIPPED_STRIDES 3
#define MOST_SKIPS 12

/* Under a flaky test, the search ends when a commit is so likely, or after so many runs. */
#define SURE_ENOUGH 0.995
#define MOST_FLAKY_RUNS 400

typedef struct {
    const SearchPlan *plan;
    FirstBad *first;
    RangeGraph *graph;
    Bisection *bisection; /* NULL for an empty range */
    GArray *untested;     /* of Oid: commits that count as good only because they lack the tests */
    bool carries_back;    /* or else all such commits count so */
    bool is_lenient;
    Job *job;
} Search;

static void search_clear(Search *search)
{
    g_clear_pointer(&search->bisection, bisection_free);
    g_clear_pointer(&search->graph, range_graph_free);
    g_clear_pointer(&search->untested, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

void first_bad_clear(FirstBad *first)
{
    g_free(first->problem);
    g_free(first->focus);
    g_clear_pointer(&first->candidates, g_array_unref);
    *first = (FirstBad){ 0 };
}

/* Ends the search short of an answer. */
G_GNUC_PRINTF(3, 4)
static void give_up(Search *search, BisectOutcome outcome, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    search->first->problem = g_strdup_vprintf(format, args);
    va_end(args);
    search->first->outcome = outcome;
}

static bool first_parent(Repo *repo, const Oid *of, Oid *parent)
{
    Commit commit = { 0 };
    if (!commit_load(repo, of, &commit, NULL) || !commit.parent_count)
        return false;
    *parent = *commit_parent(&commit, 0);
    return true;
}

static bool lacks_tests(const Search *search, const Oid *commit)
{
    return carry_is_needed(tester_carry(search->plan->tester), commit, search->first->focus);
}

static void add_step(Search *search, const Trial *trial, Tested result)
{
    GArray *steps = search->plan->steps;
    BisectStep step = { trial->commit, result, trial->status,
                        tester_known_runs(search->plan->tester, &trial->commit),
                        search->bisection ? bisection_left(search->bisection) : 0 };
    for (unsigned i = 0; i < steps->len; i++)
        if (oid_equal(&g_array_index(steps, BisectStep, i).commit, &trial->commit))
            g_array_remove_index(steps, i);
    g_array_append_val(steps, step);
}

/*
 * A test that cannot run where it is carried to does not fail there. Nor does a status say anything
 * in a history that never had the script, such as that of a merged library.
 */
static bool counts_as_absent(const Search *search, const Oid *commit, Tested result)
{
    const Oid *good = &search->first->ends.base;
    bool is_foreign = !tester_target(search->plan->tester)->failures && oid_is_set(good) &&
                      !lacks_tests(search, good);
    return (result == TESTED_SKIP || (result == TESTED_BAD && is_foreign)) &&
           lacks_tests(search, commit);
}

static Tested judge(Search *search, const Trial *trial, bool is_lenient)
{
    Tested result = focus_judge(search->first->focus, trial->outcomes, is_lenient);
    if (!tester_target(search->plan->tester)->failures && trial->status > STATUS_LAST_BAD)
        give_up(search, BISECT_ABORTED,
                "the command ended with status %d at %s, which aborts a bisection; to count a "
                "crash as bad, record it with culprit run first",
                trial->status, oid_short(&trial->commit).text);
    if (search->first->problem || result == TESTED_BAD)
        search->first->shown = trial;
    if (search->first->problem || !counts_as_absent(search, &trial->commit, result))
        return result;
    oids_add_once(search->untested, &trial->commit);
    return TESTED_GOOD;
}

/* Tests an end of the range. Sets *@trial to NULL if no run was needed. */
static bool test_end(Search *search, const Oid *commit, const char *role, const Trial **trial,
                     Tested *result, GError **error)
{
    *trial = NULL;
    *result = TESTED_GOOD;
    if (!search->carries_back && lacks_tests(search, commit)) {
        oids_add_once(search->untested, commit);
        return true;
    }

    *trial = tester_try(search->plan->tester, &(Experiment){ commit, .role = role },
                        search->first->focus, search->plan->passes, search->job, error);
    if (!*trial)
        return false;
    *result = judge(search, *trial, false);
    add_step(search, *trial, *result);
    return true;
}

/* Finding a good end. */

static unsigned first_stride(const Search *search, const Oid *from)
{
    const SuspectCommits *ranking = search->plan->ranking;
    Oid at = *from;
    for (unsigned stride = 1; ranking->ranked->len && stride <= LONGEST_FIRST_STRIDE; stride++)
        if (commit_is_same(&at, &suspect_commit_at(ranking, 0)->commit) ||
            !first_parent(search->plan->repo, &at, &at))
            return stride;
    return LONGEST_FIRST_STRIDE / 2;
}

static void say_none_is_good(Search *search, const Oid *oldest)
{
    Commit commit = { 0 };
    if (commit_load(search->plan->repo, oldest, &commit, NULL) && commit.is_boundary)
        give_up(search, BISECT_SHALLOW,
                "%s is bad, but this shallow clone ends there; run git fetch --unshallow",
                oid_short(oldest).text);
    else
        give_up(
            search, BISECT_NO_GOOD,
            "it fails in the same way at the first commit, %s, so either the cause is outside the "
            "repository, or the command does not build what it tests",
            oid_short(oldest).text);
}

static Oid step_back(Repo *repo, Oid from, unsigned steps)
{
    while (steps-- && first_parent(repo, &from, &from))
        continue;
    return from;
}

/*
 * Old history often no longer builds, and a stride may leap into it over all the good commits. So
 * they are looked for, by halving, in the @length commits before the bad commit @from.
 */
static bool look_nearer(Search *search, const Oid *from, unsigned length, bool *has_found,
                        GError **error)
{
    for (unsigned near = 0, far = length; near + 1 < far && !*has_found;) {
        unsigned middle = (near + far) / 2;
        Oid at = step_back(search->plan->repo, *from, middle);
        const Trial *trial;
        Tested result;
        if (!test_end(search, &at, "looking for a good commit", &trial, &result, error))
            return false;
        *(result == TESTED_BAD ? &near : &far) = middle;
        *has_found = result == TESTED_GOOD || search->first->problem;
        if (*has_found)
            search->first->ends.base = at;
    }
    return true;
}

/* Steps back from the bad commit @from by growing strides, to one that passes or that cannot be
 * tested. */
static bool stride_back(Search *search, Oid from, GError **error)
{
    Oid at = from, parent;
    unsigned skips = 0;
    for (unsigned stride = first_stride(search, &at);
         skips < MOST_SKIPPED_STRIDES && first_parent(search->plan->repo, &at, &parent);
         stride *= 2) {
        from = at;
        at = step_back(search->plan->repo, from, stride);
        const Trial *trial;
        Tested result;
        if (!test_end(search, &at, "looking for a good commit", &trial, &result, error))
            return false;
        search->first->ends.base = at;
        bool has_found = result == TESTED_GOOD || search->first->problem;
        if (result == TESTED_SKIP && !skips &&
            !look_nearer(search, &from, stride, &has_found, error))
            return false;
        if (has_found)
            return true;
        skips = result == TESTED_SKIP ? skips + 1 : 0;
    }

    search->is_lenient = false;
    if (skips)
        return true;
    if (search->carries_back && lacks_tests(search, &at)) {
        search->carries_back = false;
        return true;
    }
    search->first->ends.base = (Oid){ 0 };
    say_none_is_good(search, &at);
    return true;
}

/* Searching the range. */

static bool load_range(Search *search, GError **error)
{
    const SearchPlan *plan = search->plan;
    g_clear_pointer(&search->bisection, bisection_free);
    g_clear_pointer(&search->graph, range_graph_free);
    search->graph = range_graph_load(plan->repo, &search->first->ends, plan->by_first_parent,
                                     plan->ranking, search->job, error);
    if (search->graph && search->graph->nodes->len)
        search->bisection = plan->failure_rate > 0
                                ? bisection_new_flaky(search->graph->nodes, plan->failure_rate)
                                : bisection_new(search->graph->nodes);
    return search->graph != NULL;
}

static void remark_on_range(Search *search)
{
    const CommitRange *range = &search->first->ends;
    const GArray *bases = search->graph->bases;
    char *remark = NULL;
    if (!bases->len)
        remark = g_strdup_printf(
            "%s shares no history with %s in this clone, so no good commit was checked",
            oid_short(&range->base).text, oid_short(&range->tip).text);
    else if (!oids_contain(bases, &range->base) &&
             !commit_reaches(search->plan->repo, &range->tip, &range->base, NULL))
        remark = g_strdup_printf(
            "%s is not an ancestor of %s, so the search starts at their merge base, %s",
            oid_short(&range->base).text, oid_short(&range->tip).text,
            oid_short(&g_array_index(bases, Oid, 0)).text);
    if (remark &&
        g_ptr_array_find_with_equal_func(search->plan->remarks, remark, g_str_equal, NULL))
        g_free(remark);
    else if (remark)
        g_ptr_array_add(search->plan->remarks, remark);
}

/* Sets *@older to a good end that passed only by luck or for lack of the test. */
static bool check_good_ends(Search *search, Oid *older, GError **error)
{
    for (unsigned i = 0; i < search->graph->bases->len && !search->first->problem; i++) {
        const Oid *base = &g_array_index(search->graph->bases, Oid, i);
        const Trial *trial;
        Tested result;
        if (!test_end(search, base, "checking the good commit", &trial, &result, error))
            return false;
        if (result == TESTED_GOOD || search->first->problem)
            continue;

        search->first->shown = trial;
        bool was_lucky = search->plan->was_green && search->plan->failure_rate > 0;
        if (result == TESTED_BAD && (was_lucky || lacks_tests(search, base)))
            *older = *base;
        else if (result == TESTED_BAD && search->plan->is_outside_changed)
            give_up(search, BISECT_GOOD_FAILS,
                    "the good commit, %s, now fails in the same way, so the cause is outside the "
                    "repository",
                    oid_short(base).text);
        else if (result == TESTED_BAD)
            give_up(search, BISECT_GOOD_FAILS,
                    "the good commit, %s, now fails %s, so either the cause is outside the "
                    "repository, or the command does not build what it tests",
                    oid_short(base).text,
                    tester_target(search->plan->tester)->failures ? "in the same way" : "too");
        else
            give_up(search, BISECT_END_SKIPPED,
                    "the good commit, %s, cannot be tested (status %d); give another --good",
                    oid_short(base).text, trial->status);
        break;
    }
    return true;
}

static Tested learn(Search *search, unsigned number, const Trial *trial)
{
    Tested result = judge(search, trial, search->is_lenient);
    bisection_tell(search->bisection, number, result);
    add_step(search, trial, result);
    return result;
}

/* Under a flaky test each run counts alone, and @asked has how many have been counted. */
static bool test_commit(Search *search, unsigned number, unsigned *asked, Tested *result,
                        GError **error)
{
    const SearchPlan *plan = search->plan;
    const Oid *commit = range_graph_commit(search->graph, number);
    if (!search->carries_back && lacks_tests(search, commit)) {
        oids_add_once(search->untested, commit);
        bisection_tell(search->bisection, number, *result = TESTED_GOOD);
        return true;
    }

    unsigned left = bisection_left(search->bisection);
    g_autofree char *role = g_strdup_printf("%u commits left", left);
    Experiment experiment = { commit, .role = role,
                              .runs_left =
                                  plan->passes * ((unsigned)log2(left) + plan->runs_after) };
    const Trial *trial =
        plan->failure_rate > 0
            ? tester_trial(plan->tester, &experiment, asked[number]++, search->job, error)
            : tester_try(plan->tester, &experiment, search->first->focus, plan->passes, search->job,
                         error);
    if (trial)
        *result = learn(search, number, trial);
    return trial != NULL;
}

/* An earlier search may have had other weights, so all that it found counts before any run. */
static bool recall(Search *search, unsigned *asked, GError **error)
{
    Tested result;
    for (unsigned number = 1; number < search->graph->commits->len && !search->first->problem;
         number++)
        if (bisection_suspects(search->bisection, number) &&
            tester_known_runs(search->plan->tester, range_graph_commit(search->graph, number)) &&
            !test_commit(search, number, asked, &result, error))
            return false;
    return true;
}

static bool narrow(Search *search, GError **error)
{
    g_autofree unsigned *asked = g_new0(unsigned, search->graph->commits->len);
    if (!recall(search, asked, error))
        return false;

    bool is_flaky = search->plan->failure_rate > 0;
    for (unsigned next = 0, runs = 0, skips = 0;
         !search->first->problem && skips < MOST_SKIPS && bisection_next(search->bisection, &next);
         runs++) {
        if (is_flaky &&
            (runs == MOST_FLAKY_RUNS || bisection_probability(search->bisection) >= SURE_ENOUGH))
            break;
        Tested result;
        if (!test_commit(search, next, asked, &result, error))
            return false;
        skips = result == TESTED_SKIP ? skips + 1 : 0;
    }
    return true;
}

/* Whether a commit that is still in question has no parent within the range. */
static bool rests_on_good_end(const Search *search)
{
    for (unsigned i = 0; i < search->graph->nodes->len; i++)
        if (bisection_suspects(search->bisection, i) &&
            !g_array_index(search->graph->nodes, BisectionNode, i).parents->len)
            return true;
    return false;
}

static bool search_range(Search *search, Oid *older, GError **error)
{
    const CommitRange *ends = &search->first->ends;
    if (!load_range(search, error))
        return false;
    if (!search->bisection) {
        give_up(search, BISECT_NO_RANGE,
                "the good commit %s already contains the bad one, %s; give an older --good, or a "
                "newer --bad",
                oid_short(&ends->base).text, oid_short(&ends->tip).text);
        return true;
    }

    remark_on_range(search);
    /* A status alone may be any failure's. Otherwise the good end is run only if it is in doubt. */
    bool checks_first = !tester_target(search->plan->tester)->failures ||
                        search->plan->is_outside_changed || search->plan->failure_rate > 0;
    if (checks_first && !check_good_ends(search, older, error))
        return false;
    if (search->first->problem || oid_is_set(older))
        return true;
    return narrow(search, error) &&
           (checks_first || !rests_on_good_end(search) || check_good_ends(search, older, error));
}

static void conclude(Search *search)
{
    const SearchPlan *plan = search->plan;
    FirstBad *first = search->first;
    unsigned bad = bisection_bad(search->bisection), left = bisection_left(search->bisection),
             oldest = bad;
    bool is_flaky = plan->failure_rate > 0;
    for (unsigned i = bad; !is_flaky && i < search->graph->nodes->len; i++)
        oldest = bisection_suspects(search->bisection, i) ? i : oldest;

    Oid before;
    bool has_parent = first_parent(plan->repo, range_graph_commit(search->graph, oldest), &before);
    bool is_untested = has_parent && oids_contain(search->untested, &before);
    first->before = has_parent && !is_untested ? before : (Oid){ 0 };
    if (is_flaky)
        first->probability = bisection_probability(search->bisection) *
                             (1 - pow(1 - plan->failure_rate, plan->passes));

    if (is_flaky ? first->probability < 1.0 / 2 : left > 1)
        give_up(search, BISECT_SKIPPED,
                "some commits cannot be tested, so %u candidates remain, of which %s is known to "
                "be bad",
                left, oid_short(&first->bad).text);
    else if (!has_parent)
        say_none_is_good(search, &first->bad);
    else if (is_untested && lacks_tests(search, &first->bad))
        give_up(
            search, BISECT_SKIPPED,
            "%s is bad, but the failing tests were added later and cannot be run on older commits",
            oid_short(&first->bad).text);
    if (first->problem)
        return;

    first->is_new_test = is_untested;
    first->plain_runs = bisection_plain_runs(search->graph->nodes, bad, plan->passes) + 1 +
                        search->graph->bases->len * plan->passes;
}

static void list_candidates(Search *search)
{
    FirstBad *first = search->first;
    first->range = search->bisection ? search->graph->commits->len : 0;
    first->bad = first->range ? *range_graph_commit(search->graph, bisection_bad(search->bisection))
                              : first->ends.tip;
    for (unsigned i = 0; i < first->range; i++) {
        SuspectCommit candidate = { *range_graph_commit(search->graph, i),
                                    g_array_index(search->graph->nodes, BisectionNode, i).weight,
                                    NULL };
        if (bisection_suspects(search->bisection, i) &&
            (search->plan->failure_rate <= 0 || oid_equal(&candidate.commit, &first->bad)))
            g_array_append_val(first->candidates, candidate);
    }
    g_array_sort(first->candidates, suspect_commit_order);
}

static bool find(Search *search, GError **error)
{
    const CommitRange *ends = &search->first->ends;
    bool has_good_end = oid_is_set(&ends->base) && !oid_equal(&ends->base, &ends->tip);
    Oid older = has_good_end ? (Oid){ 0 } : ends->tip;
    do {
        if (oid_is_set(&older) && !stride_back(search, older, error))
            return false;
        older = (Oid){ 0 };
        if (!search->first->problem && !search_range(search, &older, error))
            return false;
    } while (oid_is_set(&older));
    return true;
}

bool commit_search_run(const SearchPlan *plan, const char *focus, FirstBad *first, Job *job,
                       GError **error)
{
    *first = (FirstBad){ .focus = g_strdup(focus),
                         .ends = plan->ends,
                         .candidates = g_array_new(false, false, sizeof(SuspectCommit)) };
    g_auto(Search) search = { plan,
                              first,
                              .untested = g_array_new(false, false, sizeof(Oid)),
                              .carries_back = true,
                              .is_lenient = plan->is_lenient,
                              .job = job };
    bool ok = find(&search, error);
    list_candidates(&search);
    if (ok && !first->problem)
        conclude(&search);
    if (ok && first->outcome <= BISECT_SHALLOW)
        first->shown = tester_try(plan->tester,
                                  &(Experiment){ &first->bad, .role = "checking the bad commit" },
                                  first->focus, plan->passes, job, error);
    return ok && (first->shown || first->outcome > BISECT_SHALLOW);
}

bool commit_search_list(const SearchPlan *plan, FirstBad *first, Job *job, GError **error)
{
    *first = (FirstBad){ .ends = plan->ends,
                         .candidates = g_array_new(false, false, sizeof(SuspectCommit)) };
    g_auto(Search) search = { plan, first, .job = job };
    if (oid_is_set(&plan->ends.base) && !load_range(&search, error))
        return false;
    list_candidates(&search);
    return true;
}
