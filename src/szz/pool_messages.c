/* What the entries' messages have in common with the fix, and what they say of one another. */
#include "szz/pool_parts.h"
#include "szz/stems.h"

#include <math.h>

/* A word of a subject counts for this many of a body. */
#define SUBJECT_WORTH 2

/* Keeps a message of a few words from matching wholly by chance. */
#define LEAST_WORDS 20
#define LEAST_SUBJECT_WORDS 2

/* A citation of this age counts for half; and one from outside the fix's files for this part. */
#define CITATION_SECONDS (30 * 86400.0)
#define FOREIGN_CITATION 0.3

/* What the messages are compared with. */
typedef enum {
    TOPIC_MESSAGE,  /* the fix's */
    TOPIC_LOCAL,    /* the same, by the words that are rare in the fix's files too */
    TOPIC_CODE,     /* the names that the fix adds or removes */
    TOPIC_FUNCTION, /* the names of the functions that it changes */
    TOPIC_COUNT,
} Topic;

typedef struct {
    unsigned messages, local_messages; /* how many have it: of all, and of the fix's files */
    double rarity;                     /* the square of its inverse frequency */
    double weights[TOPIC_COUNT];
} Stem;

/* Each word is looked up once, since a batch does this a thousand times for each fix. */
typedef struct {
    IdMap *places;
    GArray *stems; /* of Stem */
    GArray *uses;  /* of uint32_t: the place of each word of each entry, in turn */
    unsigned local_messages;
} Vocabulary;

static Stem *stem_at(const Vocabulary *self, uint32_t place)
{
    return &g_array_index(self->stems, Stem, place);
}

static uint32_t place_of(Vocabulary *self, uint32_t stem)
{
    uint32_t place = idmap_get(self->places, stem);
    if (place == ID_NONE) {
        idmap_set(self->places, stem, place = self->stems->len);
        g_array_set_size(self->stems, place + 1);
    }
    return place;
}

static double rarity_of(unsigned count, unsigned among)
{
    double inverse = count ? log((among + 1.0) / count) : 0;
    return inverse * inverse;
}

static void count_stems(Vocabulary *self, const Pool *pool)
{
    for (unsigned i = 0; i < pool->entries->len; i++) {
        const PoolEntry *entry = pool_at(pool, i);
        unsigned first = self->uses->len;
        g_array_set_size(self->uses, first + entry->gist->word_count);
        for (uint32_t at = 0; at < entry->gist->word_count; at++) {
            uint32_t place = place_of(self, entry->gist->words[at]);
            g_array_index(self->uses, uint32_t, first + at) = place;
            stem_at(self, place)->messages++;
            stem_at(self, place)->local_messages += entry->file_turn > 0;
        }
        self->local_messages += entry->file_turn > 0;
    }
    for (unsigned i = 0; i < self->stems->len; i++)
        stem_at(self, i)->rarity = rarity_of(stem_at(self, i)->messages, pool->entries->len);
}

static void weigh_name(Vocabulary *self, const char *name, Topic topic)
{
    uint32_t print;
    for (Slice rest = slice_of(name), word; stem_next(&rest, &word, &print);) {
        uint32_t place = place_of(self, print);
        Stem *stem = stem_at(self, place);
        stem->weights[topic] = stem->rarity;
    }
}

/* Returns the length of the fix's message, as a vector. */
static double weigh_topics(Vocabulary *self, const Pool *pool)
{
    double sum = 1;
    for (uint32_t i = 0; i < pool->fix->word_count; i++) {
        Stem *stem = stem_at(self, place_of(self, pool->fix->words[i]));
        double weight = stem->rarity * (i < pool->fix->subject_words ? SUBJECT_WORTH : 1);
        stem->weights[TOPIC_MESSAGE] = weight;
        /* A driver's name is rare in a project, yet tells none of its commits from another. */
        stem->weights[TOPIC_LOCAL] =
            sqrt(weight * rarity_of(stem->local_messages, self->local_messages));
        sum += weight;
    }
    for (unsigned i = 0; i < pool->clues->all->len; i++) {
        const Clue *clue = clues_at(pool->clues, i);
        if (clue->name && clue->roles & (CLUES(LOST) | CLUES(GAINED)))
            weigh_name(self, clue->name, TOPIC_CODE);
        if (clue->name && clue->roles & CLUES(FUNCTION))
            weigh_name(self, clue->name, TOPIC_FUNCTION);
    }
    return sqrt(sum);
}

