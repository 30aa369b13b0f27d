/*
 * The lexer and the outlines. The first line is the file's name, which chooses the language. The
 * last is also the name of a function to find.
 */
#include "source/source.h"

#include "source/definition.h"
#include "source/rust_tests.h"
#include "tests/fuzz/fuzz.h"

#define MOST_NAMED 8

/* Tokens are in order, within the text, and on the lines that they say. */
static uint32_t check_tokens(const Source *source, Slice text)
{
    Tokens tokens = source_tokens(source, 1, UINT32_MAX);
    const char *at = text.data;
    uint32_t line = 1;
    for (size_t i = 0; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        g_assert(token->text.len > 0 && token->text.data >= at);
        g_assert(token->text.data + token->text.len <= text.data + text.len);
        for (; at < token->text.data; at++)
            line += *at == '\n';
        g_assert_cmpuint(token->line, ==, line);
    }
    return line;
}

static void check_definitions(const Source *source, Slice text, uint32_t lines)
{
    Slice last = text;
    while (text.len)
        last = slice_cut(&text, '\n');
    g_autofree char *sought = slice_dup(last);
    g_assert(definition_find(source, sought) <= lines || strstr(sought, "(line "));

    const GArray *functions = source_functions(source);
    for (unsigned i = 0; i < MIN(functions->len, MOST_NAMED); i++) {
        g_autofree char *name = definition_name(source, &g_array_index(functions, Function, i));
        g_assert_cmpuint(definition_find(source, name), <=, lines);
    }

    g_autoptr(GArray) tests = rust_tests_lines(source);
    for (unsigned i = 0; i < tests->len; i++) {
        uint32_t line = g_array_index(tests, uint32_t, i);
        g_assert(line <= lines && (i == 0 || g_array_index(tests, uint32_t, i - 1) <= line));
    }
}

FUZZ(bytes)
{
    g_autofree char *name = fuzz_take_name(&bytes);
    g_autoptr(Source) source = source_new(name ? name : "script", bytes);
    uint32_t lines = check_tokens(source, bytes);
    check_definitions(source, bytes, lines);
    for (uint32_t line = 0, first, last; line <= lines + 2; line++) {
        const Function *function = source_function_at(source, line);
        g_assert(!function || (function->first_line <= line && line <= function->last_line));
        g_assert(!source_block_around(source, line, &first, &last) || first <= last);
        source_line_has_code(source, line);
        source_line_is_import(source, line);
    }
}
