/*
 * A segment is a run of symbols that is frequent, and after which it is hard to guess what comes.
 * A window slides over each sequence, and at each place two experts vote on where to cut it: one
 * for the prefix after which the next symbol has the highest entropy, one for the split whose two
 * parts are the most frequent. Both measures are standardised among the n-grams of one length,
 * and the earliest cut wins a tie. A segment ends where the votes exceed the threshold.
 *
 * The n-grams are not kept in a trie, which could need seven nodes a line. Instead the places
 * are sorted by the symbols that start there; the occurrences of any n-gram are then neighbours,
 * and those of its continuations are runs within them.
 */
#include "logs/voting_experts.h"

#include <math.h>

/* The longest n-gram counted. As in the authors' code, the entropy after one that long is 0. */
#define DEPTH VOTING_WINDOW

#define STAGE "Segmenting, step"
#define STEPS (DEPTH + 2 * VOTING_WINDOW)

typedef struct {
    const uint32_t *symbols;
    size_t count;
    uint32_t *sorted; /* the places, by the symbols that start there */
    uint8_t *reach;   /* by rank: how many symbols start there, up to DEPTH */
    uint8_t *shared;  /* by rank: how many of them the rank before has too */
    Job *job;
    size_t steps;
} Grams;

/* The occurrences of one n-gram, as ranks. */
typedef struct {
    size_t first, end;
} Gram;

/* Turns values into z-scores, or leaves them be when all are equal. */
typedef struct {
    double mean, deviation;
} Scale;

typedef double (*Measure)(const Grams *grams, Gram gram, unsigned length);

/* What one expert has found so far, for the window at each place. */
typedef struct {
    double *score;
    uint8_t *cut; /* after this many symbols; 0 where no window fits */
} BestCuts;

static void grams_clear(Grams *grams)
{
    g_free(grams->sorted);
    g_free(grams->reach);
    g_free(grams->shared);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grams, grams_clear)

static void best_cuts_clear(BestCuts *cuts)
{
    g_free(cuts->score);
    g_free(cuts->cut);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BestCuts, best_cuts_clear)

static bool step(Grams *grams, GError **error)
{
    return job_step(grams->job, STAGE, ++grams->steps, STEPS, error);
}

static uint32_t symbol_at(const Grams *grams, size_t place)
{
    return place < grams->count ? grams->symbols[place] : SEQUENCE_END;
}

/* A radix sort, from the last of the DEPTH symbols to the first. */
static bool sort_places(Grams *grams, uint32_t alphabet, GError **error)
{
    g_autofree uint32_t *spare = g_new0(uint32_t, grams->count);
    for (size_t place = 0; place < grams->count; place++)
        grams->sorted[place] = (uint32_t)place;

    for (size_t offset = DEPTH; offset-- > 0;) {
        g_autofree size_t *starts = g_new0(size_t, (size_t)alphabet + 1);
        for (size_t place = 0; place < grams->count; place++)
            starts[symbol_at(grams, place + offset) + 1]++;
        for (size_t symbol = 1; symbol < alphabet; symbol++)
            starts[symbol] += starts[symbol - 1];

        uint32_t *from = grams->sorted;
        for (size_t rank = 0; rank < grams->count; rank++)
            spare[starts[symbol_at(grams, from[rank] + offset)]++] = from[rank];
        grams->sorted = spare;
        spare = from;
        if (!step(grams, error))
            return false;
    }
    return true;
}

static void compare_neighbours(Grams *grams)
{
    for (size_t rank = 0; rank < grams->count; rank++) {
        size_t place = grams->sorted[rank];
        uint8_t reach = 0, shared = 0;
        while (reach < DEPTH && symbol_at(grams, place + reach) != SEQUENCE_END)
            reach++;
        while (rank > 0 && shared < reach &&
               symbol_at(grams, place + shared) ==
                   symbol_at(grams, (size_t)grams->sorted[rank - 1] + shared))
            shared++;
        grams->reach[rank] = reach;
        grams->shared[rank] = shared;
    }
}

/* Moves @gram on to the next n-gram of @length that starts before rank @limit. */
static bool next_gram(const Grams *grams, unsigned length, size_t limit, Gram *gram)
{
    gram->first = gram->end;
    while (gram->first < limit && grams->reach[gram->first] < length)
        gram->first++;
    gram->end = gram->first + 1;
    while (gram->end < limit && grams->shared[gram->end] >= length)
        gram->end++;
    return gram->first < limit;
}

static double frequency(const Grams *grams G_GNUC_UNUSED, Gram gram, unsigned length G_GNUC_UNUSED)
{
    return (double)(gram.end - gram.first);
}

