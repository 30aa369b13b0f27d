#include "spectrum/likeness.h"

#include <math.h>

/* Words that start alike are one word: "parse", "parser" and "parsing". */
#define STEM_LETTERS 4

/* Each word of a name is compared with the others, so only so much of it is read. */
#define NAME_BYTES 4096

/* A word's first letters in lower case, a byte each. */
typedef uint32_t Stem;

/* The length of the word that @text starts with: "HTTP" in "HTTPServer", "get" in "getName". */
static size_t word_length(Slice text)
{
    size_t capitals = 0;
    while (capitals < text.len && g_ascii_isupper(text.data[capitals]))
        capitals++;
    size_t end = capitals;
    while (end < text.len && g_ascii_islower(text.data[end]))
        end++;
    return capitals > 1 && end > capitals ? capitals - 1 : end;
}

static Stem stem_of(Slice word)
{
    bool is_short_plural =
        word.len == STEM_LETTERS && g_ascii_tolower(word.data[word.len - 1]) == 's';
    Stem stem = 0;
    for (size_t i = 0; i < MIN(word.len - is_short_plural, STEM_LETTERS); i++)
        stem = stem << CHAR_BIT | (guchar)g_ascii_tolower(word.data[i]);
    return stem;
}

/* Fills @stems with those of @text's words, each once. */
static void find_stems(Slice text, GArray *stems)
{
    text = slice_head(text, NAME_BYTES);
    g_array_set_size(stems, 0);
    while (text.len) {
        Slice word = slice_head(text, word_length(text));
        text = slice_skip(text, MAX(word.len, 1));
        Stem stem = word.len > 1 ? stem_of(word) : 0;
        for (unsigned i = 0; stem && i < stems->len; i++)
            if (g_array_index(stems, Stem, i) == stem)
                stem = 0;
        if (stem)
            g_array_append_val(stems, stem);
    }
}

static uint32_t count_of(const IdMap *counts, Stem stem)
{
    uint32_t count = idmap_get(counts, stem);
    return count == ID_NONE ? 0 : count;
}

static void count_stems(IdMap *counts, Slice text, GArray *stems)
{
    find_stems(text, stems);
    for (unsigned i = 0; i < stems->len; i++) {
        Stem stem = g_array_index(stems, Stem, i);
        idmap_set(counts, stem, count_of(counts, stem) + 1);
    }
}

/* "Frame::next" of "src/frame.cc:Frame::next(int)" */
static Slice own_name(Slice frame)
{
    slice_cut(&frame, ':');
    return slice_cut(&frame, '(');
}

/* "frame" of the same. */
static Slice file_name(Slice frame)
{
    Slice path = slice_cut(&frame, ':');
    Slice name = path;
    while (path.len)
        name = slice_cut(&path, '/');
    return slice_cut(&name, '.');
}

/* Adds to @likeness, for one @part of each function's name, its words' inverse frequencies. */
static void add_part(const Names *functions, Slice (*part)(Slice frame), const IdMap *in_tests,
                     unsigned tests, double *likeness)
{
    uint32_t count = names_count(functions);
    g_autoptr(GArray) stems = g_array_new(false, false, sizeof(Stem));
    g_autoptr(IdMap) in_functions = idmap_new();
    for (uint32_t function = 0; function < count; function++)
        count_stems(in_functions, part(names_get(functions, function)), stems);

    for (uint32_t function = 0; function < count; function++) {
        find_stems(part(names_get(functions, function)), stems);
        for (unsigned i = 0; i < stems->len; i++) {
            Stem stem = g_array_index(stems, Stem, i);
            double rarity = log((count + 1.0) / count_of(in_functions, stem)) / log(count + 1.0);
            likeness[function] += rarity * count_of(in_tests, stem) / tests;
        }
    }
}

double *likeness_measure(const Names *functions, const GPtrArray *failing)
{
    g_autoptr(GArray) stems = g_array_new(false, false, sizeof(Stem));
    g_autoptr(IdMap) in_tests = idmap_new();
    for (unsigned i = 0; i < failing->len; i++)
        count_stems(in_tests, slice_of(((const Test *)failing->pdata[i])->name), stems);

    double *likeness = g_new0(double, names_count(functions));
    add_part(functions, own_name, in_tests, failing->len, likeness);
    add_part(functions, file_name, in_tests, failing->len, likeness);
    return likeness;
}
