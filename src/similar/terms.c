#include "similar/terms.h"

#include "base/limits.h"

#include <stdlib.h>

#define MOST_TERM_BYTES 64
#define LEAST_STEM_BYTES 3
#define LEAST_HASH_DIGITS 7

/* Shorter numbers are counts, and longer ones are times and ids. These may be codes or issues. */
#define LEAST_NUMBER_DIGITS 3
#define MOST_NUMBER_DIGITS 6

/* In order. */
static const char *const stop_words[] = {
    "all", "also",  "an",    "and",   "any",   "are",    "as",   "at",    "be",   "been", "but",
    "by",  "can",   "could", "did",   "do",    "does",   "for",  "from",  "had",  "has",  "have",
    "if",  "in",    "into",  "is",    "it",    "its",    "may",  "me",    "more", "my",   "no",
    "not", "of",    "on",    "or",    "our",   "should", "so",   "some",  "such", "than", "that",
    "the", "their", "then",  "there", "these", "they",   "this", "those", "to",   "us",   "was",
    "we",  "were",  "what",  "when",  "which", "will",   "with", "would", "you",
};

typedef struct {
    TermFunc visit;
    void *data;
} Sink;

/* The size of the character that @rest starts with. A byte that is no UTF-8 counts as a letter. */
static size_t next_character(Slice rest, bool *is_in_word)
{
    if ((unsigned char)rest.data[0] < 0x80) {
        *is_in_word = g_ascii_isalnum(rest.data[0]) || rest.data[0] == '_';
        return 1;
    }
    gunichar character = g_utf8_get_char_validated(rest.data, (gssize)rest.len);
    bool is_valid = g_unichar_validate(character);
    *is_in_word = !is_valid || g_unichar_isalnum(character) || g_unichar_ismark(character);
    return is_valid ? (size_t)g_unichar_to_utf8(character, NULL) : 1;
}

/* The length of the word that @rest starts with, and in *@gap that of the character after it. */
static size_t word_length(Slice rest, size_t *gap)
{
    size_t length = 0;
    for (bool is_in_word; length < rest.len; length += *gap) {
        *gap = next_character(slice_skip(rest, length), &is_in_word);
        if (!is_in_word)
            break;
    }
    return length;
}

static size_t count_while(Slice text, size_t at, const char *set)
{
    while (at < text.len && text.data[at] && strchr(set, text.data[at]))
        at++;
    return at;
}

static int compare_words(const void *word, const void *entry)
{
    return strcmp(word, *(const char *const *)entry);
}

/*
 * "copies" is "copy"; and "mapped", "mapping" and "maps" are "map". A corpus stores these stems,
 * and one that is read-only could not be indexed again with Snowball's.
 */
static size_t stem(char *word, size_t length)
{
    static const char *const endings[][2] = { { "ies", "y" }, { "sses", "ss" }, { "ss", "ss" },
                                              { "ing", "" },  { "ed", "" },     { "s", "" } };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        size_t size = strlen(endings[i][0]);
        if (length >= size + LEAST_STEM_BYTES &&
            memcmp(word + length - size, endings[i][0], size) == 0) {
            length = (size_t)(stpcpy(word + length - size, endings[i][1]) - word);
            break;
        }
    }
    length -= length > LEAST_STEM_BYTES && word[length - 1] == 'e';
    bool is_doubled = length > LEAST_STEM_BYTES && word[length - 1] == word[length - 2];
    return length -
           (is_doubled && g_ascii_isalpha(word[length - 1]) && !strchr("ls", word[length - 1]));
}

static void emit(const Sink *sink, Slice word, bool is_plain)
{
    char term[MOST_TERM_BYTES + 1];
    size_t length = 0;
    for (size_t i = 0; i < word.len && length < MOST_TERM_BYTES; i++)
        if (word.data[i] != '_')
            term[length++] = g_ascii_tolower(word.data[i]);
    term[length] = '\0';

    if (length < 2 ||
        (is_plain && length <= 6 &&
         bsearch(term, stop_words, G_N_ELEMENTS(stop_words), sizeof *stop_words, compare_words)))
        return;
    sink->visit((Slice){ term, is_plain ? stem(term, length) : length }, word, sink->data);
}

