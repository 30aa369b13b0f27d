#include "proof/tryout.h"

#include "proof/edits.h"
#include "proof/hunk_order.h"
#include "session/marks.h"

void tryout_free(Tryout *tryout)
{
    g_clear_pointer(&tryout->proof, proof_free);
    g_free(tryout->name);
    g_free(tryout);
}

static Reversal *reversal_of(Repo *repo, const Oid *oid, const Oid *bad, Job *job, GError **error)
{
    Commit commit = { 0 };
    if (!commit_load(repo, oid, &commit, error))
        return NULL;
    if (!commit.parent_count) {
        error_set(error, ERROR_USAGE, "%s has no parent in this clone, so it cannot be reverted",
                  oid_short(oid).text);
        return NULL;
    }
    if (!commit_is_same(oid, bad) && !commit_reaches(repo, bad, oid, job)) {
        error_set(error, ERROR_USAGE, "%s is not in the history of the run that failed",
                  oid_short(oid).text);
        return NULL;
    }
    return reversal_new(repo, commit_parent(&commit, 0), oid, job, error);
}

static bool overlaps(LineSpan span, uint32_t first, uint32_t count)
{
    return count && span.first < first + count && first < span.end;
}

static bool is_chosen(const Reversal *reversal, unsigned index, const TryoutChoice *choice,
                      const Oid *bad)
{
    const ChangedHunk *hunk = reversal_hunk(reversal, index);
    if (!choice->path)
        return true;
    if (!choice->line_at_bad_end)
        return hunk->file->path == choice->path &&
               (overlaps(choice->removed, hunk->lines.old_start, hunk->lines.old_count) ||
                overlaps(choice->added, hunk->lines.new_start, hunk->lines.new_count));

    FaultyHunk now = reversal_describe(reversal, index, bad);
    bool is_there = now.line == choice->line_at_bad_end && g_str_equal(now.path, choice->path);
    g_free(now.path);
    g_free(now.function);
    g_free(now.diff);
    return is_there;
}

static GArray *choose_hunks(const Reversal *reversal, const TryoutChoice *choice, const Oid *bad)
{
    GArray *set = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < reversal->hunks->len; i++)
        if (is_chosen(reversal, i, choice, bad))
            g_array_append_val(set, i);
    return set;
}

static void describe(Tryout *tryout, const Reversal *reversal, const GArray *set)
{
    const TryoutChoice *choice = &tryout->choice;
    if (!choice->path) {
        tryout->name =
            g_strdup(oid_is_uncommitted(&choice->commit) ? "the uncommitted changes"
                                                         : oid_short(&choice->commit).text);
        return;
    }

    tryout->starts = (LineSpan){ UINT32_MAX, 0 };
    for (unsigned i = 0; i < set->len; i++) {
        const ChangedHunk *hunk = reversal_hunk(reversal, g_array_index(set, unsigned, i));
        tryout->path = hunk->file->path;
        tryout->starts.first = MIN(tryout->starts.first, hunk->lines.new_start);
        tryout->starts.end = MAX(tryout->starts.end, hunk->lines.new_start + 1);
    }
    uint32_t line = choice->line_at_bad_end ? choice->line_at_bad_end : tryout->starts.first;
    tryout->name = g_strdup_printf("%s:%u", choice->path, line);
}

static bool applies(const Reversal *reversal, const GArray *set, const Oid *bad)
{
    g_autoptr(GArray) edits = edits_new();
    return reversal_apply(reversal, set, bad, edits);
}

static void spare_tests(const Tester *tester, const Reversal *reversal, GArray *set)
{
    for (unsigned i = set->len; i-- > 0;)
        if (tester_would_lose_test(tester, reversal, g_array_index(set, unsigned, i)))
            g_array_remove_index(set, i);
}

static void judge(Tryout *tryout, const char *before, const char *after)
{
    unsigned same = 0, unknown = 0;
    for (size_t i = 0; before[i]; i++) {
        if (before[i] != RESULT_FAILS)
            continue;
        tryout->tests++;
        tryout->passing += after[i] == RESULT_PASSES;
        same += after[i] == RESULT_FAILS;
        unknown += after[i] == RESULT_UNKNOWN;
    }
    if (tryout->passing)
        tryout->outcome = tryout->passing == tryout->tests ? TRYOUT_PASSES : TRYOUT_PASSES_IN_PART;
    else if (same == tryout->tests)
        tryout->outcome = TRYOUT_FAILS;
    else
        tryout->outcome = unknown ? TRYOUT_UNTESTABLE : TRYOUT_FAILS_OTHERWISE;
}

