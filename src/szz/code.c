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

static bool alike(Code a, Code b, bool ignores_names)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++) {
        bool are_names = a.items[i].kind == TOKEN_NAME && b.items[i].kind == TOKEN_NAME;
        if (!(ignores_names && are_names) && !slice_equal(a.items[i].text, b.items[i].text))
            return false;
    }
    return a.count == b.count;
}

bool code_equal(Code a, Code b)
{
    return alike(a, b, false);
}

bool code_same_shape(Code a, Code b)
{
    return alike(a, b, true);
}

const Token *code_find(Code code, Slice text)
{
    for (size_t i = 0; i < code.count; i++)
        if (slice_equal(code.items[i].text, text))
            return &code.items[i];
    return NULL;
}
