#include "szz/features.h"

#include "szz/digest.h"
#include "szz/pool.h"

#include <math.h>

#define DAY_SECONDS 86400.0

/* Keeps a best that is next to nothing from counting as a whole one. */
#define DAMPING 0.2

/*
 * Whoever wrote the fix's lines has brought in their names as a matter of course. For any other
 * commit names and words are all that there is, so they have weights of their own: "away".
 */
/* clang-format off */
static const Feature table[FEATURE_COUNT] = {
    [FEATURE_ORIGIN]          = { "origin",          -0.13, "Its share of the changed lines, past white space and moves" },
    [FEATURE_MOVED]           = { "moved",            2.54, "It only moved those lines" },
    [FEATURE_CLOSENESS]       = { "closeness",        1.42, "Its share of the lines around the hunks, by distance" },
    [FEATURE_BLOCK]           = { "block",            0.95, "It wrote a line of a block that the fix changed" },
    [FEATURE_HUNKS]           = { "hunks",            1.18, "At how many of the fix's hunks it once changed the lines" },
    [FEATURE_LATEST_IN_FILE]  = { "latest_in_file",   0.77, "1 / its place among the latest changes to the files" },
    [FEATURE_MADE_FILE]       = { "made_file",       -0.63, "It made one of the files" },
    [FEATURE_RAREST_NAME]     = { "rarest_name",      0.67, "How rare the rarest changed name is that it brought" },
    [FEATURE_NAMES]           = { "names",            0.86, "Its share of the changed names, by rarity" },
    [FEATURE_REMOVED_NAMES]   = { "removed_names",    0.70, "Not away, its share of the names that the fix removes" },
    [FEATURE_NAMES_BACK]      = { "names_back",       0.54, "Not away, its share of the added names that it dropped" },
    [FEATURE_NEAR_NAMES]      = { "near_names",       1.23, "Its share of the names around a fix that only adds" },
    [FEATURE_MESSAGE_NAMES]   = { "message_names",    0.83, "It brought rare names of the fix's message" },
    [FEATURE_MESSAGE_DROPPED] = { "message_dropped",  1.19, "It dropped rare names of the fix's message" },
    [FEATURE_PUT_BACK]        = { "put_back",         2.20, "Its share of the added lines, removed at that place" },
    [FEATURE_WORDS]           = { "words",            0.94, "The two messages share rare words" },
    [FEATURE_LOCAL_WORDS]     = { "local_words",      1.00, "They share words that are rare in the files' history" },
    [FEATURE_FIXED_BEFORE]    = { "fixed_before",     1.90, "Other commits of late have cited it" },
    [FEATURE_AGE]             = { "age",             -0.52, "The logarithm of its age in days" },
    [FEATURE_LANDED_LATER]    = { "landed_later",    -5.55, "It reached the trunk after the fix was written" },
    [FEATURE_TIDYING]         = { "tidying",         -0.40, "Its subject is that of a clean-up" },
    [FEATURE_AWAY]            = { "away",            -3.17, "It never changed the lines of a hunk, or only their white space" },
    [FEATURE_AWAY_BROUGHT]    = { "away_brought",     1.19, "Away, it brought rare changed names" },
    [FEATURE_AWAY_DROPPED]    = { "away_dropped",     1.93, "Away, it dropped rare changed names" },
    [FEATURE_AWAY_LEFTOVER]   = { "away_leftover",    2.61, "Away, it dropped a rare name that the fix drops too" },
    [FEATURE_AWAY_NAMED]      = { "away_named",       1.09, "Away, how rare the rarest name of the message is that it brought" },
    [FEATURE_AWAY_SUBJECT]    = { "away_subject",     1.43, "Away, its subject has the fix's words" },
    [FEATURE_AWAY_CODE_WORDS] = { "away_code_words",  1.20, "Away, its message has the words of the changed names" },
    [FEATURE_AWAY_TESTS]      = { "away_tests",       1.67, "Away, it wrote where the fix changes tests or docs" },
    [FEATURE_AWAY_FILES]      = { "away_files",       0.49, "Away, the logarithm of its files" },
    [FEATURE_AWAY_FIX]        = { "away_fix",        -0.95, "Away, its subject is that of a fix" },
};
/* clang-format on */

/* These count as a share of the best among the entries, since fixes differ so much in size. */
static const FeatureKind relative[] = {
    FEATURE_MESSAGE_NAMES, FEATURE_MESSAGE_DROPPED, FEATURE_WORDS,        FEATURE_LOCAL_WORDS,
    FEATURE_HUNKS,         FEATURE_AWAY_BROUGHT,    FEATURE_AWAY_DROPPED, FEATURE_AWAY_CODE_WORDS,
};