/* @places are those of @gist's words. */
static Likenesses compare(const Vocabulary *self, const Gist *gist, const uint32_t *places,
                          double fix_length)
{
    double sums[TOPIC_COUNT] = { 0 }, all = 1;
    double subject_shared = 0, subject_met = 0, subject_all = 1;
    for (uint32_t i = 0; i < gist->word_count; i++) {
        const Stem *stem = stem_at(self, places[i]);
        double worth = i < gist->subject_words ? SUBJECT_WORTH : 1;
        for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
            sums[topic] += worth * stem->weights[topic];
        all += worth * stem->rarity;
        if (i >= gist->subject_words)
            continue;
        subject_shared += stem->weights[TOPIC_MESSAGE];
        subject_met += stem->weights[TOPIC_MESSAGE] + stem->weights[TOPIC_CODE] +
                                   stem->weights[TOPIC_FUNCTION] >
                               0
                           ? stem->rarity
                           : 0;
        subject_all += stem->rarity;
    }

    double length = sqrt(gist->word_count + LEAST_WORDS);
    return (Likenesses){
        .words = sums[TOPIC_MESSAGE] / length / fix_length,
        .local_words = sums[TOPIC_LOCAL] / length,
        .code_words = sums[TOPIC_CODE] / length,
        .cosine = sums[TOPIC_MESSAGE] / sqrt(all) / fix_length,
        .subject = subject_shared / sqrt(gist->subject_words + LEAST_SUBJECT_WORDS) / fix_length,
        .subject_met = subject_met / subject_all,
    };
}

static void hear_citation(const Pool *pool, const PoolEntry *citing, PoolEntry *entry)
{
    double age = fmax(0, (double)(pool->fix->time - citing->gist->time));
    entry->citations += (citing->file_turn ? 1 : FOREIGN_CITATION) / (1 + age / CITATION_SECONDS);
    entry->citing_cosine = fmax(entry->citing_cosine, citing->like.cosine);
    entry->is_cited_nearby |= citing->function_turn || citing->hunk_turn;
    if (!entry->cited_by || entry->cited_by->gist->time < citing->gist->time)
        entry->cited_by = citing;
}

/* A commit that has just needed one fix often needs another. Only the fix's ancestors are heard. */
static void count_citations(Pool *pool)
{
    g_autoptr(IdMap) places = idmap_new();
    for (unsigned i = 0; i < pool->entries->len; i++)
        idmap_set(places, gist_key_of(&pool_at(pool, i)->commit), i);

    for (unsigned i = 0; i < pool->entries->len; i++) {
        const PoolEntry *citing = pool_at(pool, i);
        for (size_t at = 0; at < MOST_CITED && citing->gist->cited[at]; at++) {
            uint32_t place = idmap_get(places, citing->gist->cited[at]);
            if (place != ID_NONE)
                hear_citation(pool, citing, pool_at(pool, place));
        }
    }
}

void pool_compare_messages(Pool *pool)
{
    g_autoptr(GArray) stems = g_array_new(false, true, sizeof(Stem));
    g_autoptr(GArray) uses = g_array_sized_new(false, false, sizeof(uint32_t), 1);
    Vocabulary self = { pool->stem_places = idmap_new(), stems, uses };
    count_stems(&self, pool);
    double fix_length = weigh_topics(&self, pool);

    const uint32_t *places = &g_array_index(uses, uint32_t, 0);
    for (unsigned i = 0; i < pool->entries->len; i++) {
        PoolEntry *entry = pool_at(pool, i);
        entry->like = compare(&self, entry->gist, places, fix_length);
        places += entry->gist->word_count;
    }
    count_citations(pool);

    pool->stem_weights = g_new(double, stems->len);
    for (unsigned i = 0; i < stems->len; i++)
        pool->stem_weights[i] = stem_at(&self, i)->weights[TOPIC_MESSAGE];
}

double pool_stem_weight(const Pool *pool, uint32_t stem)
{
    uint32_t place = idmap_get(pool->stem_places, stem);
    return place == ID_NONE ? 0 : pool->stem_weights[place];
}