static double entropy(const Grams *grams, Gram gram, unsigned length)
{
    double total = 0, sum = 0;
    for (Gram next = { .end = gram.first }; next_gram(grams, length + 1, gram.end, &next);)
        total += frequency(grams, next, length + 1);
    for (Gram next = { .end = gram.first }; next_gram(grams, length + 1, gram.end, &next);) {
        double share = frequency(grams, next, length + 1) / total;
        sum -= share < 1 ? share * log2(share) : 0;
    }
    return sum;
}

/* Welford's method, which gives a deviation of exactly 0 for equal values. */
static Scale scale_of(const Grams *grams, unsigned length, Measure measure)
{
    double count = 0, mean = 0, squares = 0;
    for (Gram gram = { 0 }; next_gram(grams, length, grams->count, &gram);) {
        double value = measure(grams, gram, length), distance = value - mean;
        mean += distance / ++count;
        squares += distance * (value - mean);
    }
    return squares > 0 ? (Scale){ mean, sqrt(squares / count) } : (Scale){ 0, 1 };
}

static double standardise(Scale scale, double value)
{
    return (value - scale.mean) / scale.deviation;
}

static void consider(BestCuts *cuts, size_t window, unsigned cut, double score)
{
    double best = cuts->score[window];
    unsigned best_cut = cuts->cut[window];
    if (!best_cut || score > best || (score == best && cut < best_cut)) {
        cuts->score[window] = score;
        cuts->cut[window] = (uint8_t)cut;
    }
}

static bool ask_entropy_expert(Grams *grams, BestCuts *cuts, GError **error)
{
    for (unsigned cut = 1; cut <= VOTING_WINDOW; cut++) {
        Scale scale = scale_of(grams, cut, entropy);
        for (Gram gram = { 0 }; next_gram(grams, cut, grams->count, &gram);) {
            double score = standardise(scale, entropy(grams, gram, cut));
            for (size_t rank = gram.first; rank < gram.end; rank++)
                if (grams->reach[rank] >= VOTING_WINDOW)
                    consider(cuts, grams->sorted[rank], cut, score);
        }
        if (!step(grams, error))
            return false;
    }
    return true;
}

static bool ask_frequency_expert(Grams *grams, BestCuts *cuts, GError **error)
{
    /* By place, how often the n-gram that is the rest of a window occurs. */
    g_autofree uint32_t *rest_counts = g_new0(uint32_t, grams->count);

    for (unsigned cut = 1; cut <= VOTING_WINDOW; cut++) {
        unsigned rest = VOTING_WINDOW - cut;
        for (Gram gram = { 0 }; rest && next_gram(grams, rest, grams->count, &gram);)
            for (size_t rank = gram.first; rank < gram.end; rank++)
                rest_counts[grams->sorted[rank]] = (uint32_t)(gram.end - gram.first);

        Scale scale = scale_of(grams, cut, frequency);
        Scale rest_scale = rest ? scale_of(grams, rest, frequency) : scale;
        for (Gram gram = { 0 }; next_gram(grams, cut, grams->count, &gram);) {
            double prefix_score = standardise(scale, frequency(grams, gram, cut));
            for (size_t rank = gram.first; rank < gram.end; rank++) {
                size_t window = grams->sorted[rank];
                if (grams->reach[rank] < VOTING_WINDOW)
                    continue;
                double rest_score = rest ? standardise(rest_scale, rest_counts[window + cut]) : 0;
                consider(cuts, window, cut, prefix_score + rest_score);
            }
        }
        if (!step(grams, error))
            return false;
    }
    return true;
}

static bool collect_votes(Grams *grams, bool (*ask)(Grams *, BestCuts *, GError **), uint8_t *votes,
                          GError **error)
{
    g_auto(BestCuts) cuts = { g_new0(double, grams->count), g_new0(uint8_t, grams->count) };
    if (!ask(grams, &cuts, error))
        return false;
    for (size_t window = 0; window < grams->count; window++)
        if (cuts.cut[window])
            votes[window + cuts.cut[window] - 1]++;
    return true;
}

bool *voting_experts(const uint32_t *symbols, size_t count, uint32_t alphabet, Job *job,
                     GError **error)
{
    g_auto(Grams) grams = {
        .symbols = symbols,
        .count = count,
        .sorted = g_new(uint32_t, count),
        .reach = g_new(uint8_t, count),
        .shared = g_new(uint8_t, count),
        .job = job,
    };
    if (!sort_places(&grams, alphabet, error))
        return NULL;
    compare_neighbours(&grams);

    g_autofree uint8_t *votes = g_new0(uint8_t, count);
    if (!collect_votes(&grams, ask_entropy_expert, votes, error) ||
        !collect_votes(&grams, ask_frequency_expert, votes, error))
        return NULL;

    bool *ends = g_new0(bool, count + 1);
    for (size_t place = 0; place < count; place++)
        ends[place] =
            symbols[place] != SEQUENCE_END &&
            (votes[place] > VOTING_THRESHOLD || symbol_at(&grams, place + 1) == SEQUENCE_END);
    return ends;
}