const Feature *feature_at(FeatureKind kind)
{
    return &table[kind];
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

static void measure_lines(const Pool *pool, const PoolEntry *entry, double *values)
{
    values[FEATURE_ORIGIN] = sqrt(entry->origins / (double)MAX(pool->chains, 1));
    values[FEATURE_MOVED] = entry_only_passed(entry) && entry->has_moved;
    values[FEATURE_LATEST_IN_FILE] = entry->file_turn ? 1.0 / entry->file_turn : 0;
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
    if (values[FEATURE_MOVED] > 0)
        return;
    values[FEATURE_BLOCK] = entry->is_in_block || entry->wrote[LINE_BLOCK];
    /* The author of a line that came from another file is not in this file's history. */
    values[FEATURE_HUNKS] = MAX(entry->spots, entry->origins > 0 ? 1U : 0U);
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
    values[FEATURE_NEAR_NAMES] =
        pool->clues->removes ? 0 : sqrt(share_of(pool, entry, CLUES(NEAR), false, true));
    values[FEATURE_MESSAGE_NAMES] = entry_clue_weight(pool, entry, CLUES(MESSAGE), false, true);
    values[FEATURE_MESSAGE_DROPPED] = entry_clue_weight(pool, entry, CLUES(MESSAGE), false, false);
    values[FEATURE_AWAY_BROUGHT] = entry_clue_weight(pool, entry, CLUES_CHANGED, false, true);
    values[FEATURE_AWAY_DROPPED] = entry_clue_weight(pool, entry, CLUES_CHANGED, false, false);
    values[FEATURE_AWAY_LEFTOVER] = rarest(pool, entry, CLUES(LOST), false);
    values[FEATURE_AWAY_NAMED] = rarest(pool, entry, CLUES(MESSAGE), true);
}

static void measure_message(const PoolEntry *entry, double *values)
{
    values[FEATURE_WORDS] = entry->words;
    values[FEATURE_LOCAL_WORDS] = entry->local_words;
    values[FEATURE_FIXED_BEFORE] = log1p(entry->citations);
    values[FEATURE_TIDYING] = entry->gist->is_tidying;
    values[FEATURE_AWAY_SUBJECT] = sqrt(entry->subject_words);
    values[FEATURE_AWAY_CODE_WORDS] = entry->code_words;
    values[FEATURE_AWAY_FIX] = entry->gist->is_fix;
}

/*
 * A rebase commits a whole branch later. So a commit is not doubted for that while it is on a
 * branch, nor as far as the fix undoes its very lines or finishes its removal of a name.
 */
static void measure_time(const Pool *pool, const PoolEntry *entry, double *values)
{
    int64_t time = entry->gist->time;
    double undone =
        fmax(values[FEATURE_ORIGIN], fmax(values[FEATURE_PUT_BACK], values[FEATURE_AWAY_LEFTOVER]));
    values[FEATURE_AGE] = log1p(fmax(0, (double)(pool->fix->time - time)) / DAY_SECONDS);
    values[FEATURE_LANDED_LATER] =
        time > pool->fix->author_time && !entry->is_on_branch ? 1 - undone : 0;
}

void features_measure(const Pool *pool, PoolEntry *const *entries, size_t count,
                      double *const *rows)
{
    for (size_t i = 0; i < count; i++) {
        measure_lines(pool, entries[i], rows[i]);
        measure_names(pool, entries[i], rows[i]);
        measure_message(entries[i], rows[i]);
        measure_time(pool, entries[i], rows[i]);
    }

    for (size_t at = 0; at < G_N_ELEMENTS(relative); at++) {
        double best = 0;
        for (size_t i = 0; i < count; i++)
            best = fmax(best, rows[i][relative[at]]);
        for (size_t i = 0; i < count; i++)
            rows[i][relative[at]] /= best + DAMPING;
    }

    for (size_t i = 0; i < count; i++)
        for (FeatureKind kind = FEATURE_AWAY + 1; kind < FEATURE_COUNT; kind++)
            rows[i][kind] *= rows[i][FEATURE_AWAY];
}

double features_sum(const double *values)
{
    double sum = 0;
    for (FeatureKind kind = 0; kind < FEATURE_COUNT; kind++)
        sum += table[kind].weight * values[kind];
    return sum;
}
