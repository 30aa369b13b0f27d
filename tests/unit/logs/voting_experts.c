#include "logs/voting_experts.h"

#include "tests/unit/unit.h"

#include <math.h>

/* Here a symbol is a letter, and a full stop follows each sequence. */
#define LETTERS "abcde"
#define MAX_PLACES 256
#define ROUNDING 1e-9

typedef double (*Measure)(const char *text, size_t place, size_t length);

/* By length and place, the z-score of the n-gram that starts there; 0 for the empty one. */
typedef double Scores[VOTING_WINDOW + 1][MAX_PLACES];

static bool fits(const char *text, size_t place, size_t length)
{
    return strcspn(text + place, ".") >= length;
}

static double occurrences(const char *text, const char *gram, size_t length)
{
    double count = 0;
    for (const char *at = text; *at; at++)
        count += strncmp(at, gram, length) == 0;
    return count;
}

static double frequency(const char *text, size_t place, size_t length)
{
    return occurrences(text, text + place, length);
}

/* Only 1- to 7-grams are counted, so nothing is known of what follows a 7-gram. */
static double entropy(const char *text, size_t place, size_t length)
{
    double counts[sizeof LETTERS] = { 0 }, total = 0, sum = 0;
    for (size_t i = 0; length < VOTING_WINDOW && LETTERS[i]; i++) {
        char gram[VOTING_WINDOW];
        memcpy(gram, text + place, length);
        gram[length] = LETTERS[i];
        total += counts[i] = occurrences(text, gram, length + 1);
    }
    for (EACH(count, counts))
        sum -= *count > 0 ? *count / total * log2(*count / total) : 0;
    return sum;
}

static void standardise(const char *text, size_t length, Measure measure, double *scores)
{
    double distinct[MAX_PLACES], mean = 0, variance = 0;
    size_t count = 0;
    for (size_t place = 0; text[place]; place++) {
        if (!fits(text, place, length))
            continue;
        scores[place] = measure(text, place, length);
        bool is_last = occurrences(text + place, text + place, length) == 1;
        if (is_last)
            distinct[count++] = scores[place];
    }

    for (size_t i = 0; i < count; i++)
        mean += distinct[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += pow(distinct[i] - mean, 2) / (double)count;
    for (size_t place = 0; variance > ROUNDING && text[place]; place++)
        scores[place] = (scores[place] - mean) / sqrt(variance);
}

/* Votes for the earliest best cut. False if rounding may have chosen it. */
static bool vote(const double *scores, int *votes)
{
    size_t best = 0;
    for (size_t i = 1; i < VOTING_WINDOW; i++)
        best = scores[i] > scores[best] ? i : best;
    votes[best]++;

    for (size_t i = 0; i < VOTING_WINDOW; i++)
        if (scores[i] != scores[best] && scores[best] - scores[i] < ROUNDING)
            return false;
    return true;
}

/* The method as it is defined, with no thought for speed. False if rounding had a say. */
static bool count_votes_naively(const char *text, int *votes)
{
    Scores frequencies = { 0 }, entropies = { 0 };
    for (size_t length = 1; length <= VOTING_WINDOW; length++) {
        standardise(text, length, frequency, frequencies[length]);
        standardise(text, length, entropy, entropies[length]);
    }

    for (size_t at = 0; text[at]; at++) {
        if (!fits(text, at, VOTING_WINDOW))
            continue;
        double by_entropy[VOTING_WINDOW], by_frequency[VOTING_WINDOW];
        for (size_t cut = 1; cut <= VOTING_WINDOW; cut++) {
            by_entropy[cut - 1] = entropies[cut][at];
            by_frequency[cut - 1] =
                frequencies[cut][at] + frequencies[VOTING_WINDOW - cut][at + cut];
        }
        if (!vote(by_entropy, votes + at) || !vote(by_frequency, votes + at))
            return false;
    }
    return true;
}

/* @text with a bar after each segment. */
static char *segment(const char *text)
{
    uint32_t symbols[MAX_PLACES] = { 0 };
    size_t count = strlen(text);
    for (size_t i = 0; i < count; i++)
        symbols[i] = text[i] == '.' ? SEQUENCE_END : text[i] - 'a' + 1;

    g_autofree bool *ends = voting_experts(symbols, count, sizeof LETTERS, NULL, NULL);
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(out, "%c%s", text[i], ends[i] ? "|" : "");
    return g_string_free(out, false);
}

TEST(a_sequence_shorter_than_the_window_is_one_segment)
{
    assert_new_str_eq(segment("ababab.c."), "ababab|.c|.");
}

TEST(random_sequences_are_cut_as_the_definition_cuts_them)
{
    const char *const words[] = { "abc", "de", "a", "bdca", "eeb", "cd" };
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    int compared = 0;
    for (int trial = 0; trial < 60; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int left = g_rand_int_range(random, 10, 45); left-- > 0;) {
            g_string_append(text, words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))]);
            g_string_append(text, left && g_rand_int_range(random, 0, 10) ? "" : ".");
        }

        int votes[MAX_PLACES] = { 0 };
        if (!count_votes_naively(text->str, votes))
            continue;
        g_autoptr(GString) expected = g_string_new(NULL);
        for (size_t i = 0; i < text->len; i++) {
            bool ends = votes[i] > VOTING_THRESHOLD || text->str[i + 1] == '.';
            g_string_append_printf(expected, "%c%s", text->str[i], ends ? "|" : "");
        }
        assert_new_str_eq(segment(text->str), expected->str);
        compared++;
    }
    ck_assert_int_ge(compared, 40);
}

TEST(a_cancelled_job_gets_no_segments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = job_new(NULL, NULL);
    job_cancel(job);
    ck_assert_ptr_null(voting_experts((uint32_t[]){ 1, SEQUENCE_END }, 2, 2, job, &error));
    ck_assert(error_is(error, ERROR_CANCELLED));
}
