#include "similar/declared.h"

#include "base/sort.h"

/* "m" and "dl" are libraries, but in a report they are something else. */
#define SHORTEST_MENTION 3

typedef enum {
    SPLIT_AT_MARKS,
    SPLIT_AT_CAPITALS, /* too */
} Split;

Declared *declared_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool starts_part(Slice text, size_t at)
{
    return g_ascii_isupper(text.data[at]) &&
           (!g_ascii_isupper(text.data[at - 1]) ||
            (at + 1 < text.len && g_ascii_islower(text.data[at + 1])));
}

/* Takes the first word off *@rest, without a "lib" before it or a version after; or gives NULL. */
static char *take_word(Slice *rest, Split split)
{
    while (rest->len && !g_ascii_isalpha(rest->data[0]))
        *rest = slice_skip(*rest, 1);
    if (!rest->len)
        return NULL;

    Slice word = slice_head(*rest, 1);
    while (word.len < rest->len && g_ascii_isalnum(rest->data[word.len]) &&
           !(split == SPLIT_AT_CAPITALS && starts_part(*rest, word.len)))
        word.len++;
    *rest = slice_skip(*rest, word.len);

    while (g_ascii_isdigit(word.data[word.len - 1]))
        word.len--;
    if (word.len > strlen("lib") && slice_is_nocase(slice_head(word, strlen("lib")), "lib") &&
        !slice_is_nocase(word, "library"))
        word = slice_skip(word, strlen("lib"));
    return g_ascii_strdown(word.data, (gssize)word.len);
}

static bool is_telling(const char *word)
{
    static const char *const packaging[] = { "android", "api",     "core", "go",
                                             "impl",    "java",    "js",   "ktx",
                                             "lib",     "library", "py",   "python",
                                             "rs",      "types",   "v",    NULL };
    return !g_strv_contains(packaging, word);
}

static bool add_words(Declared *declared, Slice name, Split split)
{
    g_autoptr(GString) key = g_string_new(NULL);
    for (char *word; (word = take_word(&name, split)); g_free(word))
        if (is_telling(word))
            g_string_append_printf(key, "%s%s", key->len ? "-" : "", word);
    if (key->len)
        g_hash_table_add(declared, g_strdup(key->str));
    return key->len > 0;
}

bool declared_add(Declared *declared, Slice name)
{
    return add_words(declared, name, SPLIT_AT_MARKS);
}

void declared_add_identifier(Declared *declared, Slice name)
{
    add_words(declared, name, SPLIT_AT_CAPITALS);
}

static bool is_mentioned(const char *name, GHashTable *words)
{
    g_auto(GStrv) parts = g_strsplit_set(name, "-", -1);
    bool has_all = true;
    for (char **part = parts; *part && has_all; part++)
        has_all = g_hash_table_contains(words, *part);
    g_autofree char *joined = g_strjoinv("", parts);
    return strlen(joined) >= SHORTEST_MENTION && (has_all || g_hash_table_contains(words, joined));
}

Declared *declared_mentioned(Declared *declared, Slice text)
{
    g_autoptr(GHashTable) words = declared_new();
    for (Split split = SPLIT_AT_MARKS; split <= SPLIT_AT_CAPITALS; split++) {
        Slice rest = text;
        for (char *word; (word = take_word(&rest, split));)
            g_hash_table_add(words, word);
    }

    Declared *mentioned = declared_new();
    GHashTableIter names;
    g_hash_table_iter_init(&names, declared);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (is_mentioned(name, words))
            g_hash_table_add(mentioned, g_strdup(name));
    return mentioned;
}

GPtrArray *declared_shared(Declared *left, Declared *right)
{
    GPtrArray *shared = g_ptr_array_new();
    GHashTableIter names;
    g_hash_table_iter_init(&names, left);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (g_hash_table_contains(right, name))
            g_ptr_array_add(shared, name);
    sort_strings(shared);
    return shared;
}
