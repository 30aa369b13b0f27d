#include "similar/passage.h"

#include "similar/codebase.h"
#include "source/language.h"
#include "source/test_path.h"

/* A mark of punctuation is its own byte. Each keyword is a kind too, by a hash of its spelling. */
enum {
    KIND_NAME = 256,
    KIND_NUMBER,
    KIND_STRING,
    KIND_FIRST_KEYWORD
};

static uint16_t keyword_kind(Slice word)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < word.len; i++)
        hash = hash * 31 + (unsigned char)word.data[i];
    return (uint16_t)(KIND_FIRST_KEYWORD + hash % (UINT16_MAX - KIND_FIRST_KEYWORD));
}

static uint16_t kind_of(const Token *token)
{
    switch (token->kind) {
    case TOKEN_PUNCTUATION:
        return (unsigned char)token->text.data[0];
    case TOKEN_KEYWORD:
        return keyword_kind(token->text);
    case TOKEN_NUMBER:
        return KIND_NUMBER;
    case TOKEN_STRING:
        return KIND_STRING;
    default:
        return KIND_NAME;
    }
}

void passage_append(const Source *source, uint32_t first_line, uint32_t last_line, GArray *kinds,
                    GArray *lines)
{
    Tokens tokens = source_tokens(source, first_line, last_line);
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        if (token->kind == TOKEN_COMMENT || source_line_is_import(source, token->line))
            continue;

        /* Nothing but prose, as in a hunk that starts within a comment, has long runs of names. */
        uint16_t kind = kind_of(token);
        if (kinds->len && kind >= KIND_NAME &&
            kind == g_array_index(kinds, uint16_t, kinds->len - 1))
            continue;
        g_array_append_val(kinds, kind);
        if (lines)
            g_array_append_vals(lines, &token->line, 1);
    }
}

bool path_is_product_code(const char *path)
{
    return language_find(path, slice_of(""))->name && !path_is_test(path) &&
           !path_is_vendored(path);
}

/* "--- a/name", which git quotes if it is unusual, and diff follows with a tab and a date. */
static char *path_in_heading(Slice line)
{
    Slice name = slice_skip(line, strlen("--- "));
    name = slice_trim(slice_cut(&name, '\t'));
    name = slice_skip(name, slice_starts(name, "\""));
    return slice_dup(slice_cut(&name, '"'));
}

/* How many old lines "@@ -12,7 +12,8 @@" announces. */
static uint64_t old_line_count(Slice heading)
{
    Slice range = slice_skip(heading, strlen("@@ -"));
    range = slice_cut(&range, ' ');
    slice_cut(&range, ',');
    g_autofree char *count = slice_dup(range);
    return range.len ? g_ascii_strtoull(count, NULL, 10) : 1;
}

/* Takes a hunk's lines off *@rest. They are counted, since a removed one can pass for a heading. */
static GString *take_old_lines(Slice *rest, uint64_t count)
{
    GString *text = g_string_new(NULL);
    while (count && rest->len && !slice_starts(*rest, "@@") && !slice_starts(*rest, "diff ")) {
        Slice line = slice_cut(rest, '\n');
        if (slice_starts(line, "+") || slice_starts(line, "\\"))
            continue;
        slice_append(text, slice_skip(line, 1));
        g_string_append_c(text, '\n');
        count--;
    }
    return text;
}

static GArray *kinds_of_text(const char *path, const GString *text)
{
    g_autoptr(Source) source = source_new(path, slice_of_string(text));
    GArray *kinds = g_array_new(false, false, sizeof(uint16_t));
    passage_append(source, 1, UINT32_MAX, kinds, NULL);
    return kinds;
}

GPtrArray *passages_of_patch(Slice patch)
{
    GPtrArray *passages = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree char *path = NULL;
    while (patch.len) {
        Slice line = slice_cut(&patch, '\n');
        if (slice_starts(line, "--- ")) {
            g_free(path);
            path = path_in_heading(line);
        } else if (path && slice_starts(line, "@@ -")) {
            g_autoptr(GString) text = take_old_lines(&patch, old_line_count(line));
            if (path_is_product_code(path))
                g_ptr_array_add(passages, kinds_of_text(path, text));
        }
    }
    return passages;
}
