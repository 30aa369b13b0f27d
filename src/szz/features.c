#include "szz/features.h"

#include "szz/digest.h"
#include "szz/pool.h"

#include <math.h>

/* Commits of one author that are no further apart than this were pushed or rebased as one. */
#define TOGETHER_DAYS (2.0 / 24 / 60)

/* A change this many lines from a hunk is half as near as one at it. */
#define NEAR_LINES 10.0

/* Keeps a best that is next to nothing from counting as a whole one. */
#define DAMPING 0.2

static const char *const names[FEATURE_COUNT] = {
    [FEATURE_ORIGIN] = "origin",
    [FEATURE_CHANGED] = "changed",
    [FEATURE_MOVED] = "moved",
    [FEATURE_TOKENS] = "tokens",
    [FEATURE_TOKENS_BACK] = "tokens_back",
    [FEATURE_PUT_BACK] = "put_back",
    [FEATURE_CLOSENESS] = "closeness",
    [FEATURE_FOCUS] = "focus",
    [FEATURE_BLOCK] = "block",
    [FEATURE_FUNCTION] = "function",
    [FEATURE_SIGNATURE] = "signature",
    [FEATURE_HUNKS] = "hunks",
    [FEATURE_NEW_CODE] = "new_code",
    [FEATURE_NEARNESS] = "nearness",
    [FEATURE_FUNCTION_TURN] = "function_turn",
    [FEATURE_LATEST_IN_FILE] = "latest_in_file",
    [FEATURE_MADE_FILE] = "made_file",
    [FEATURE_RAREST_NAME] = "rarest_name",
    [FEATURE_ADDED_NAME] = "added_name",
    [FEATURE_NAMES] = "names",
    [FEATURE_REMOVED_NAMES] = "removed_names",
    [FEATURE_NAMES_BACK] = "names_back",
    [FEATURE_NAMES_AROUND] = "names_around",
    [FEATURE_NEAR_NAMES] = "near_names",
    [FEATURE_MESSAGE_NAMES] = "message_names",
    [FEATURE_MESSAGE_DROPPED] = "message_dropped",
    [FEATURE_NAMED_FUNCTION] = "named_function",
    [FEATURE_LINE_BACK] = "line_back",
    [FEATURE_LINE_COPIED] = "line_copied",
    [FEATURE_RENAMED] = "renamed",
    [FEATURE_WAS_RIGHT] = "was_right",
    [FEATURE_WORDS] = "words",
    [FEATURE_LOCAL_WORDS] = "local_words",
    [FEATURE_COSINE] = "cosine",
    [FEATURE_SUBJECT_MET] = "subject_met",
    [FEATURE_MESSAGE_LENGTH] = "message_length",
    [FEATURE_TIDYING] = "tidying",
    [FEATURE_CITES] = "cites",
    [FEATURE_FIXED_BEFORE] = "fixed_before",
    [FEATURE_CITED_ALIKE] = "cited_alike",
    [FEATURE_SAME_AUTHOR] = "same_author",
    [FEATURE_AGE] = "age",
    [FEATURE_OLDER] = "older",
    [FEATURE_RECENCY] = "recency",
    [FEATURE_REVIEW] = "review",
    [FEATURE_LANDED_LATER] = "landed_later",
    [FEATURE_ADDED] = "added",
    [FEATURE_REMOVED] = "removed",
    [FEATURE_FILES] = "files",
    [FEATURE_FIX_LENGTH] = "fix_length",
    [FEATURE_FIX_INSERTS] = "fix_inserts",
    [FEATURE_FIX_AGE] = "fix_age",
    [FEATURE_AWAY] = "away",
    [FEATURE_AWAY_BROUGHT] = "away_brought",
    [FEATURE_AWAY_DROPPED] = "away_dropped",
    [FEATURE_AWAY_LEFTOVER] = "away_leftover",
    [FEATURE_AWAY_NAMED] = "away_named",
    [FEATURE_AWAY_SUBJECT] = "away_subject",
    [FEATURE_AWAY_CODE_WORDS] = "away_code_words",
    [FEATURE_AWAY_TESTS] = "away_tests",
    [FEATURE_AWAY_FILES] = "away_files",
    [FEATURE_AWAY_FIX] = "away_fix",
};