/* "parseHTTPHeader2" has the parts "parse", "HTTP" and "Header2". */
static size_t part_length(Slice rest)
{
    size_t at = 1;
    for (; at < rest.len && rest.data[at] != '_'; at++) {
        char before = rest.data[at - 1], here = rest.data[at];
        bool precedes_lower = at + 1 < rest.len && g_ascii_islower(rest.data[at + 1]);
        if ((g_ascii_isupper(here) && (!g_ascii_isupper(before) || precedes_lower)) ||
            (g_ascii_isdigit(before) && g_ascii_islower(here)))
            break;
    }
    return at;
}

static bool is_noise(Slice word)
{
    if (g_ascii_isdigit(word.data[0]) && count_while(word, 0, G_CSET_DIGITS) == word.len)
        return word.len < LEAST_NUMBER_DIGITS || word.len > MOST_NUMBER_DIGITS;
    size_t start = slice_starts(word, "0x") ? 2 : 0;
    return word.len >= start + LEAST_HASH_DIGITS &&
           count_while(word, start, G_CSET_DIGITS "abcdef") == word.len;
}

static void emit_word(const Sink *sink, Slice word)
{
    if (is_noise(word))
        return;
    bool is_compound = word.data[0] == '_' || part_length(word) < word.len;
    emit(sink, word, !is_compound);

    for (Slice rest = word; is_compound && rest.len;) {
        Slice part = slice_head(rest, rest.data[0] == '_' ? 1 : part_length(rest));
        rest = slice_skip(rest, part.len);
        if (!g_ascii_isdigit(part.data[0]))
            emit(sink, part, true);
    }
}

/* The length of the version, such as 3.3.1, that @rest starts with; or 0. */
static size_t version_length(Slice rest)
{
    size_t first = count_while(rest, 0, G_CSET_DIGITS), end = first;
    while (end + 1 < rest.len && rest.data[end] == '.' && g_ascii_isdigit(rest.data[end + 1]))
        end = count_while(rest, end + 1, G_CSET_DIGITS);
    return end > first ? end : 0;
}

void terms_each(Slice text, TermFunc visit, void *data)
{
    Sink sink = { visit, data };
    for (Slice rest = slice_head(text, LIMIT_BUG_TEXT_BYTES); rest.len;) {
        size_t version = g_ascii_isdigit(rest.data[0]) ? version_length(rest) : 0, gap = 0;
        size_t length = version ? version : word_length(rest, &gap);
        if (version)
            emit(&sink, slice_head(rest, length), false);
        else if (length)
            emit_word(&sink, slice_head(rest, length));
        rest = slice_skip(rest, length + gap);
    }
}

static void append_term(Slice term, Slice word G_GNUC_UNUSED, void *terms)
{
    slice_append(terms, term);
    g_string_append_c((GString *)terms, ' ');
}

void terms_append(GString *terms, Slice text)
{
    terms_each(text, append_term, terms);
}

TermBag *term_bag_new(bool keeps_words)
{
    TermBag *bag = g_new0(TermBag, 1);
    bag->terms = names_new();
    bag->counts = g_array_new(false, true, sizeof(unsigned));
    bag->words = keeps_words ? g_ptr_array_new_with_free_func(g_free) : NULL;
    return bag;
}

void term_bag_free(TermBag *bag)
{
    names_free(bag->terms);
    g_array_unref(bag->counts);
    g_clear_pointer(&bag->words, g_ptr_array_unref);
    g_free(bag);
}

static void count_term(Slice term, Slice word, void *data)
{
    TermBag *bag = data;
    uint32_t number = names_add(bag->terms, term);
    if (number == bag->counts->len) {
        g_array_set_size(bag->counts, number + 1);
        if (bag->words)
            g_ptr_array_add(bag->words, slice_dup(slice_head(word, MOST_TERM_BYTES)));
    }
    g_array_index(bag->counts, unsigned, number) += bag->worth;
    bag->length += bag->worth;
}

void term_bag_add(TermBag *bag, const char *text, unsigned worth)
{
    bag->worth = worth;
    terms_each(slice_of(text ? text : ""), count_term, bag);
}

unsigned term_bag_count(const TermBag *bag, Slice term)
{
    uint32_t number = names_find(bag->terms, term);
    return number == ID_NONE ? 0 : g_array_index(bag->counts, unsigned, number);
}
