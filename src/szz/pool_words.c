/* What the leads' messages have in common with the fix, and what they say of one another. */
#include "szz/pool.h"

#include <math.h>

/* A word of a subject counts for this many of a body. */
#define SUBJECT_WORTH 2

/* Keeps a message of a few words from matching wholly by chance. */
#define LEAST_WORDS 20
#define LEAST_SUBJECT_WORDS 2

/* A citation of this age counts for half; and one from outside the fix's files for this part. */
#define CITATION_SECONDS (30 * 86400.0)
#define FOREIGN_CITATION 0.3

/* The square of each stem's inverse frequency among the leads' messages. */
static void weigh_stems(const Pool *pool, Stems *stems)
{
    for (unsigned i = 0; i < pool->leads->len; i++) {
        const Gist *gist = pool_at(pool, i)->gist;
        for (uint32_t at = 0; at < gist->word_count; at++) {
            uint32_t place = idmap_get(stems->places, gist->words[at]);
            if (place != ID_NONE)
                g_array_index(stems->weights, double, place)++;
        }
    }
    for (unsigned i = 0; i < stems->weights->len; i++) {
        double count = g_array_index(stems->weights, double, i);
        g_array_index(stems->weights, double, i) =
            count > 0 ? pow(log((pool->leads->len + 1) / count), 2) : 0;
    }
}

static double sum_over(const Stems *stems, const uint32_t *words, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += stems_weight(stems, words[i]);
    return sum;
}

static double overlap(const Stems *stems, const Gist *gist)
{
    double sum = sum_over(stems, gist->words, gist->word_count) +
                 (SUBJECT_WORTH - 1) * sum_over(stems, gist->words, gist->subject_words);
    return sum / sqrt(gist->word_count + LEAST_WORDS);
}

static void compare_messages(Pool *pool)
{
    const Gist *fix = pool->fix;
    Stems *stems = &pool->stems;
    *stems = stems_new();
    for (uint32_t i = 0; i < fix->word_count; i++)
        stems_add(stems, fix->words[i]);
    weigh_stems(pool, stems);
    for (uint32_t i = 0; i < fix->subject_words; i++)
        g_array_index(stems->weights, double, i) *= SUBJECT_WORTH;

    double norm = sqrt(1 + sum_over(stems, fix->words, fix->word_count));
    for (unsigned i = 0; i < pool->leads->len; i++) {
        Lead *lead = pool_at(pool, i);
        const Gist *gist = lead->gist;
        lead->words = overlap(stems, gist) / norm;
        lead->subject_words = sum_over(stems, gist->words, gist->subject_words) / norm /
                              sqrt(gist->subject_words + LEAST_SUBJECT_WORDS);
    }
}

static void compare_with_code(Pool *pool)
{
    Stems stems = stems_new();
    uint32_t stem;
    for (unsigned i = 0; i < pool->clues->all->len; i++) {
        const Clue *clue = clues_at(pool->clues, i);
        Slice rest = slice_of(clue->name && clue->roles != CLUES(MESSAGE) ? clue->name : ""), word;
        while (stem_next(&rest, &word, &stem))
            stems_add(&stems, stem);
    }
    weigh_stems(pool, &stems);
    for (unsigned i = 0; i < pool->leads->len; i++)
        pool_at(pool, i)->code_words = overlap(&stems, pool_at(pool, i)->gist);
    stems_clear(&stems);
}

/* A commit that has just needed one fix often needs another. Only the fix's ancestors are heard. */
static void count_citations(Pool *pool)
{
    g_autoptr(IdMap) places = idmap_new();
    for (unsigned i = 0; i < pool->leads->len; i++)
        idmap_set(places, gist_key_of(&pool_at(pool, i)->commit), i);

    for (unsigned i = 0; i < pool->leads->len; i++) {
        const Lead *citing = pool_at(pool, i);
        double age = fmax(0, (double)(pool->fix->time - citing->gist->time));
        for (size_t at = 0; at < MOST_CITED && citing->gist->cited[at]; at++) {
            uint32_t place = idmap_get(places, citing->gist->cited[at]);
            Lead *lead = place == ID_NONE ? NULL : pool_at(pool, place);
            if (!lead)
                continue;
            lead->citations +=
                (citing->file_turn ? 1 : FOREIGN_CITATION) / (1 + age / CITATION_SECONDS);
            if (!lead->cited_by || lead->cited_by->gist->time < citing->gist->time)
                lead->cited_by = citing;
        }
    }
}

void pool_compare_words(Pool *pool)
{
    compare_messages(pool);
    compare_with_code(pool);
    count_citations(pool);
}
