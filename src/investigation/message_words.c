#include "investigation/message_words.h"

#include "base/idmap.h"
#include "szz/stems.h"

#include <math.h>

#define SHOWN_WORDS 3

/* These keep a short message, and the best of a poor field, from counting for too much. */
#define LEAST_WORDS 20
#define DAMPING 0.2

typedef struct {
    Slice word;
    double weight;
} Asked;

/* Folders' names say nothing of a feature. */
static void read_asked(Slice tests, IdMap *places, GArray *asked)
{
    uint32_t stem;
    while (tests.len) {
        Slice rest = slice_cut(&tests, '\n'), word;
        const char *end = memmem(rest.data, rest.len, "::", 2);
        for (rest = slice_skip(rest, end ? (size_t)(end - rest.data) : 0);
             stem_next(&rest, &word, &stem);) {
            if (idmap_get(places, stem) != ID_NONE ||
                g_ascii_strncasecmp(word.data, "test", MIN(word.len, 4)) == 0)
                continue;
            idmap_set(places, stem, asked->len);
            g_array_append_val(asked, (Asked){ word });
        }
    }
}

static void weigh_by_rarity(const GPtrArray *gists, const IdMap *places, GArray *asked)
{
    for (unsigned i = 0; i < gists->len; i++) {
        const Gist *gist = gists->pdata[i];
        for (uint32_t at = 0; at < gist->word_count; at++)
            if (idmap_get(places, gist->words[at]) != ID_NONE)
                g_array_index(asked, Asked, idmap_get(places, gist->words[at])).weight++;
    }
    for (unsigned i = 0; i < asked->len; i++) {
        double *weight = &g_array_index(asked, Asked, i).weight;
        *weight = pow(log(gists->len / fmax(*weight, 1)), 2);
    }
}

static MessageWords compare(const Gist *gist, const IdMap *places, const GArray *asked)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    double sum = 0;
    for (uint32_t at = 0, shown = 0; at < gist->word_count; at++) {
        uint32_t place = idmap_get(places, gist->words[at]);
        const Asked *word = place == ID_NONE ? NULL : &g_array_index(asked, Asked, place);
        sum += word ? word->weight : 0;
        if (word && word->weight > 0 && shown++ < SHOWN_WORDS)
            slice_append(g_string_append(shared, shared->len ? ", " : ""), word->word);
    }
    return (MessageWords){ sum / sqrt(gist->word_count + LEAST_WORDS),
                           shared->len ? g_strdup(shared->str) : NULL };
}

static void message_words_clear(void *words)
{
    g_free(((MessageWords *)words)->shared);
}

GArray *message_words_compare(const GPtrArray *gists, Slice tests)
{
    g_autoptr(IdMap) places = idmap_new();
    g_autoptr(GArray) asked = g_array_new(false, false, sizeof(Asked));
    read_asked(tests, places, asked);
    weigh_by_rarity(gists, places, asked);

    GArray *all = g_array_sized_new(false, false, sizeof(MessageWords), gists->len);
    g_array_set_clear_func(all, message_words_clear);
    double best = 0;
    for (unsigned i = 0; i < gists->len; i++) {
        MessageWords words = compare(gists->pdata[i], places, asked);
        best = fmax(best, words.likeness);
        g_array_append_val(all, words);
    }
    for (unsigned i = 0; i < all->len; i++)
        g_array_index(all, MessageWords, i).likeness /= best + DAMPING;
    return all;
}
