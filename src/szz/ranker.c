#include "szz/ranker.h"

#include "base/text.h"
#include "git/index_build.h"
#include "szz/candidates.h"
#include "szz/features.h"
#include "szz/reasons.h"

#include <math.h>

static int best_first(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    int order = COMPARE(b->score, a->score);
    order = order ? order : COMPARE(b->time, a->time);
    return order ? order : oid_compare(&a->commit, &b->commit);
}

static void score(Trace *trace)
{
    double total = 0;
    for (unsigned i = 0; i < trace->candidates->len; i++)
        total += candidate_at(trace, i)->score =
            exp(features_sum(candidate_at(trace, i)->features));
    for (unsigned i = 0; i < trace->candidates->len; i++)
        candidate_at(trace, i)->score /= total;

    g_array_sort(trace->candidates, best_first);
    if (trace->candidates->len) {
        candidate_at(trace, 0)->is_answer = true;
        trace->is_clear =
            candidate_at(trace, 0)->score >= CLEAR_SHARE &&
            !commit_book_get(trace->commits, &candidate_at(trace, 0)->commit)->is_boundary;
    }
}

static bool add_candidates(Trace *trace, const Pool *pool, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (unsigned i = 0; i < pool->leads->len; i++) {
        Lead *lead = pool_at(pool, i);
        if (!lead->is_chosen)
            continue;
        if (!commit_book_add(trace->commits, pool->repo, &lead->commit, error))
            return false;
        Candidate *candidate = candidates_add(trace, &lead->commit);
        candidate->features = g_new0(double, FEATURE_COUNT);
        g_ptr_array_add(chosen, lead);
        g_ptr_array_add(rows, candidate->features);
    }

    features_measure(pool, (Lead **)chosen->pdata, chosen->len, (double **)rows->pdata);
    candidates_attach_chains(trace);
    for (unsigned i = 0; i < chosen->len; i++)
        reasons_give(pool, chosen->pdata[i], trace, candidate_at(trace, i));
    return true;
}

bool ranker_weigh(Trace *trace, Repo *repo, unsigned *too_late, Job *job, GError **error)
{
    g_autoptr(Clues) clues =
        clues_find(repo, commit_book_get(trace->commits, &trace->fix), job, error);
    if (!clues || !clues->sites->len)
        return clues != NULL;

    /* Without the index, each file's history would take a walk over every commit. */
    g_autoptr(Pool) pool = index_ensure(repo, &clues->parent, job, error)
                               ? pool_gather(repo, clues, trace, job, error)
                               : NULL;
    if (!pool || !chains_add_commits(trace->chains, repo, trace->commits, job, error) ||
        !add_candidates(trace, pool, error))
        return false;

    score(trace);
    trace->only_adds = !clues->removes;
    if (clues->unread)
        trace_add_remark(trace,
                         g_strdup_printf("the fix is large, and its last %u file%s went unread",
                                         clues->unread, text_plural(clues->unread)));
    for (unsigned i = 0; i < pool->leads->len; i++)
        *too_late += (pool_at(pool, i)->origins || pool_at(pool, i)->closeness > 0) &&
                     pool_at(pool, i)->gist->author_time > trace->options.before;
    return true;
}