static Proof *proof_of(const ProofPlan *plan, const Tester *tester, const Reversal *reversal,
                       const GArray *set, const Trial *trial)
{
    const CommitRange *ends = &plan->ranking->range;
    Proof proof = { causes_new(plan->test.line),
                    .patch = reversal_patch(reversal, set, &ends->tip, NULL),
                    .outcome = BISECT_TRIED,
                    .candidates = g_array_new(false, false, sizeof(SuspectCommit)),
                    .steps = g_array_new(false, false, sizeof(BisectStep)),
                    .runs = tester_counts(tester).made,
                    .remarks = g_ptr_array_new_with_free_func(g_free) };
    proof.causes->good = ends->base;
    proof.causes->bad = ends->tip;
    proof.causes->is_tried = true;

    Cause *cause = causes_add(proof.causes);
    cause->commit = reversal->commit;
    cause->certainty = cause->hunks_certainty = CERTAINTY_LIKELY;
    cause->mends = MENDS_YES;
    cause->patch = g_strdup(proof.patch);
    const Failures *failures = tester_target(tester)->failures;
    for (unsigned i = 0; failures && failures_has_tests(failures) && i < failures->all->len; i++)
        if (trial->outcomes[i] == RESULT_PASSES)
            g_ptr_array_add(cause->tests, g_strdup(failures_at(failures, i)->name));
    for (unsigned i = 0; i < set->len; i++) {
        FaultyHunk hunk = reversal_describe(reversal, g_array_index(set, unsigned, i), &ends->tip);
        g_array_append_val(cause->hunks, hunk);
    }
    return g_memdup2(&proof, sizeof proof);
}

static bool run_tests(Tryout *tryout, Tester *tester, const ProofPlan *plan,
                      const Reversal *reversal, GArray *set, Job *job, GError **error)
{
    bool is_reproduced;
    const Trial *before = tester_reproduce(tester, plan->failures, &is_reproduced, job, error);
    if (!before)
        return false;
    if (!is_reproduced)
        return error_set(error, ERROR_FAILED,
                         "nothing was tried, since the failure does not reproduce in a copy");
    if (tester_counts(tester).has_flipped)
        return error_set(
            error, ERROR_FAILED,
            "nothing was tried, since the failure is flaky and one experiment proves nothing");

    spare_tests(tester, reversal, set);
    if (!set->len)
        return error_set(error, ERROR_USAGE, "reverting %s would remove a failing test, not fix it",
                         tryout->name);
    tryout->is_whole_commit = set->len == reversal->hunks->len;

    Experiment experiment = { &plan->ranking->range.tip, reversal, set, "trying" };
    const Trial *after = tester_trial(tester, &experiment, TRIAL_NEW, job, error);
    if (!after)
        return false;
    judge(tryout, before->outcomes, after->outcomes);
    if (tryout->passing)
        tryout->proof = proof_of(plan, tester, reversal, set, after);
    return true;
}

Tryout *tryout_run(Repo *repo, Session *session, const ProofPlan *plan, const TryoutChoice *choice,
                   Job *job, GError **error)
{
    const Oid *bad = &plan->ranking->range.tip;
    g_autoptr(Reversal) reversal = reversal_of(repo, &choice->commit, bad, job, error);
    if (!reversal || !hunks_order(reversal, plan->ranking, job, error))
        return NULL;
    g_autoptr(GArray) set = choose_hunks(reversal, choice, bad);
    if (!set->len) {
        error_set(error, ERROR_USAGE, "there is no change here to revert");
        return NULL;
    }

    g_autoptr(Tryout) tryout = g_new(Tryout, 1);
    *tryout = (Tryout){ *choice };
    describe(tryout, reversal, set);
    if (!applies(reversal, set, bad)) {
        error_set(error, ERROR_FAILED,
                  "%s cannot be reverted, since later commits changed the same lines",
                  tryout->name);
        return NULL;
    }
    g_autoptr(Tester) tester = tester_new(repo, session, &plan->test, bad, job, error);
    bool ok = tester && run_tests(tryout, tester, plan, reversal, set, job, error);
    return ok ? g_steal_pointer(&tryout) : NULL;
}

bool tryout_mark(const Tryout *tryout, const char *command, Repo *repo, Session *session,
                 GError **error)
{
    const Oid *commit = &tryout->choice.commit;
    if (tryout->outcome != TRYOUT_FAILS || oid_is_uncommitted(commit) ||
        !(tryout->is_whole_commit || tryout->choice.path))
        return true;

    OidText hash = oid_hex(commit);
    g_autofree char *subject = commit_subject(repo, commit);
    g_autofree char *hunks = NULL;
    g_autofree char *label =
        tryout->is_whole_commit
            ? g_strdup_printf("%s %s; it fails without this too", oid_short(commit).text, subject)
            : g_strdup_printf("%s of %s; it fails without this hunk too", tryout->name,
                              oid_short(commit).text);
    Mark mark = {
        MARK_RULED_OUT, MARK_ON_COMMIT, hash.text, label, MARK_BY_TRY, .command = command
    };
    if (!tryout->is_whole_commit) {
        mark.subject = MARK_ON_HUNKS;
        mark.name = hunks = g_strdup_printf("%s:%s:%u-%u", hash.text, tryout->path,
                                            tryout->starts.first, tryout->starts.end - 1);
    }
    g_autoptr(Marks) marks = session_load_marks(session, error);
    return marks && (marks_find(marks, mark.subject, mark.name) != MARK_NONE ||
                     session_set_mark(session, &mark, error));
}