/* These count as a share of the best among the entries, since fixes differ so much in size. */
static const FeatureKind relative[] = {
    FEATURE_MESSAGE_NAMES, FEATURE_MESSAGE_DROPPED, FEATURE_WORDS,
    FEATURE_LOCAL_WORDS,   FEATURE_HUNKS,           FEATURE_AWAY_BROUGHT,
    FEATURE_AWAY_DROPPED,  FEATURE_AWAY_CODE_WORDS, FEATURE_NAMED_FUNCTION,
};

const char *feature_name(FeatureKind kind)
{
    return names[kind];
}

static double rarest(const Pool *pool, const PoolEntry *entry, unsigned roles, bool is_gained)
{
    const Hit *hit = entry_rarest_hit(pool, entry, roles, false, is_gained);
    return hit ? 1.0 / clues_at(pool->clues, hit->clue)->commits : 0;
}

static double rarity(const Clue *clue, unsigned roles, bool of_lines)
{
    bool counts = print_is_line(clue->print) == of_lines && clue->roles & roles;
    return counts && (of_lines || clue->commits) ? 1 / sqrt(MAX(clue->commits, 1)) : 0;
}

/* The part of the clues with @roles that @entry gained, or lost. */
static double share_of(const Pool *pool, const PoolEntry *entry, unsigned roles, bool of_lines,
                       bool is_gained)
{
    double own = 0, all = DAMPING;
    for (unsigned i = 0; entry->hits && i < entry->hits->len; i++) {
        const Hit *hit = &g_array_index(entry->hits, Hit, i);
        own += hit->is_gained == is_gained
                   ? rarity(clues_at(pool->clues, hit->clue), roles, of_lines)
                   : 0;
    }
    for (unsigned i = 0; own > 0 && i < pool->clues->all->len; i++)
        all += rarity(clues_at(pool->clues, i), roles, of_lines);
    return own / all;
}

/* A root commit wrote all that nobody has touched since, which by itself says nothing against it.
 */
static bool is_mere_root(const PoolEntry *entry)
{
    return !oid_is_set(&entry->gist->parent) && !entry->origins;
}

static double part_of(unsigned own, unsigned all)
{
    return sqrt(own / (double)MAX(all, 1));
}

static void measure_hunks(const Pool *pool, const PoolEntry *entry, double *values)
{
    const PairCredit *own = &entry->pairs;
    values[FEATURE_CHANGED] = part_of(entry->wrote[LINE_REMOVED], pool->lines[LINE_REMOVED]);
    values[FEATURE_FUNCTION] = part_of(entry->wrote[LINE_FUNCTION], pool->lines[LINE_FUNCTION]);
    values[FEATURE_SIGNATURE] = part_of(entry->wrote[LINE_SIGNATURE], pool->lines[LINE_SIGNATURE]);
    values[FEATURE_TOKENS] = part_of(own->wrote, pool->pairs.wrote);
    values[FEATURE_TOKENS_BACK] = part_of(own->removed, pool->pairs.removed);
    values[FEATURE_NEW_CODE] = part_of(entry->new_spots, pool->spots);
    values[FEATURE_FUNCTION_TURN] = by_turn(entry->function_turn);
    values[FEATURE_NEARNESS] = entry->distance ? 1 / (1 + (entry->distance - 1) / NEAR_LINES) : 0;
    values[FEATURE_FOCUS] = sqrt(entry->closeness) / log(2 + entry->added);
    values[FEATURE_BLOCK] = entry->is_in_block || entry->wrote[LINE_BLOCK];
    values[FEATURE_HUNKS] = entry->spots;

    /* The author of a line that was moved here is not in the history of this place. */
    if (entry->origins && !entry->spots) {
        values[FEATURE_HUNKS] = values[FEATURE_NEARNESS] = 1;
        values[FEATURE_TOKENS] = pool->pairs.wrote ? values[FEATURE_ORIGIN] : 0;
    }
}

