#include "github/query.h"

#include "base/secrets.h"

/* Longer ones are hashes or dumps, that no other report shares. */
#define LONGEST_WORD 100

static bool is_word_character(gunichar character)
{
    return g_unichar_isalnum(character) || g_unichar_ismark(character) || character == '_';
}

/* A dot or a hyphen stays only within a word, as in "java.io" and "use-after-free". */
static const char *end_of_word(const char *at)
{
    while (is_word_character(g_utf8_get_char(at))) {
        at = g_utf8_next_char(at);
        if ((*at == '.' || *at == '-') && is_word_character(g_utf8_get_char(at + 1)))
            at++;
    }
    return at;
}

static bool is_operator(const char *word)
{
    return g_str_equal(word, "AND") || g_str_equal(word, "OR") || g_str_equal(word, "NOT");
}

static gboolean equal_but_for_case(const void *a, const void *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

/* At most @most different words, in no more than @room bytes, which is no more characters. */
static GPtrArray *words_in(const char *text, size_t most, size_t room, const char *separator)
{
    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autofree char *masked = secret_masker_text(masker, text);
    g_autofree char *valid = g_utf8_make_valid(masked, -1);

    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = valid; *at && words->len < most;) {
        Slice found = { at, (size_t)(end_of_word(at) - at) };
        at = found.len ? at + found.len : g_utf8_next_char(at);
        size_t cost = found.len + (words->len ? strlen(separator) : 0);
        if (!found.len || found.len > LONGEST_WORD || cost > room)
            continue;

        g_autofree char *word = slice_dup(found);
        if (is_operator(word) ||
            g_ptr_array_find_with_equal_func(words, word, equal_but_for_case, NULL))
            continue;
        g_ptr_array_add(words, g_steal_pointer(&word));
        room -= cost;
    }
    return words;
}

static char *join_words(const char *text, size_t most, size_t room, const char *separator)
{
    g_autoptr(GPtrArray) words = words_in(text, most, room, separator);
    g_ptr_array_add(words, NULL);
    return words->pdata[0] ? g_strjoinv(separator, (char **)words->pdata) : NULL;
}

char *github_query_all(const char *text)
{
    return join_words(text, G_MAXSIZE, GITHUB_QUERY_CHARACTERS, " ");
}

char *github_query_any(const char *text)
{
    /* Without the parentheses, an OR would escape the qualifiers. */
    g_autofree char *words = join_words(text, GITHUB_QUERY_OPERATORS + 1,
                                        GITHUB_QUERY_CHARACTERS - strlen("()"), " OR ");
    return words ? g_strdup_printf("(%s)", words) : NULL;
}
