#include "binary/function_name.h"

#include <fnmatch.h>
#include <glib.h>
#include <libiberty/demangle.h>
#include <stdbool.h>
#include <string.h>

#define WORD_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define ANONYMOUS "(anonymous namespace)::"
#define OPERATOR "operator"

/* Past the bracket that closes the one at @at. */
static const char *skip_brackets(const char *at)
{
    unsigned depth = 0;
    do {
        depth += strchr("<([{", *at) != NULL;
        depth -= strchr(">)]}", *at) != NULL && (*at != '>' || at[-1] != '-');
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

/* Past "@module.name:partition". */
static const char *skip_module(const char *at)
{
    do
        at += 1 + strspn(at + 1, WORD_BYTES ".");
    while (at[0] == ':' && at[1] != ':');
    return at;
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
        } else if (*at == '@') {
            end = skip_module(at);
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

static FunctionName plain_name(char *bare)
{
    return (FunctionName){ bare, g_strdup("") };
}

static void append_part(GString *name, const char *part, size_t length)
{
    g_string_append_len(g_string_append(name, name->len ? "::" : ""), part, (gssize)length);
}

/* The identifiers with which a C++ symbol starts, up to whatever else comes first; or NULL. */
static char *leading_identifiers(const char *symbol)
{
    const char *at = symbol + strlen("_Z");
    at += strspn(at, "Z");
    bool is_nested = *at == 'N';
    at += strspn(at, "NHrVKRO");

    g_autoptr(GString) name = g_string_new(NULL);
    if (g_str_has_prefix(at, "St")) {
        g_string_append(name, "std");
        at += strlen("St");
    }
    for (bool is_whole = false; !is_whole;) {
        bool is_part = *at != 'W' && *at != 'B'; /* and no module or ABI tag */
        at += strspn(at, "WPBL");
        char *start;
        size_t length = g_ascii_strtoull(at, &start, 10);
        if (!g_ascii_isdigit(*at) || strnlen(start, length) < length)
            break;
        if (is_part && !g_str_has_prefix(start, "_GLOBAL__N"))
            append_part(name, start, length);
        at = start + length;
        is_whole = is_part && !is_nested;
    }
    return name->len ? g_strdup(name->str) : NULL;
}

/* Compilers are newer than the demangler, which may still manage the name without its types. */
static FunctionName cxx_name(const char *symbol, const char *described)
{
    g_autofree char *full = cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_ANSI);
    if (full || described)
        return split(full ? full : described);

    /* "H" marks an explicit object parameter. */
    g_autoptr(GString) older = g_string_new(symbol);
    g_string_replace(older, "ZNH", "ZN", 1);
    full = cplus_demangle_v3(older->str, DMGL_ANSI);

    /* "ITk" starts template arguments that a concept constrains, which mostly end the name. */
    const char *constrained = g_strrstr(older->str, "ITk");
    if (!full && constrained) {
        g_string_append_c(g_string_truncate(older, (size_t)(constrained - older->str)), 'E');
        full = cplus_demangle_v3(older->str, DMGL_ANSI);
    }
    if (full)
        return split(full);

    char *identifiers = leading_identifiers(symbol);
    return plain_name(identifiers ? identifiers : g_strdup(symbol));
}

/* The first @word in @text that is outside all brackets, or NULL. */
static char *find_outside_brackets(char *text, const char *word)
{
    while (*text && !g_str_has_prefix(text, word))
        text += strchr("<([{", *text) ? skip_brackets(text) - text : 1;
    return *text ? text : NULL;
}

/* Appends the path with which a Rust type starts, as "a::B" of "&mut a::B<T>". */
static void append_type(GString *name, const char *type)
{
    static const char *const leaders[] = { "&", "*", "[", "(", "mut ", "const ", "dyn " };
    for (size_t i = 0; i < G_N_ELEMENTS(leaders);) {
        bool leads = g_str_has_prefix(type, leaders[i]);
        type += leads ? strlen(leaders[i]) : 0;
        i = leads ? 0 : i + 1;
    }
    size_t length = strcspn(type, "<>()[],;+ ");
    if (length)
        append_part(name, type, length);
}

/* Reads the inside of "<Type>", "<Type as Trait>", "<impl Type>" or "<impl Trait for Type>". */
static void read_impl(char *inside, GString *bare, GString *trait)
{
    bool is_impl = g_str_has_prefix(inside, "impl ");
    const char *separator = is_impl ? " for " : " as ";
    char *first = inside + (is_impl ? strlen("impl ") : 0);
    char *second = find_outside_brackets(first, separator);
    if (second) {
        *second = '\0';
        second += strlen(separator);
        g_string_truncate(trait, 0);
        append_type(trait, is_impl ? first : second);
    }
    g_string_truncate(bare, 0);
    append_type(bare, is_impl && second ? second : first);
}

/* A method is named by its type, and a closure after its function. */
static FunctionName rust_name(const char *full)
{
    GString *bare = g_string_new(NULL);
    g_autoptr(GString) trait = g_string_new(NULL);
    for (const char *at = full, *end; *at; at = end + strspn(end, ":")) {
        end = strchr("<{", *at) ? skip_brackets(at) : at + strcspn(at, "<{:");
        if (*at == '{') {
            if (!g_str_has_suffix(bare->str, "}"))
                g_string_append(bare, "::{closure}");
        } else if (*at != '<') {
            append_part(bare, at, (size_t)(end - at));
        } else if (at == full || g_str_has_prefix(at, "<impl ")) {
            g_autofree char *inside = g_strndup(at + 1, (size_t)(end - at - 1));
            read_impl(inside, bare, trait);
        }
    }
    const char *colon = strrchr(trait->str, ':');
    char *parameters =
        trait->len ? g_strdup_printf("(as %s)", colon ? colon + 1 : trait->str) : g_strdup("");
    return (FunctionName){ g_string_free(bare, false), parameters };
}

Mangling function_name_mangling(const char *symbol)
{
    g_autofree char *of_rust = rust_demangle(symbol, 0);
    if (of_rust)
        return MANGLING_RUST;
    return g_str_has_prefix(symbol, "_Z") ? MANGLING_CXX : MANGLING_NONE;
}

FunctionName function_name_described(const char *symbol, const char *described)
{
    g_autofree char *of_rust = rust_demangle(symbol, 0);
    if (of_rust)
        return rust_name(of_rust);

    /* Optimisers name their copies such as "parse.isra.0". */
    g_autofree char *original = g_strndup(symbol, strcspn(symbol, ".@"));
    if (g_str_has_prefix(original, "_Z"))
        return cxx_name(original, described);
    return described ? split(described) : plain_name(g_steal_pointer(&original));
}

FunctionName function_name_of(const char *symbol)
{
    return function_name_described(symbol, NULL);
}

FunctionName function_name_of_go(const char *symbol)
{
    /* The linker escapes any dot in the last part of a package's path. */
    const char *slash = g_strrstr_len(symbol, (gssize)strcspn(symbol, "[("), "/");
    const char *dot = strchr(slash ? slash : symbol, '.');

    GString *bare = g_string_new(NULL);
    for (const char *at = dot ? dot + 1 : symbol; *at;) {
        if (!strchr("[(*)", *at))
            g_string_append_c(bare, *at);
        at = *at == '[' ? skip_brackets(at) : at + 1;
    }
    g_string_replace(bare, "-fm", "", 0); /* the wrapper that makes a value of a method */
    return plain_name(g_string_free(bare, false));
}

bool function_name_matches(const FunctionName *name, const char *pattern)
{
    const char *colon = strrchr(name->bare, ':');
    return fnmatch(pattern, name->bare, 0) == 0 || (colon && fnmatch(pattern, colon + 1, 0) == 0);
}

void function_name_clear(FunctionName *name)
{
    g_free(name->bare);
    g_free(name->parameters);
}
