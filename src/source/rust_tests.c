#include "source/rust_tests.h"

#include "source/lexed.h"

/* The token that closes the bracket at @at, or else the last. */
static size_t closer_of(Tokens tokens, size_t at)
{
    for (long depth = 0; at + 1 < tokens.count; at++)
        if ((depth += bracket_step(token_mark(&tokens.items[at]))) <= 0)
            break;
    return at;
}

/* The last token of the item or field that starts at @at. */
static size_t item_end(Tokens tokens, size_t at)
{
    for (; at + 1 < tokens.count; at = MIN(closer_of(tokens, at) + 1, tokens.count - 1)) {
        char mark = token_mark(&tokens.items[at]);
        if (mark == ';' || mark == '{' || bracket_step(mark) < 0)
            return closer_of(tokens, at);
    }
    return tokens.count - 1;
}

/* Whether the tokens from @first up to @end say "test", "tokio::test", "cfg(test)" or the like. */
static bool is_test_attribute(Tokens tokens, size_t first, size_t end)
{
    static const char *const names[] = { "test", "bench", "rstest", "test_case", NULL };
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t at = first; at < end; at++)
        slice_append(text, tokens.items[at].text);
    if (g_str_equal(text->str, "cfg(test)") || g_str_has_prefix(text->str, "cfg(all(test,"))
        return true;

    g_string_truncate(text, strcspn(text->str, "(="));
    const char *colon = strrchr(text->str, ':');
    return g_strv_contains(names, colon ? colon + 1 : text->str);
}

GArray *rust_tests_lines(const Source *source)
{
    GArray *lines = g_array_new(false, false, sizeof(uint32_t));
    Tokens tokens = source_tokens(source, 1, UINT32_MAX);
    for (size_t at = 0; at + 2 < tokens.count; at++) {
        bool is_of_file = at == 0 || tokens.items[at - 1].kind == TOKEN_COMMENT;
        bool is_inner = token_mark(&tokens.items[at + 1]) == '!';
        size_t opener = at + 1 + is_inner;
        if (token_mark(&tokens.items[at]) != '#' || token_mark(&tokens.items[opener]) != '[')
            continue;

        uint32_t first = tokens.items[at].line;
        at = closer_of(tokens, opener);
        if (!is_test_attribute(tokens, opener + 1, at) || (is_inner && !is_of_file))
            continue;
        at = is_inner ? tokens.count - 1 : item_end(tokens, at + 1);
        g_array_append_val(lines, first);
        g_array_append_val(lines, tokens.items[at].line);
    }
    return lines;
}
