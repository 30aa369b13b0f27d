#include "szz/ranker.h"

#include "base/text.h"
#include "git/ignore_revs.h"
#include "git/index.h"
#include "szz/candidates.h"
#include "szz/model.h"
#include "szz/ranker_reasons.h"

#include <math.h>

/* What can get a commit chosen to be weighed. */
typedef enum {
    BY_LINES,
    BY_FUNCTION,
    BY_OTHER_FUNCTIONS,
    BY_HUNK_TURN,
    BY_FUNCTION_TURN,
    BY_FILE_TURN,
    BY_HISTORY_TURN,
    BY_NAMES,
    BY_WHOLE_LINES,
    BY_WORDS,
    BY_CITATIONS,
    BY_COSINE,
    BY_NAMED_FUNCTIONS,
    BY_FUNCTION_NAME,
    BY_AUTHOR,
    BY_DISTANCE,
    CRITERION_COUNT,
} Criterion;

/* How many of its best each criterion chooses. */
static const unsigned quotas[CRITERION_COUNT] = {
    [BY_LINES] = 20,          [BY_FUNCTION] = 10,     [BY_OTHER_FUNCTIONS] = 4, [BY_HUNK_TURN] = 6,
    [BY_FUNCTION_TURN] = 10,  [BY_FILE_TURN] = 5,     [BY_HISTORY_TURN] = 2,    [BY_NAMES] = 8,
    [BY_WHOLE_LINES] = 4,     [BY_WORDS] = 6,         [BY_CITATIONS] = 4,       [BY_COSINE] = 4,
    [BY_NAMED_FUNCTIONS] = 3, [BY_FUNCTION_NAME] = 2, [BY_AUTHOR] = 2,          [BY_DISTANCE] = 2,
};

static double recency(const Pool *pool, const PoolEntry *entry)
{
    return 1 / log(2 + days_between(entry->gist->time, pool->fix->time));
}

static double score_by(const Pool *pool, const PoolEntry *entry, Criterion criterion)
{
    unsigned names = CLUES_CHANGED | CLUES(MESSAGE);
    switch (criterion) {
    case BY_LINES:
        return entry->closeness + (entry->origins > 0);
    case BY_FUNCTION:
        return entry->wrote[LINE_FUNCTION] + entry->wrote[LINE_BLOCK];
    case BY_OTHER_FUNCTIONS:
        return 3.0 * entry->wrote[LINE_NAMED] + entry->wrote[LINE_CALLED] +
               10.0 * entry->wrote[LINE_ASIDE];
    case BY_HUNK_TURN:
        return by_turn(entry->hunk_turn);
    case BY_FUNCTION_TURN:
        return by_turn(entry->function_turn);
    case BY_FILE_TURN:
        return by_turn(entry->file_turn);
    case BY_HISTORY_TURN:
        return by_turn(entry->history_turn);
    case BY_NAMES:
        return entry_clue_weight(pool, entry, names, false, true) +
               entry_clue_weight(pool, entry, names, false, false);
    case BY_WHOLE_LINES:
        return entry_clue_weight(pool, entry, CLUES(GAINED), true, false) +
               entry_clue_weight(pool, entry, CLUES(LOST) | CLUES(GAINED), true, true);
    case BY_WORDS:
        return entry->like.words * (entry->file_turn ? 1.5 : 1);
    case BY_CITATIONS:
        return entry->citations + entry->citing_cosine + entry->is_cited_nearby / 2.0;
    case BY_COSINE:
        return entry->like.cosine;
    case BY_NAMED_FUNCTIONS:
        return entry_visit_weight(pool, entry, CLUES(MESSAGE)) * recency(pool, entry);
    case BY_FUNCTION_NAME:
        return entry_clue_weight(pool, entry, CLUES(FUNCTION), false, true) * recency(pool, entry);
    case BY_AUTHOR:
        return entry->gist->author == pool->fix->author ? entry->like.cosine * recency(pool, entry)
                                                        : 0;
    case BY_DISTANCE:
        return entry->hunk_turn ? 0 : by_turn(entry->distance) * recency(pool, entry);
    default:
        g_assert_not_reached();
    }
}

typedef struct {
    PoolEntry *entry;
    double score;
} Scored;

static int highest_first(const void *left, const void *right)
{
    return COMPARE(((const Scored *)right)->score, ((const Scored *)left)->score);
}

/* A merge, or a commit that blame is told to ignore, answers only for lines that it made. */
static bool is_eligible(const Pool *pool, const PoolEntry *entry, int64_t before)
{
    bool is_sweep =
        oid_is_set(&entry->gist->merged) || ignore_revs_listed(pool->repo, &entry->commit);
    return entry->gist->author_time <= before && (!is_sweep || entry->origins);
}

/* Marks the best few by each criterion, and reads the rest of their changes. */
static bool choose(Pool *pool, int64_t before, GError **error)
{
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(Scored));
    for (Criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        g_array_set_size(queue, 0);
        for (unsigned i = 0; i < pool->entries->len; i++) {
            Scored scored = { pool_at(pool, i), score_by(pool, pool_at(pool, i), criterion) };
            if (scored.score > 0 && is_eligible(pool, scored.entry, before))
                g_array_append_val(queue, scored);
        }
        g_array_sort(queue, highest_first);
        for (unsigned i = 0; i < MIN(queue->len, quotas[criterion]); i++)
            g_array_index(queue, Scored, i).entry->is_chosen = true;
    }

    for (unsigned i = 0; i < pool->entries->len; i++)
        if (pool_at(pool, i)->is_chosen && !pool_read_whole(pool, pool_at(pool, i), error))
            return false;
    return true;
}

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
        total += candidate_at(trace, i)->score = exp(model_sum(candidate_at(trace, i)->features));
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
    for (unsigned i = 0; i < pool->entries->len; i++) {
        PoolEntry *entry = pool_at(pool, i);
        if (!entry->is_chosen)
            continue;
        if (!commit_book_add(trace->commits, pool->repo, &entry->commit, error))
            return false;
        Candidate *candidate = candidates_add(trace, &entry->commit);
        candidate->features = g_new0(double, FEATURE_COUNT);
        g_ptr_array_add(chosen, entry);
        g_ptr_array_add(rows, candidate->features);
    }

    features_measure(pool, (PoolEntry **)chosen->pdata, chosen->len, (double **)rows->pdata);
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
    if (!pool || !choose(pool, trace->options.before, error) ||
        !chains_add_commits(trace->chains, repo, trace->commits, job, error) ||
        !add_candidates(trace, pool, error))
        return false;

    score(trace);
    trace->only_adds = !clues->removes;
    if (clues->unread)
        trace_add_remark(trace,
                         g_strdup_printf("the fix is large, and its last %u file%s went unread",
                                         clues->unread, text_plural(clues->unread)));
    for (unsigned i = 0; i < pool->entries->len; i++)
        *too_late += (pool_at(pool, i)->origins || pool_at(pool, i)->closeness > 0) &&
                     pool_at(pool, i)->gist->author_time > trace->options.before;
    return true;
}
