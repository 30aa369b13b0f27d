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
    [FEATURE_ORIGIN]          = { "origin",           0.42, "Its share of the changed lines, past white space and moves" },
    [FEATURE_MOVED]           = { "moved",            1.65, "It only moved those lines" },
    [FEATURE_CLOSENESS]       = { "closeness",        1.64, "Its share of the lines around the hunks, by distance" },
    [FEATURE_BLOCK]           = { "block",            0.82, "It wrote a line of a block that the fix changed" },
    [FEATURE_LATEST_IN_FILE]  = { "latest_in_file",   0.80, "1 / its place among the latest changes to the files" },
    [FEATURE_MADE_FILE]       = { "made_file",       -0.64, "It made one of the files" },
    [FEATURE_RAREST_NAME]     = { "rarest_name",      0.72, "How rare the rarest changed name is that it brought" },
    [FEATURE_NAMES]           = { "names",            0.88, "Its share of the changed names, by rarity" },
    [FEATURE_MESSAGE_NAMES]   = { "message_names",    1.30, "It brought rare names of the fix's message" },
    [FEATURE_RESTORED]        = { "restored",         0.40, "It removed lines that the fix puts back" },
    [FEATURE_PUT_BACK]        = { "put_back",         1.96, "Its share of the added lines, removed at that place" },
    [FEATURE_WORDS]           = { "words",            2.02, "The two messages share rare words" },
    [FEATURE_FIXED_BEFORE]    = { "fixed_before",     2.50, "Other commits of late have cited it" },
    [FEATURE_AGE]             = { "age",             -0.51, "The logarithm of its age in days" },
    [FEATURE_LANDED_LATER]    = { "landed_later",    -5.16, "It was committed after the fix was written" },
    [FEATURE_TIDYING]         = { "tidying",         -0.38, "Its subject is that of a clean-up" },
    [FEATURE_AWAY]            = { "away",            -3.88, "It never changed the lines of a hunk, or only their white space" },
    [FEATURE_AWAY_BROUGHT]    = { "away_brought",     1.76, "Away, it brought rare changed names" },
    [FEATURE_AWAY_DROPPED]    = { "away_dropped",     2.65, "Away, it dropped rare changed names" },
    [FEATURE_AWAY_LEFTOVER]   = { "away_leftover",    2.80, "Away, it dropped a rare name that the fix drops too" },
    [FEATURE_AWAY_SUBJECT]    = { "away_subject",     1.35, "Away, its subject has the fix's words" },
    [FEATURE_AWAY_CODE_WORDS] = { "away_code_words",  0.91, "Away, its message has the words of the fix's code" },
    [FEATURE_AWAY_TESTS]      = { "away_tests",       1.26, "Away, it wrote where the fix changes tests or docs" },
    [FEATURE_AWAY_FILES]      = { "away_files",       0.49, "Away, the logarithm of its files" },
    [FEATURE_AWAY_FIX]        = { "away_fix",        -0.82, "Away, its subject is that of a fix" },
};
/* clang-format on */

/* These count as a share of the best among the entries, since fixes differ so much in size. */
static const FeatureKind relative[] = {
    FEATURE_MESSAGE_NAMES, FEATURE_RESTORED,     FEATURE_WORDS,
    FEATURE_AWAY_BROUGHT,  FEATURE_AWAY_DROPPED, FEATURE_AWAY_CODE_WORDS,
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

static void measure(const Pool *pool, const PoolEntry *entry, double *values)
{
    const Gist *gist = entry->gist;
    values[FEATURE_ORIGIN] = sqrt(entry->origins / (double)MAX(pool->chains, 1));
    values[FEATURE_MOVED] = entry_only_passed(entry) && entry->has_moved;
    values[FEATURE_CLOSENESS] = sqrt(entry->closeness);
    values[FEATURE_BLOCK] = entry->is_in_block;
    values[FEATURE_LATEST_IN_FILE] = entry->file_turn ? 1.0 / entry->file_turn : 0;
    values[FEATURE_MADE_FILE] = entry->has_made_file;
    values[FEATURE_RAREST_NAME] = rarest(pool, entry, CLUES_CHANGED, true);
    values[FEATURE_NAMES] = share_of(pool, entry, CLUES_CHANGED, false, true);
    values[FEATURE_PUT_BACK] =
        entry->hunk_turn ? sqrt(share_of(pool, entry, CLUES(GAINED), true, false)) : 0;
    values[FEATURE_MESSAGE_NAMES] = entry_clue_weight(pool, entry, CLUES(MESSAGE), false, true);
    values[FEATURE_RESTORED] = entry_clue_weight(pool, entry, CLUES(GAINED), true, false);
    values[FEATURE_WORDS] = entry->words;
    values[FEATURE_FIXED_BEFORE] = log1p(entry->citations);
    values[FEATURE_AGE] = log1p(fmax(0, (double)(pool->fix->time - gist->time)) / DAY_SECONDS);
    /* A rebase lands a whole branch later, so what wrote the very lines is not doubted for it. */
    values[FEATURE_LANDED_LATER] =
        (gist->time > pool->fix->author_time) * (1 - values[FEATURE_ORIGIN]);
    values[FEATURE_TIDYING] = gist->is_tidying;

    values[FEATURE_AWAY] =
        !entry->origins && (!entry->hunk_turn || (entry->skips && !entry->has_moved));
    values[FEATURE_AWAY_BROUGHT] = entry_clue_weight(pool, entry, CLUES_CHANGED, false, true);
    values[FEATURE_AWAY_DROPPED] = entry_clue_weight(pool, entry, CLUES_CHANGED, false, false);
    values[FEATURE_AWAY_LEFTOVER] = rarest(pool, entry, CLUES(LOST), false);
    values[FEATURE_AWAY_SUBJECT] = sqrt(entry->subject_words);
    values[FEATURE_AWAY_CODE_WORDS] = entry->code_words;
    values[FEATURE_AWAY_TESTS] = entry->wrote[LINE_ASIDE] > 0;
    values[FEATURE_AWAY_FILES] = log1p(entry->files);
    values[FEATURE_AWAY_FIX] = gist->is_fix;
}

void features_measure(const Pool *pool, PoolEntry *const *entries, size_t count,
                      double *const *rows)
{
    for (size_t i = 0; i < count; i++)
        measure(pool, entries[i], rows[i]);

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
