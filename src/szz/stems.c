#include "szz/stems.h"

#define LEAST_WORD_BYTES 2
#define STEM_BYTES 6

/* "Parses", "parsed" and "parsing" are all "pars". */
static size_t stem_length(const char *lower, size_t length)
{
    static const char *const endings[] = { "ing", "ed", "es", "s", "e" };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        size_t ending = strlen(endings[i]);
        if (length >= ending + 3 && memcmp(lower + length - ending, endings[i], ending) == 0)
            return MIN(length - ending, STEM_BYTES);
    }
    return MIN(length, STEM_BYTES);
}

static uint32_t stem_of(Slice word)
{
    char lower[4 * STEM_BYTES];
    size_t length = MIN(word.len, sizeof lower);
    for (size_t i = 0; i < length; i++)
        lower[i] = g_ascii_tolower(word.data[i]);
    return (uint32_t)hash_slice((Slice){ lower, stem_length(lower, length) });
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

void stems_add(Stems *stems, uint32_t stem)
{
    if (idmap_get(stems->places, stem) != ID_NONE)
        return;
    idmap_set(stems->places, stem, stems->weights->len);
    g_array_set_size(stems->weights, stems->weights->len + 1);
}

double stems_weight(const Stems *stems, uint32_t stem)
{
    uint32_t place = idmap_get(stems->places, stem);
    return place == ID_NONE ? 0 : g_array_index(stems->weights, double, place);
}

Stems stems_new(void)
{
    return (Stems){ idmap_new(), g_array_new(false, true, sizeof(double)) };
}

void stems_clear(Stems *stems)
{
    g_clear_pointer(&stems->places, idmap_free);
    g_clear_pointer(&stems->weights, g_array_unref);
}
