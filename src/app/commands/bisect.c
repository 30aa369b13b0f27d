/* "bisect". Where it cannot confirm a commit, it still answers with the candidates, and fails. */
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "app/suspect_commits.h"
#include "app/tester.h"
#include "proof/range_graph.h"
#include "report/bisect_report.h"
#include "session/marks.h"

typedef struct {
    Tester tester;
    RangeGraph *graph;
    Bisection *bisection; /* NULL for an empty range */
    BisectResult result;
    char *command, *problem;
} Hunt;

static void hunt_clear(Hunt *hunt)
{
    tester_clear(&hunt->tester);
    g_clear_pointer(&hunt->bisection, bisection_free);
    g_clear_pointer(&hunt->graph, range_graph_free);
    g_array_unref(hunt->result.candidates);
    g_array_unref(hunt->result.steps);
    g_ptr_array_unref(hunt->result.remarks);
    g_free(hunt->command);
    g_free(hunt->problem);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hunt, hunt_clear)

/* Ends the hunt short of an answer. @shown may be NULL. */
G_GNUC_PRINTF(4, 5)
static void give_up(Hunt *hunt, BisectOutcome outcome, const Trial *shown, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    hunt->result.problem = hunt->problem = g_strdup_vprintf(format, args);
    va_end(args);
    hunt->result.outcome = outcome;
    hunt->result.shown = shown;
}

static void add_step(Hunt *hunt, const Trial *trial)
{
    BisectStep step = { trial, trial_result(trial), bisection_left(hunt->bisection) };
    g_array_append_val(hunt->result.steps, step);
    if (trial_aborts(trial))
        give_up(hunt, BISECT_ABORTED, trial,
                "the command ended with status %d at %s, which aborts a bisection; to count a "
                "crash as bad, give sh -c 'CMD || exit 1'",
                trial->status, oid_short(&trial->commit).text);
}

static void check_range(Hunt *hunt)
{
    const CommitRange *range = &hunt->result.ranking->range;
    if (!oid_is_set(&range->base))
        give_up(hunt, BISECT_NO_GOOD, NULL,
                "no good commit is known; name one that passed: culprit bisect --good REV -- %s",
                hunt->command);
    else if (!hunt->bisection)
        give_up(hunt, BISECT_NO_RANGE, NULL,
                "the good commit %s already holds the bad one, %s; give an older --good, or a "
                "newer --bad",
                oid_short(&range->base).text, oid_short(&range->tip).text);
    else if (!hunt->graph->bases->len)
        g_ptr_array_add(hunt->result.remarks,
                        g_strdup_printf("%s shares no history with %s in this clone, so no good "
                                        "end was checked",
                                        oid_short(&range->base).text, oid_short(&range->tip).text));
    else if (!oids_contain(hunt->graph->bases, &range->base))
        g_ptr_array_add(
            hunt->result.remarks,
            g_strdup_printf("%s is no ancestor of %s, so the good end is %s, where they part",
                            oid_short(&range->base).text, oid_short(&range->tip).text,
                            oid_short(&g_array_index(hunt->graph->bases, Oid, 0)).text));
}

static void refuse_end(Hunt *hunt, const Trial *trial, Tested expected)
{
    OidText name = oid_short(&trial->commit);
    if (trial_result(trial) == TESTED_SKIP)
        give_up(hunt, BISECT_END_SKIPPED, trial,
                "the %s end, %s, cannot be tested (status %d); give another --%s",
                tested_name(expected), name.text, trial->status, tested_name(expected));
    else if (expected == TESTED_GOOD)
        give_up(hunt, BISECT_GOOD_FAILS, trial,
                "the good end, %s, fails too (status %d); the command must build from a clean "
                "checkout, and if it does, give an older --good",
                name.text, trial->status);
    else
        give_up(hunt, BISECT_BAD_PASSES, NULL,
                "the bad end, %s, passes in a clean copy; give --repeat N for a flaky test or "
                "another --bad, or look for stale build products",
                name.text);
}

