#include "szz/stems.h"

#include "base/idmap.h"

#include <libstemmer.h>

#define LEAST_WORD_BYTES 2
#define STEM_BYTES 6

Slice stem_english(const char *lower, size_t length)
{
    static GPrivate own = G_PRIVATE_INIT((GDestroyNotify)sb_stemmer_delete);
    if (!g_private_get(&own))
        g_private_set(&own, sb_stemmer_new("english", "UTF_8"));
    struct sb_stemmer *stemmer = g_private_get(&own);
    const sb_symbol *stem = sb_stemmer_stem(stemmer, (const sb_symbol *)lower, (int)length);
    g_assert(stem);
    return (Slice){ (const char *)stem, (size_t)sb_stemmer_length(stemmer) };
}

/* Only the start of a stem counts, so that "config" meets "configuration". */
static uint32_t stem_of(Slice word)
{
    char lower[4 * STEM_BYTES];
    size_t length = MIN(word.len, sizeof lower);
    for (size_t i = 0; i < length; i++)
        lower[i] = g_ascii_tolower(word.data[i]);
    return (uint32_t)hash_slice(slice_head(stem_english(lower, length), STEM_BYTES));
}

bool stem_next(Slice *rest, Slice *word, uint32_t *stem)
{
    while (rest->len) {
        size_t length = 0;
        while (length < rest->len && g_ascii_isalnum(rest->data[length]) &&
               !(length && g_ascii_isupper(rest->data[length]) &&
                 g_ascii_islower(rest->data[length - 1])))
            length++;
        *word = slice_head(*rest, length);
        *rest = slice_skip(*rest, MAX(length, 1));
        if (length >= LEAST_WORD_BYTES) {
            *stem = stem_of(*word);
            return true;
        }
    }
    return false;
}
