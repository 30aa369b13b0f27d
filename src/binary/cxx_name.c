#include "binary/cxx_name.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's, whose header is not for C */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

#define ANONYMOUS "(anonymous namespace)::"
#define OPERATOR "operator"

/* Past the bracket that closes the one at @at. */
static const char *skip_brackets(const char *at)
{
    unsigned depth = 0;
    do {
        depth += strchr("<([{", *at) != NULL;
        depth -= strchr(">)]}", *at) != NULL && at[-1] != '-';
    } while (*++at && depth);
    return at;
}

/* Past the name of the operator at @at, whose brackets and spaces are no syntax. */
static const char *skip_operator(const char *at)
{
    at += strlen(OPERATOR);
    if (g_str_has_prefix(at, "()"))
        return at + 2;
    return at + (*at == ' ' ? strcspn(at, "(<") : strspn(at, "+-*/%^&|~!=<>,[]"));
}

static bool is_operator_at(const char *start, const char *at)
{
    if (!g_str_has_prefix(at, OPERATOR))
        return false;
    char next = at[strlen(OPERATOR)];
    return next != '_' && !g_ascii_isalnum(next) && (at == start || strchr(": ", at[-1]));
}

/* A function's parameters are followed by "::" where it holds a lambda or a local class. */
static const char *skip_enclosing(const char *at)
{
    const char *end = skip_brackets(at);
    end += strspn(end, " &" G_CSET_a_2_z);
    return g_str_has_prefix(end, "::") ? end : NULL;
}

static FunctionName split(const char *full)
{
    GString *bare = g_string_new(NULL);
    const char *at = full;
    while (*at) {
        const char *end = at + 1;
        if (g_str_has_prefix(at, ANONYMOUS)) {
            end = at + strlen(ANONYMOUS);
        } else if (is_operator_at(full, at)) {
            end = skip_operator(at);
            g_string_append_len(bare, at, end - at);
            end += g_str_has_prefix(end, " <");
        } else if (*at == '<' || *at == '[' || g_str_has_prefix(at, "decltype (")) {
            end = skip_brackets(strpbrk(at, "<[("));
        } else if (*at == '{') {
            end = skip_brackets(at);
            g_string_append_printf(bare, "{%.*s}", (int)strcspn(at + 1, "(#}"), at + 1);
        } else if (*at == ' ') {
            g_string_truncate(bare, 0); /* what came before was a template's result */
        } else if (*at != '(') {
            g_string_append_c(bare, *at);
        } else if (!(end = skip_enclosing(at))) {
            break;
        }
        at = end;
    }
    return (FunctionName){ g_string_free(bare, false), g_strdup(at) };
}

FunctionName function_name_of(const char *symbol)
{
    /* Optimisers name their copies such as "parse.isra.0". */
    g_autofree char *original = g_strndup(symbol, strcspn(symbol, ".@"));
    char *full =
        g_str_has_prefix(original, "_Z") ? __cxa_demangle(original, NULL, NULL, NULL) : NULL;
    FunctionName name = full ? split(full) : (FunctionName){ g_strdup(original), g_strdup("") };
    free(full);
    return name;
}

void function_name_clear(FunctionName *name)
{
    g_free(name->bare);
    g_free(name->parameters);
}
