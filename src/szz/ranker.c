#include "szz/ranker.h"

#include "base/text.h"
#include "git/ignore_revs.h"
#include "git/index.h"
#include "szz/candidates.h"
#include "szz/digest.h"
#include "szz/features.h"
#include "szz/pool.h"

#include <math.h>

/* Puts what points to an entry into sentences that a person can check, with the lines behind each.
 */

/* A name that more commits than this gained or lost is not worth a mention. */
#define RARE_COMMITS 5

#define SHOWN_WORDS 3
#define LEAST_WORDS_SHARE 0.4
#define LEAST_CITATIONS 0.1

typedef struct {
    const Pool *pool;
    const PoolEntry *entry;
    const Trace *trace;
    Candidate *candidate;
    GArray *reasons; /* the candidate's */
} Explainer;

static void add_lines(GArray *lines, const PoolEntry *entry, LineRole role)
{
    g_array_append_vals(lines, entry->lines[role]->data, entry->lines[role]->len);
}

static void add_origins(const Explainer *self, GArray *lines)
{
    for (unsigned i = 0; i < self->candidate->chains->len; i++) {
        const Chain *chain =
            chains_at(self->trace->chains, g_array_index(self->candidate->chains, unsigned, i));
        g_array_append_val(lines, chain_last_step(chain)->at);
    }
}

static void tell_changed_lines(const Explainer *self)
{
    const PoolEntry *entry = self->entry;
    Candidate *candidate = self->candidate;
    unsigned own = entry->wrote[LINE_REMOVED], all = self->pool->lines[LINE_REMOVED];
    const char *verb = entry_only_passed(entry) ? "only laid out or moved" : "wrote";
    if (own && all == 1)
        add_lines(reasons_add(candidate->reasons, "%s the line that the fix changed", verb), entry,
                  LINE_REMOVED);
    else if (own)
        add_lines(reasons_add(candidate->reasons, "%s %u of the %u lines that the fix changed",
                              verb, own, all),
                  entry, LINE_REMOVED);
    else if (candidate->skipped->len)
        add_origins(self, reasons_add(candidate->reasons, "first wrote a line that the fix %s",
                                      candidate->near < candidate->chains->len ? "changed"
                                                                               : "added below"));
    candidate_explain_skips(candidate);
}

static void tell_other_lines(const Explainer *self)
{
    static const struct {
        LineRole role;
        const char *place;
    } places[] = {
        { LINE_ABOVE, "of the code just above what the fix added" },
        { LINE_NEAR, "beside the fix" },
        { LINE_BLOCK, "of a block that the fix changed" },
        { LINE_FUNCTION, "of a function that the fix changed" },
        { LINE_NAMED, "of a function that the fix's message names" },
        { LINE_CALLED, "of a function that the changed lines call" },
        { LINE_ASIDE, "where the fix changed a test or a document" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !self->reasons->len; i++) {
        unsigned count = self->entry->wrote[places[i].role];
        if (count)
            add_lines(reasons_add(self->reasons, "wrote %u line%s %s", count, text_plural(count),
                                  places[i].place),
                      self->entry, places[i].role);
    }

    const PoolEntry *entry = self->entry;
    if (!self->reasons->len && (entry->hunk_turn || entry->function_turn))
        g_array_append_val(reasons_add(self->reasons, "once changed %s",
                                       entry->hunk_turn ? "the place of the fix"
                                                        : "a function that the fix changed"),
                           entry->touched);
}

static const Hit *rare_hit(const Explainer *self, unsigned roles, bool of_lines, bool is_gained)
{
    const Hit *hit = entry_rarest_hit(self->pool, self->entry, roles, of_lines, is_gained);
    const Clue *clue = hit ? clues_at(self->pool->clues, hit->clue) : NULL;
    return clue && clue->commits <= RARE_COMMITS &&
                   (!clue->name || name_stands_out(slice_of(clue->name)))
               ? hit
               : NULL;
}

static void tell_name(const Explainer *self, const Hit *hit)
{
    const Clue *clue = clues_at(self->pool->clues, hit->clue);
    const char *whose = "which the fix's message names";
    if (clue->roles & CLUES(GAINED))
        whose = "which the fix adds";
    else if (clue->roles & CLUES(LOST))
        whose = "which the fix removes";
    else if (clue->roles & CLUES_CHANGED)
        whose = "which the changed lines have";
    g_array_append_val(reasons_add(self->reasons, "%s %s, %s", hit->is_gained ? "added" : "removed",
                                   clue->name, whose),
                       hit->at);
}

static void tell_clues(const Explainer *self)
{
    const Hit *restored = rare_hit(self, CLUES(GAINED), true, false);
    const Hit *brought = rare_hit(self, CLUES_CHANGED | CLUES(MESSAGE), false, true);
    const Hit *dropped = rare_hit(self, CLUES_CHANGED | CLUES(MESSAGE), false, false);
    if (restored && g_ptr_array_find(self->pool->clues->paths, restored->at.file.path, NULL))
        g_array_append_val(reasons_add(self->reasons, "removed a line that the fix puts back"),
                           restored->at);
    else if (restored)
        g_array_append_val(reasons_add(self->reasons, "removed from %s a line that the fix adds",
                                       restored->at.file.path),
                           restored->at);
    if (brought)
        tell_name(self, brought);
    else if (dropped && !restored)
        tell_name(self, dropped);
}

static bool has_stem(const Gist *gist, uint32_t stem)
{
    for (uint32_t i = 0; i < gist->word_count; i++)
        if (gist->words[i] == stem)
            return true;
    return false;
}

/* In a short history, even these can be rare. */
static bool is_worth_showing(Slice word)
{
    static const char *const plain[] = { "the",  "and",  "for", "not", "that", "this",  "with",
                                         "from", "when", "was", "are", "but",  "which", "has",
                                         "have", "can",  "now", "its", "also", NULL };
    g_autofree char *lower = g_ascii_strdown(word.data, (gssize)word.len);
    return word.len > 2 && !g_strv_contains(plain, lower);
}

typedef struct {
    Slice word;
    double weight;
} Shared;

static int rarest_first(const void *left, const void *right)
{
    return COMPARE(((const Shared *)right)->weight, ((const Shared *)left)->weight);
}

static void tell_words(const Explainer *self)
{
    g_autoptr(GArray) shared = g_array_new(false, false, sizeof(Shared));
    g_autoptr(IdMap) seen = idmap_new();
    uint32_t stem;
    for (Slice rest = slice_of(self->pool->clues->message), word; stem_next(&rest, &word, &stem);) {
        if (idmap_get(seen, stem) == ID_NONE && is_worth_showing(word) &&
            has_stem(self->entry->gist, stem))
            g_array_append_val(shared, ((Shared){ word, stems_weight(&self->pool->stems, stem) }));
        idmap_set(seen, stem, 0);
    }
    g_array_sort(shared, rarest_first);

    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(shared->len, SHOWN_WORDS); i++)
        slice_append(g_string_append(list, i ? ", " : ""), g_array_index(shared, Shared, i).word);
    if (list->len)
        reasons_add(self->reasons, "both messages say: %s", list->str);
}

