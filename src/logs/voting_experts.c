/*
 * A segment is a run of symbols that is frequent, and after which it is hard to guess what comes.
 * A window slides over each sequence, and at each place two experts vote on where to cut it: one
 * for the prefix after which the next symbol has the highest entropy, one for the split whose two
 * parts are the most frequent. Both measures are standardised among the n-grams of one length,
 * and the earliest cut wins a tie. A segment ends where the votes exceed the threshold.
 *
 * The n-grams are not kept in a trie, which could need seven nodes a line. Instead the places
 * are sorted by the symbols that start there; the occurrences of any n-gram are then neighbours,
 * and those of its continuations are runs within them. Equal windows get equal votes, and a log
 * repeats itself, so the places that start the same window share one rank and are judged once.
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
    uint32_t *ranks; /* by place */
    size_t rank_count;
    uint32_t *place;  /* by rank: one of its places */
    uint32_t *before; /* by rank, and one more: how many places the ranks before it have */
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

/* What one expert has found so far, for the window of each rank. */
typedef struct {
    double *score;
    uint8_t *cut; /* after this many symbols; 0 where no window fits */
} BestCuts;

static void grams_clear(Grams *grams)
{
    g_free(grams->ranks);
    g_free(grams->place);
    g_free(grams->before);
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

/* The places, by the symbols that start there: a radix sort, from the last of DEPTH to the first.
 */
static uint32_t *sort_places(Grams *grams, uint32_t alphabet, GError **error)
{
    g_autofree uint32_t *sorted = g_new(uint32_t, grams->count + 1);
    g_autofree uint32_t *spare = g_new0(uint32_t, grams->count + 1);
    g_autofree uint32_t *totals = g_new0(uint32_t, alphabet);
    g_autofree uint32_t *starts = g_new0(uint32_t, alphabet);
    for (size_t place = 0; place < grams->count; place++) {
        sorted[place] = (uint32_t)place;
        totals[symbol_at(grams, place + DEPTH)]++;
    }

    for (size_t offset = DEPTH; offset-- > 0;) {
        /* This pass sees one more symbol at the start than the last did, and one less past the end.
         */
        totals[symbol_at(grams, offset)]++;
        totals[SEQUENCE_END]--;
        starts[0] = 0;
        for (size_t symbol = 1; symbol < alphabet; symbol++)
            starts[symbol] = starts[symbol - 1] + totals[symbol - 1];

        uint32_t *from = sorted;
        for (size_t i = 0; i < grams->count; i++)
            spare[starts[symbol_at(grams, from[i] + offset)]++] = from[i];
        sorted = spare;
        spare = from;
        if (!step(grams, error))
            return NULL;
    }
    return g_steal_pointer(&sorted);
}

static uint8_t count_shared(const Grams *grams, size_t place, size_t other)
{
    uint8_t count = 0;
    while (count < DEPTH && symbol_at(grams, place + count) != SEQUENCE_END &&
           symbol_at(grams, place + count) == symbol_at(grams, other + count))
        count++;
    return count;
}

/* Overwrites the sorted places in grams->place with one for each rank. */
static void assign_ranks(Grams *grams)
{
    size_t count = 0;
    for (size_t i = 0; i < grams->count; i++) {
        uint32_t place = grams->place[i];
        uint8_t shared = count ? count_shared(grams, place, grams->place[count - 1]) : 0;
        if (shared < DEPTH) {
            grams->place[count] = place;
            grams->before[count] = (uint32_t)i;
            grams->reach[count] = count_shared(grams, place, place);
            grams->shared[count++] = shared;
        }
        grams->ranks[place] = (uint32_t)count - 1;
    }
    grams->before[count] = (uint32_t)grams->count;
    grams->rank_count = count;
}

/* Moves @gram on to the next n-gram of @length that starts before rank @limit. */
static inline bool next_gram(const Grams *grams, unsigned length, size_t limit, Gram *gram)
{
    gram->first = gram->end;
    while (gram->first < limit && grams->reach[gram->first] < length)
        gram->first++;
    gram->end = gram->first + 1;
    while (gram->end < limit && grams->shared[gram->end] >= length)
        gram->end++;
    return gram->first < limit;
}

static double frequency(const Grams *grams, Gram gram, unsigned length G_GNUC_UNUSED)
{
    return grams->before[gram.end] - grams->before[gram.first];
}

static double entropy(const Grams *grams, Gram gram, unsigned length)
{
    if (gram.end - gram.first == 1)
        return 0;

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
    for (Gram gram = { 0 }; next_gram(grams, length, grams->rank_count, &gram);) {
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
        for (Gram gram = { 0 }; next_gram(grams, cut, grams->rank_count, &gram);) {
            double score = standardise(scale, entropy(grams, gram, cut));
            for (size_t rank = gram.first; rank < gram.end; rank++)
                if (grams->reach[rank] >= VOTING_WINDOW)
                    consider(cuts, rank, cut, score);
        }
        if (!step(grams, error))
            return false;
    }
    return true;
}

static bool ask_frequency_expert(Grams *grams, BestCuts *cuts, GError **error)
{
    Scale scales[VOTING_WINDOW + 1];
    for (unsigned length = 1; length <= VOTING_WINDOW; length++)
        scales[length] = scale_of(grams, length, frequency);

    /* By rank, how often the n-gram that is the rest of a window occurs. */
    g_autofree uint32_t *rest_counts = g_new0(uint32_t, grams->rank_count);

    for (unsigned cut = 1; cut <= VOTING_WINDOW; cut++) {
        unsigned rest = VOTING_WINDOW - cut;
        for (Gram gram = { 0 }; rest && next_gram(grams, rest, grams->rank_count, &gram);)
            for (size_t rank = gram.first; rank < gram.end; rank++)
                rest_counts[rank] = (uint32_t)frequency(grams, gram, rest);

        for (Gram gram = { 0 }; next_gram(grams, cut, grams->rank_count, &gram);) {
            double prefix_score = standardise(scales[cut], frequency(grams, gram, cut));
            for (size_t rank = gram.first; rank < gram.end; rank++) {
                if (grams->reach[rank] < VOTING_WINDOW)
                    continue;
                double score = prefix_score;
                if (rest)
                    score += standardise(scales[rest],
                                         rest_counts[grams->ranks[grams->place[rank] + cut]]);
                consider(cuts, rank, cut, score);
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
    g_auto(BestCuts)
        cuts = { g_new0(double, grams->rank_count), g_new0(uint8_t, grams->rank_count) };
    if (!ask(grams, &cuts, error))
        return false;
    for (size_t window = 0; window < grams->count; window++) {
        unsigned cut = cuts.cut[grams->ranks[window]];
        if (cut)
            votes[window + cut - 1]++;
    }
    return true;
}

bool *voting_experts(const uint32_t *symbols, size_t count, uint32_t alphabet, Job *job,
                     GError **error)
{
    g_auto(Grams) grams = { .symbols = symbols, .count = count, .job = job };
    grams.place = sort_places(&grams, alphabet, error);
    if (!grams.place)
        return NULL;

    grams.ranks = g_new(uint32_t, count);
    grams.before = g_new(uint32_t, count + 1);
    grams.reach = g_new(uint8_t, count);
    grams.shared = g_new(uint8_t, count);
    assign_ranks(&grams);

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