static bool check_end(Hunt *hunt, const Oid *commit, Tested expected, Job *job, GError **error)
{
    const Trial *trial = tester_test(&hunt->tester, commit,
                                     expected == TESTED_GOOD ? "good end" : "bad end", job, error);
    if (!trial)
        return false;
    add_step(hunt, trial);
    if (trial_result(trial) == expected || hunt->problem)
        return true;

    /* The fault may be the machine's, which the user will mend before asking again. */
    refuse_end(hunt, trial, expected);
    tester_distrust(&hunt->tester, commit);
    tester_distrust(&hunt->tester, range_graph_commit(hunt->graph, 0));
    return true;
}

static bool check_ends(Hunt *hunt, Job *job, GError **error)
{
    const GArray *bases = hunt->graph->bases;
    check_range(hunt);
    bool ok = hunt->problem ||
              check_end(hunt, range_graph_commit(hunt->graph, 0), TESTED_BAD, job, error);
    for (unsigned i = 0; ok && !hunt->problem && i < bases->len; i++)
        ok = check_end(hunt, &g_array_index(bases, Oid, i), TESTED_GOOD, job, error);
    return ok;
}

static void learn(Hunt *hunt, unsigned number, const Trial *trial)
{
    bisection_tell(hunt->bisection, number, trial_result(trial));
    add_step(hunt, trial);
}

/*
 * An earlier bisection may have had other weights, so all that it found counts before any run.
 * Failures go first, since a flaky test may have passed where it should not.
 */
static void recall_results(Hunt *hunt, bool failures)
{
    for (unsigned number = 1; number < hunt->graph->commits->len; number++) {
        const Trial *trial = tester_recall(&hunt->tester, range_graph_commit(hunt->graph, number));
        if (trial && (trial_result(trial) == TESTED_BAD) == failures)
            learn(hunt, number, trial);
    }
}

static bool narrow(Hunt *hunt, Job *job, GError **error)
{
    recall_results(hunt, true);
    recall_results(hunt, false);
    for (unsigned next = 0; !hunt->problem && bisection_next(hunt->bisection, &next);) {
        g_autofree char *role = g_strdup_printf("%u left", bisection_left(hunt->bisection));
        const Trial *trial =
            tester_test(&hunt->tester, range_graph_commit(hunt->graph, next), role, job, error);
        if (!trial)
            return false;
        learn(hunt, next, trial);
    }
    return true;
}

static void conclude(Hunt *hunt)
{
    unsigned bad = bisection_bad(hunt->bisection), left = bisection_left(hunt->bisection);
    const Oid *commit = range_graph_commit(hunt->graph, bad);
    const Trial *trial = tester_recall(&hunt->tester, commit);
    g_auto(Commit) loaded = { 0 };
    if (left > 1) {
        give_up(hunt, BISECT_SKIPPED, trial,
                "commits that cannot be tested leave %u candidates, of which %s is known to be bad",
                left, oid_short(commit).text);
    } else if (commit_load(hunt->tester.repo, commit, &loaded, NULL) && loaded.is_boundary) {
        give_up(hunt, BISECT_SHALLOW, trial,
                "%s is bad, but this shallow clone ends there; git fetch --unshallow brings the "
                "rest",
                oid_short(commit).text);
    } else {
        hunt->result.shown = trial;
        hunt->result.plain_runs =
            bisection_plain_runs(hunt->graph->nodes, bad, hunt->tester.repeat) + 1 +
            hunt->graph->bases->len * hunt->tester.repeat;
    }
}