static void measure_lines(const Pool *pool, const PoolEntry *entry, double *values)
{
    values[FEATURE_ORIGIN] = part_of(entry->origins, pool->chains);
    values[FEATURE_MOVED] = entry_only_passed(entry) && entry->has_moved;
    values[FEATURE_LATEST_IN_FILE] = by_turn(entry->file_turn);
    values[FEATURE_MADE_FILE] = entry->has_made_file;
    values[FEATURE_PUT_BACK] =
        entry->hunk_turn ? sqrt(share_of(pool, entry, CLUES(GAINED), true, false)) : 0;
    values[FEATURE_AWAY] =
        !entry->origins && (!entry->hunk_turn || (entry->skips && !entry->has_moved));
    if (is_mere_root(entry))
        return;
    values[FEATURE_CLOSENESS] = sqrt(entry->closeness);
    values[FEATURE_AWAY_TESTS] = entry->wrote[LINE_ASIDE] > 0;
    values[FEATURE_AWAY_FILES] = log1p(entry->files);
    values[FEATURE_FILES] = log1p(entry->files);
    values[FEATURE_ADDED] = log1p(entry->added);
    values[FEATURE_REMOVED] = log1p(entry->removed);
    if (values[FEATURE_MOVED] == 0)
        measure_hunks(pool, entry, values);
}

static void measure_names(const Pool *pool, const PoolEntry *entry, double *values)
{
    /* If it once put a name at the place, and the fix has to add that again, it was right. */
    bool is_away = values[FEATURE_AWAY] > 0;
    unsigned telling = is_away ? CLUES_CHANGED : CLUES(LOST) | CLUES(KEPT);
    values[FEATURE_RAREST_NAME] = rarest(pool, entry, telling, true);
    values[FEATURE_NAMES] = share_of(pool, entry, CLUES_CHANGED, false, true);
    values[FEATURE_REMOVED_NAMES] =
        is_away ? 0 : sqrt(share_of(pool, entry, CLUES(LOST), false, true));
    values[FEATURE_NAMES_BACK] =
        is_away ? 0 : sqrt(share_of(pool, entry, CLUES(GAINED), false, false));
    values[FEATURE_MESSAGE_NAMES] = entry_clue_weight(pool, entry, CLUES(MESSAGE), false, true);
    values[FEATURE_MESSAGE_DROPPED] = entry_clue_weight(pool, entry, CLUES(MESSAGE), false, false);
    values[FEATURE_AWAY_BROUGHT] = entry_clue_weight(pool, entry, CLUES_CHANGED, false, true);
    values[FEATURE_AWAY_DROPPED] = entry_clue_weight(pool, entry, CLUES_CHANGED, false, false);
    values[FEATURE_AWAY_LEFTOVER] = rarest(pool, entry, CLUES(LOST), false);
    values[FEATURE_AWAY_NAMED] = rarest(pool, entry, CLUES(MESSAGE), true);
    values[FEATURE_ADDED_NAME] = rarest(pool, entry, CLUES(GAINED), true);
    values[FEATURE_NAMES_AROUND] = sqrt(share_of(pool, entry, CLUES(NEAR), false, true));
    values[FEATURE_NEAR_NAMES] = pool->clues->removes ? 0 : values[FEATURE_NAMES_AROUND];
    values[FEATURE_LINE_BACK] = sqrt(share_of(pool, entry, CLUES(GAINED), true, false));
    values[FEATURE_LINE_COPIED] =
        sqrt(share_of(pool, entry, CLUES(LOST) | CLUES(GAINED), true, true));
    values[FEATURE_RENAMED] = sqrt(values[FEATURE_ADDED_NAME] * values[FEATURE_AWAY_LEFTOVER]);
    values[FEATURE_NAMED_FUNCTION] = entry_visit_weight(pool, entry, CLUES(MESSAGE));
}

static void measure_message(const Pool *pool, const PoolEntry *entry, double *values)
{
    values[FEATURE_WORDS] = entry->like.words;
    values[FEATURE_LOCAL_WORDS] = entry->like.local_words;
    values[FEATURE_COSINE] = sqrt(entry->like.cosine);
    values[FEATURE_SUBJECT_MET] = entry->like.subject_met;
    values[FEATURE_AWAY_SUBJECT] = sqrt(entry->like.subject);
    values[FEATURE_AWAY_CODE_WORDS] = entry->like.code_words;
    values[FEATURE_MESSAGE_LENGTH] = log1p(entry->gist->word_count);
    values[FEATURE_TIDYING] = entry->gist->is_tidying;
    values[FEATURE_AWAY_FIX] = entry->gist->is_fix;
    values[FEATURE_CITES] = entry->gist->cited[0] != 0;
    values[FEATURE_FIXED_BEFORE] = log1p(entry->citations);
    values[FEATURE_CITED_ALIKE] = sqrt(entry->citing_cosine);
    values[FEATURE_SAME_AUTHOR] = entry->gist->author == pool->fix->author;
}