static void tell_history(const Explainer *self)
{
    const PoolEntry *entry = self->entry;
    if (entry->file_turn == 1)
        g_array_append_val(
            reasons_add(self->reasons, "the latest change to %s", entry->touched.file.path),
            entry->touched);
    else if (entry->file_turn)
        g_array_append_val(reasons_add(self->reasons, "change %u back from the fix in %s",
                                       entry->file_turn, entry->touched.file.path),
                           entry->touched);
    else if (entry->history_turn)
        reasons_add(self->reasons, "%u commit%s before the fix", entry->history_turn,
                    text_plural(entry->history_turn));
    else
        reasons_add(self->reasons,
                    "changed a file that the fix changed, or one that its lines came from");
}

/* Adds at least one reason to @candidate, whose chains and features are known. */
static void reasons_give(const Pool *pool, const PoolEntry *entry, const Trace *trace,
                         Candidate *candidate)
{
    Explainer self = { pool, entry, trace, candidate, candidate->reasons };
    g_assert(oid_equal(&entry->commit, &candidate->commit));
    tell_changed_lines(&self);
    tell_other_lines(&self);
    tell_clues(&self);
    if (candidate->features[FEATURE_WORDS] >= LEAST_WORDS_SHARE)
        tell_words(&self);
    if (entry->citations >= LEAST_CITATIONS)
        reasons_add(candidate->reasons, "the earlier commit %s cites it",
                    oid_short(&entry->cited_by->commit).text);
    if (!candidate->reasons->len || entry->file_turn == 1)
        tell_history(&self);
    g_assert(candidate->reasons->len > 0);
    candidate_explain_boundary(trace, candidate);
}

/* Choosing and weighing the candidates. */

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
    CRITERION_COUNT,
} Criterion;

/* How many of its best each criterion chooses. */
static const unsigned quotas[CRITERION_COUNT] = {
    [BY_LINES] = 20,         [BY_FUNCTION] = 10, [BY_OTHER_FUNCTIONS] = 4, [BY_HUNK_TURN] = 6,
    [BY_FUNCTION_TURN] = 10, [BY_FILE_TURN] = 5, [BY_HISTORY_TURN] = 2,    [BY_NAMES] = 8,
    [BY_WHOLE_LINES] = 4,    [BY_WORDS] = 6,     [BY_CITATIONS] = 3,
};

static double by_turn(unsigned turn)
{
    return turn ? 1.0 / turn : 0;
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
        return entry->words * (entry->file_turn ? 1.5 : 1);
    case BY_CITATIONS:
        return entry->citations;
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
