#include "szz/trailers.h"

#include "szz/words.h"

static const char *const keys[] = {
    "fixes",         "fixed",        "fix",       "fixes-commit", "introduced-by",
    "introduced-in", "regressed-by", "broken-by", "caused-by",
};

static bool is_key(Slice text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (slice_is_nocase(text, keys[i]))
            return true;
    return false;
}

/* Where the value starts, if @line is a trailer; or else NULL. */
static const char *value_of(Slice line)
{
    line = slice_trim_start(line);
    if (slice_starts(line, "- ") || slice_starts(line, "* "))
        line = slice_skip(line, 2);

    Slice value = line;
    if (is_key(slice_trim(slice_cut(&value, ':'))) && memchr(line.data, ':', line.len))
        return value.data;

    /* Without the colon, only its capital tells a trailer from the middle of a wrapped sentence. */
    return slice_starts(line, "Fixes ") ? line.data + strlen("Fixes ") : NULL;
}

/* The list may wrap, and ends at the first other word: a bare subject, prose or the next key. */
static void read_list(Slice rest, GArray *hashes)
{
    const unsigned in_list = ROLE_HASH | ROLE_ISSUE | ROLE_FILLER | ROLE_COLON | ROLE_BULLET;
    for (Word word; word_next(&rest, &word) && word.roles & in_list;)
        if (word.roles & ROLE_HASH)
            g_array_append_val(hashes, word.text);
}

GArray *trailers_find_hashes(Slice message)
{
    GArray *hashes = g_array_new(false, false, sizeof(Slice));
    for (Slice rest = message; rest.len;) {
        const char *value = value_of(slice_cut(&rest, '\n'));
        if (value)
            read_list(slice_skip(message, (size_t)(value - message.data)), hashes);
    }
    return hashes;
}