/*
 * A rebase or a push commits a whole series later, so one of the fix's own series is dated by when
 * it was written. Nor is a commit doubted for coming later while it is on a branch, or as far as
 * the fix undoes its very lines or finishes its removal of a name.
 */
static void measure_time(const Pool *pool, const PoolEntry *entry, double *values)
{
    const Gist *own = entry->gist, *fix = pool->fix;
    bool is_later = own->time > fix->author_time;
    bool is_together =
        own->author == fix->author && days_between(own->time, fix->time) <= TOGETHER_DAYS;
    bool is_of_series = is_later && (entry->is_on_branch || is_together);
    double finished = fmin(1, 2 * values[FEATURE_AWAY_LEFTOVER]); /* another commit added it */
    double undone = fmax(values[FEATURE_ORIGIN], fmax(values[FEATURE_PUT_BACK], finished));

    values[FEATURE_AGE] = log1p(is_of_series ? days_between(own->author_time, fix->author_time)
                                             : days_between(own->time, fix->time));
    values[FEATURE_REVIEW] = is_of_series ? 0 : log1p(days_between(own->author_time, own->time));
    values[FEATURE_RECENCY] =
        entry->history_turn ? log(2.0 * RECENT_MESSAGES / entry->history_turn) : 0;
    values[FEATURE_LANDED_LATER] = is_later && !entry->is_on_branch ? 1 - undone : 0;
}

static void measure_fix(const Pool *pool, size_t count, double *const *rows)
{
    double age = INFINITY;
    for (size_t i = 0; i < count; i++)
        age = rows[i][FEATURE_ORIGIN] > 0 ? fmin(age, rows[i][FEATURE_AGE]) : age;
    age = isinf(age) ? 0 : age;

    unsigned above = pool->lines[LINE_ABOVE];
    for (size_t i = 0; i < count; i++) {
        rows[i][FEATURE_FIX_AGE] = age;
        rows[i][FEATURE_FIX_LENGTH] = log1p(pool->fix->word_count);
        rows[i][FEATURE_FIX_INSERTS] = above / (double)MAX(above + pool->lines[LINE_REMOVED], 1);
        rows[i][FEATURE_OLDER] = rows[i][FEATURE_AGE] - age;
    }
}

/* If the fix restores what a later commit removed, then an earlier one had it right. */
static void measure_rivals(PoolEntry *const *entries, size_t count, double *const *rows)
{
    for (size_t later = 0; later < count; later++) {
        double restored = rows[later][FEATURE_TOKENS_BACK];
        for (size_t i = 0; restored > 0 && i < count; i++)
            if (entries[i]->file_turn > entries[later]->file_turn)
                rows[i][FEATURE_WAS_RIGHT] = fmax(rows[i][FEATURE_WAS_RIGHT], restored);
    }
}

void features_measure(const Pool *pool, PoolEntry *const *entries, size_t count,
                      double *const *rows)
{
    for (size_t i = 0; i < count; i++) {
        measure_lines(pool, entries[i], rows[i]);
        measure_names(pool, entries[i], rows[i]);
        measure_message(pool, entries[i], rows[i]);
        measure_time(pool, entries[i], rows[i]);
    }
    measure_fix(pool, count, rows);
    measure_rivals(entries, count, rows);

    for (size_t at = 0; at < G_N_ELEMENTS(relative); at++) {
        double best = 0;
        for (size_t i = 0; i < count; i++)
            best = fmax(best, rows[i][relative[at]]);
        for (size_t i = 0; i < count; i++)
            rows[i][relative[at]] /= best + DAMPING;
    }

    /*
     * Whoever wrote the fix's lines has brought in their names as a matter of course. For any other
     * commit names and words are all that there is, so they have weights of their own.
     */
    for (size_t i = 0; i < count; i++)
        for (FeatureKind kind = FEATURE_AWAY + 1; kind < FEATURE_COUNT; kind++)
            rows[i][kind] *= rows[i][FEATURE_AWAY];
}
