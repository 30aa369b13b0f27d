#include "runners/shell_line.h"

#include "base/pattern.h"
#include "base/text.h"

/* A word may hold quotes and substitutions, which nest. A here-document matches nothing. */
#define TOKEN                                                                                      \
    "(?sx) ^(?:[ \\t]|\\\\\\n)*+ (?: (\\#[^\\n]*|\\z) | ((?:\\d*[<>][>&|]?|&>>?) [ \\t]* "         \
    "(?&word))"                                                                                    \
    "  | ([;&|()\\n]) | ((?&word)) )"                                                              \
    "(?(DEFINE)"                                                                                   \
    "  (?<word> (?: (?&quoted) | [^\\s;&|<>()'\"`\\\\] )++ )"                                      \
    "  (?<quoted> '[^']*' | \"(?: (?&special) | [^\"`\\\\] )*+\" | (?&special) )"                  \
    "  (?<special> \\\\. | `[^`]*` | \\$\\{[^}]*\\} | \\$(?&list) )"                               \
    "  (?<list> \\( (?: (?&quoted) | (?&list) | [^()'\"`\\\\] )*+ \\) ))"

enum {
    TOKEN_COMMENT = 1,
    TOKEN_REDIRECTION,
    TOKEN_OPERATOR,
    TOKEN_WORD
};

struct ShellLine {
    char *script, *folder;
    size_t from, to;              /* the command in the script */
    GPtrArray *words, *spellings; /* each word, and how it is written */
    GString *redirections;        /* those that stand among the words */
};

int shell_line_find(char *const *words)
{
    g_autoptr(Pattern) shell = pattern_builtin("(?:^|/)(?:ba|da|k|z)?sh$");
    g_autoptr(Pattern) takes_script = pattern_builtin("^-[a-z]*c[a-z]*$");
    int at = 0;
    while (words[at] && !pattern_find(shell, slice_of(words[at]), 0))
        at++;
    if (!words[at])
        return -1;

    bool has_script = false;
    for (at++; words[at] && (*words[at] == '-' || *words[at] == '+'); at++) {
        has_script |= pattern_find(takes_script, slice_of(words[at]), 0);
        if (words[at + 1] && g_ascii_tolower(words[at][strlen(words[at]) - 1]) == 'o')
            at++;
    }
    return has_script && words[at] ? at : -1;
}

void shell_line_free(ShellLine *line)
{
    g_free(line->script);
    g_free(line->folder);
    g_ptr_array_unref(line->words);
    g_ptr_array_unref(line->spellings);
    g_string_free(line->redirections, true);
    g_free(line);
}

static void start_command(ShellLine *line, Slice first, const char *folder)
{
    line->from = (size_t)(first.data - line->script);
    g_free(line->folder);
    line->folder = g_strdup(folder);
    g_ptr_array_set_size(line->words, 0);
    g_ptr_array_set_size(line->spellings, 0);
    g_string_truncate(line->redirections, 0);
}

static void add_word(ShellLine *line, Slice word)
{
    char *spelling = slice_dup(word), *value = g_shell_unquote(spelling, NULL);
    g_ptr_array_add(line->spellings, spelling);
    g_ptr_array_add(line->words, value ? value : g_strdup(spelling));
}

/* @folders has one for the shell and for each subshell that is open. */
static void follow_cd(const ShellLine *line, GPtrArray *folders)
{
    if (!line->folder || line->words->len != 2 || !g_str_equal(line->words->pdata[0], "cd"))
        return;
    g_ptr_array_remove_index(folders, folders->len - 1);
    g_ptr_array_add(folders, g_canonicalize_filename(line->words->pdata[1], line->folder));
}

ShellLine *shell_line_parse(const char *script, const char *folder)
{
    g_autoptr(ShellLine) line = g_new(ShellLine, 1);
    *line = (ShellLine){ g_strdup(script), .words = g_ptr_array_new_with_free_func(g_free),
                         .spellings = g_ptr_array_new_with_free_func(g_free),
                         .redirections = g_string_new(NULL) };
    g_autoptr(Pattern) token = pattern_builtin(TOKEN);
    g_autoptr(Pattern) assignment = pattern_builtin("^[A-Za-z_]\\w*=");
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(folder));

    bool is_in_command = false;
    for (Slice rest = slice_of(line->script); rest.len;) {
        if (!pattern_find(token, rest, 0))
            return NULL;
        rest = slice_skip(rest, pattern_group(token, 0).len);
        Slice word = pattern_group(token, TOKEN_WORD), sign = pattern_group(token, TOKEN_OPERATOR);
        Slice redirection = pattern_group(token, TOKEN_REDIRECTION);

        if (word.len && (is_in_command || !pattern_find(assignment, word, 0))) {
            if (!is_in_command)
                start_command(line, word, folders->pdata[folders->len - 1]);
            is_in_command = true;
            add_word(line, word);
            line->to = (size_t)(rest.data - line->script);
        } else if (redirection.len && is_in_command) {
            slice_append(g_string_append_c(line->redirections, ' '), redirection);
            line->to = (size_t)(rest.data - line->script);
        } else if (sign.len) {
            if (is_in_command)
                follow_cd(line, folders);
            is_in_command = false;
            if (slice_is(sign, "("))
                g_ptr_array_add(folders, g_strdup(folders->pdata[folders->len - 1]));
            else if (slice_is(sign, ")") && folders->len > 1)
                g_ptr_array_remove_index(folders, folders->len - 1);
        }
    }
    return line->words->len ? g_steal_pointer(&line) : NULL;
}

char **shell_line_words(const ShellLine *line)
{
    char **words = g_new0(char *, line->words->len + 1);
    for (unsigned i = 0; i < line->words->len; i++)
        words[i] = g_strdup(line->words->pdata[i]);
    return words;
}

const char *shell_line_folder(const ShellLine *line)
{
    return line->folder;
}

char *shell_line_replace(const ShellLine *line, char *const *words)
{
    g_autoptr(Pattern) expands =
        pattern_builtin("(?s)^(?:'[^']*'|\\\\.|\"(?:\\\\.|[^\"$`\\\\])*+\"|[^'\"$`\\\\])*+[\"$`]");
    g_autoptr(GHashTable) spellings = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < line->words->len; i++) {
        if (pattern_find(expands, slice_of(line->spellings->pdata[i]), 0) &&
            !g_strv_contains((const char *const *)words, line->words->pdata[i]))
            return NULL;
        g_hash_table_insert(spellings, line->words->pdata[i], line->spellings->pdata[i]);
    }

    GString *script = g_string_new_len(line->script, (gssize)line->from);
    for (char *const *word = words; *word; word++) {
        const char *spelling = g_hash_table_lookup(spellings, *word);
        g_autofree char *quoted = spelling ? g_strdup(spelling) : text_shell_word(*word);
        g_string_append_printf(script, "%s%s", quoted, word[1] ? " " : "");
    }
    g_string_append_printf(script, "%s%s", line->redirections->str, line->script + line->to);
    return g_string_free(script, false);
}