static void sum_up(Hunt *hunt)
{
    BisectResult *result = &hunt->result;
    result->range = hunt->graph->commits->len;
    for (unsigned i = 0; i < result->range; i++) {
        SuspectCommit candidate = { *range_graph_commit(hunt->graph, i),
                                    g_array_index(hunt->graph->nodes, BisectionNode, i).weight,
                                    NULL };
        if (bisection_suspects(hunt->bisection, i))
            g_array_append_val(result->candidates, candidate);
    }
    g_array_sort(result->candidates, suspect_commit_order);

    for (unsigned i = 0; i < result->steps->len; i++)
        result->reused += g_array_index(result->steps, BisectStep, i).trial->runs;
    result->reused -= hunt->tester.runs;
    if (result->reused)
        g_ptr_array_add(result->remarks,
                        g_strdup_printf("an earlier bisection made %u of the runs; --restart "
                                        "forgets them",
                                        result->reused));
}

static bool search(Hunt *hunt, Job *job, GError **error)
{
    hunt->graph = range_graph_load(hunt->tester.repo, hunt->result.ranking, job, error);
    if (!hunt->graph)
        return false;
    if (hunt->graph->nodes->len)
        hunt->bisection = bisection_new(hunt->graph->nodes);
    if (!check_ends(hunt, job, error) || (!hunt->problem && !narrow(hunt, job, error)))
        return false;

    if (!hunt->problem)
        conclude(hunt);
    sum_up(hunt);
    return true;
}

/* A new answer to the same question takes the place of the old one's mark. */
static bool move_mark(Session *session, const json_t *answer, GError **error)
{
    g_auto(SavedResult) old = { 0 };
    if (!session_load_result(session, "bisect", 0, &old, error))
        return false;
    bool is_same =
        json_equal(json_object_get(old.answer, "command"), json_object_get(answer, "command")) &&
        json_equal(json_object_get(old.answer, "bad"), json_object_get(answer, "bad"));
    if (is_same &&
        !session_clear_mark(session, MARK_ON_COMMIT, json_get_text(old.answer, "first_bad"), error))
        return false;

    g_autofree char *label = g_strconcat(json_get_text(answer, "subject"), MARK_COMMAND_INTRO,
                                         json_get_text(answer, "command"), NULL);
    Mark mark = { MARK_CONFIRMED, MARK_ON_COMMIT, json_get_text(answer, "first_bad"),
                  label,          MARK_BY_BISECT, 0 };
    return !*mark.name || session_set_mark(session, &mark, error);
}

/* A bisection that never got past its ends must not replace the answer of one that did. */
static bool keep(App *app, const Request *request, const Hunt *hunt, Answer *answer, Job *job,
                 GError **error)
{
    BisectOutcome outcome = hunt->result.outcome;
    if (!hunt->tester.session ||
        (outcome != BISECT_FOUND && outcome != BISECT_SKIPPED && outcome != BISECT_SHALLOW))
        return true;

    g_autoptr(GError) cause = NULL;
    if (!move_mark(hunt->tester.session, answer->json, &cause))
        job_notice(job, "the commit is not marked: %s", cause->message);
    if (!answer->run)
        answer->run = run_new();
    return evidence_keep(app, request, answer, job, error);
}

bool command_bisect(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!app_repo(app, error)) {
        g_prefix_error(error, "there is no history to bisect: ");
        return false;
    }
    g_autoptr(GPtrArray) no_files = g_ptr_array_new();
    g_autoptr(SuspectCommits) ranking =
        suspect_commits_ask(app, request, no_files, GOOD_IS_NEEDED, &answer->run, job, error);
    if (!ranking)
        return false;

    g_auto(Hunt) hunt = { .command = request_quote_operands(request) };
    hunt.result = (BisectResult){
        .command = hunt.command,
        .ranking = ranking,
        .candidates = g_array_new(false, false, sizeof(SuspectCommit)),
        .steps = g_array_new(false, false, sizeof(BisectStep)),
        .remarks = g_ptr_array_new_with_free_func(g_free),
    };
    if (!tester_open(&hunt.tester, app, request, job, error) || !search(&hunt, job, error))
        return false;

    answer->json = bisect_to_json(hunt.tester.repo, &hunt.result, evidence_rows(app, request));
    answer->failure = g_strdup(hunt.problem);
    return keep(app, request, &hunt, answer, job, error);
}
