#include "ui/commands/words.h"

#include <glob.h>

#define QUOTING "\\'\""
#define WILDCARDS "*?["

/* Reads the word at @at into @word, and returns its end. *@quote is one that is left open, or 0. */
static const char *read_word(const char *at, GString *word, char *quote)
{
    for (*quote = 0; *at && (*quote || *at != ' '); at++) {
        bool escapes =
            *at == '\\' && at[1] && (!*quote || (*quote == '"' && strchr("\\\"", at[1])));
        if (escapes)
            g_string_append_c(word, *++at);
        else if (*at == *quote)
            *quote = 0;
        else if (!*quote && (*at == '\'' || *at == '"'))
            *quote = *at;
        else
            g_string_append_c(word, *at);
    }
    return at;
}

char *word_expand_home(const char *word)
{
    return word[0] == '~' && (!word[1] || word[1] == '/')
               ? g_strconcat(g_get_home_dir(), word + 1, NULL)
               : g_strdup(word);
}

static bool add_matches(GStrvBuilder *words, const char *pattern)
{
    glob_t found = { 0 };
    bool has_matches = strpbrk(pattern, WILDCARDS) && glob(pattern, 0, NULL, &found) == 0;
    if (has_matches)
        g_strv_builder_addv(words, (const char **)found.gl_pathv);
    globfree(&found);
    return has_matches;
}

GStrv words_split(const char *line, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *at = line + strspn(line, " "); *at; at += strspn(at, " ")) {
        g_autoptr(GString) word = g_string_new(NULL);
        const char *start = at;
        char quote;
        at = read_word(start, word, &quote);
        if (quote) {
            error_set(error, ERROR_USAGE, "a %c is not closed", quote);
            return NULL;
        }

        g_autofree char *text = *start == '~' ? word_expand_home(word->str) : g_strdup(word->str);
        bool is_quoted = strcspn(start, QUOTING) < (size_t)(at - start);
        if (is_quoted || !add_matches(words, text))
            g_strv_builder_add(words, text);
    }
    return g_strv_builder_end(words);
}

GStrv words_so_far(const char *line, size_t *start)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const char *at = line;
    do {
        g_autoptr(GString) word = g_string_new(NULL);
        char quote;
        at += strspn(at, " ");
        *start = (size_t)(at - line);
        at = read_word(at, word, &quote);
        g_strv_builder_add(words, word->str);
    } while (*at);
    return g_strv_builder_end(words);
}

char *word_escape(const char *word)
{
    GString *escaped = g_string_new(NULL);
    for (const char *at = word; *at; at++) {
        if (strchr(" " QUOTING WILDCARDS, *at))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *at);
    }
    return g_string_free(escaped, false);
}
