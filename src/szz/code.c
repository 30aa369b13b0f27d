#include "szz/code.h"

GArray *code_collect(const Source *source)
{
    Tokens all = source_tokens(source, 1, UINT32_MAX);
    GArray *code = g_array_sized_new(false, false, sizeof(Token), (unsigned)all.count + 1);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].kind != TOKEN_COMMENT)
            g_array_append_vals(code, &all.items[i], 1);
    return code;
}

static size_t count_before(Code code, uint64_t line)
{
    size_t low = 0, high = code.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (code.items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Code code_of_lines(Code whole, uint32_t first, uint32_t last)
{
    size_t start = count_before(whole, first);
    return (Code){ whole.items + start, count_before(whole, (uint64_t)last + 1) - start };
}

Code code_of_function(Code whole, const Function *function)
{
    return code_of_lines(whole, function->first_line, function->last_line);
}

static bool same_text(const Token *a, const Token *b)
{
    return slice_equal(a->text, b->text);
}

static bool same_shape(const Token *a, const Token *b)
{
    return (a->kind == TOKEN_NAME && b->kind == TOKEN_NAME) || same_text(a, b);
}

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

/* A quote within the string is its content, so only those at either end may differ. */
static bool same_but_for_quotes(const Token *a, const Token *b)
{
    if (a->kind != TOKEN_STRING || b->kind != TOKEN_STRING || a->text.len != b->text.len)
        return same_text(a, b);
    bool is_open = false;
    for (size_t i = 0; i < a->text.len; i++) {
        bool are_quotes = is_quote(a->text.data[i]) && is_quote(b->text.data[i]);
        bool is_end = are_quotes && (!is_open || i + 1 == a->text.len);
        if (!is_end && a->text.data[i] != b->text.data[i])
            return false;
        is_open |= are_quotes;
    }
    return true;
}

static bool alike(Code a, Code b, bool (*is_same)(const Token *, const Token *))
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (!is_same(&a.items[i], &b.items[i]))
            return false;
    return a.count == b.count;
}

bool code_equal(Code a, Code b)
{
    return alike(a, b, same_text);
}

bool code_equal_but_for_quotes(Code a, Code b)
{
    return alike(a, b, same_but_for_quotes);
}

bool code_same_shape(Code a, Code b)
{
    return alike(a, b, same_shape);
}

const Token *code_find(Code code, Slice text)
{
    for (size_t i = 0; i < code.count; i++)
        if (slice_equal(code.items[i].text, text))
            return &code.items[i];
    return NULL;
}
