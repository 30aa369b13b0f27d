#include "szz/usages.h"

#include "base/names.h"

struct Usages {
    Names *names;
    GArray *all; /* of Usage, by name */
};

/* Words after which a name is used. After any other word, such as a type, it is being declared. */
static const char *const leading_to_a_use[] = {
    "and",   "assert", "await",  "case",   "delete", "do",     "echo",   "elif",  "else",
    "elsif", "goto",   "if",     "in",     "is",     "match",  "new",    "not",   "or",
    "raise", "return", "sizeof", "switch", "throw",  "typeof", "unless", "while", "yield",
};

static bool leads_to_a_use(const Token *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(leading_to_a_use); i++)
        if (slice_is(token->text, leading_to_a_use[i]))
            return true;
    return false;
}

static bool is_at(Code code, size_t at, const char *text)
{
    return at < code.count && slice_is(code.items[at].text, text);
}

static bool is_word(const Token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_KEYWORD;
}

static bool follows_a_type(Code code, size_t at)
{
    size_t before = at;
    while (before > 0 && (is_at(code, before - 1, "*") || is_at(code, before - 1, "$")))
        before--;
    const Token *word = before ? &code.items[before - 1] : NULL;
    if (!word || word->line != code.items[at].line || !is_word(word) || leads_to_a_use(word))
        return false;

    /* "struct frame" uses a name, and so does "= count * size". */
    if (slice_is(word->text, "struct") || slice_is(word->text, "union") ||
        slice_is(word->text, "enum"))
        return is_at(code, at + 1, "{");
    const Token *lead = before > 1 ? word - 1 : NULL;
    return !lead ||
           (is_word(lead) ? !leads_to_a_use(lead)
                          : lead->line < word->line || !strchr("=+-*/%[?", lead->text.data[0]));
}

/* Languages without declarations declare a variable by assigning to it. */
static bool is_assigned(Code code, size_t at)
{
    size_t sign = at + 1 + is_at(code, at + 1, ":");
    bool is_member = at > 0 && (is_at(code, at - 1, ".") || is_at(code, at - 1, ">"));
    return !is_member &&
           (is_at(code, at + 1, ":=") || (is_at(code, sign, "=") && !is_at(code, sign + 1, "=")));
}

static bool is_in_signature(const Source *source, const Token *token)
{
    const Function *function = source_function_at(source, token->line);
    return function && function->name_line == token->line && function->last_line > token->line;
}

Usages *usages_new(const Source *source, Code code)
{
    Usages *usages = g_new(Usages, 1);
    *usages = (Usages){ names_new(), g_array_new(false, true, sizeof(Usage)) };
    for (size_t at = 0; at < code.count; at++) {
        if (code.items[at].kind != TOKEN_NAME)
            continue;
        uint32_t id = names_add(usages->names, code.items[at].text);
        g_array_set_size(usages->all, names_count(usages->names));

        Usage *usage = &g_array_index(usages->all, Usage, id);
        usage->count++;
        usage->is_declared = usage->is_declared || follows_a_type(code, at) ||
                             is_assigned(code, at) || is_in_signature(source, &code.items[at]);
    }
    return usages;
}

void usages_free(Usages *usages)
{
    names_free(usages->names);
    g_array_unref(usages->all);
    g_free(usages);
}

Usage usages_of(const Usages *usages, Slice name)
{
    uint32_t id = names_find(usages->names, name);
    return id == ID_NONE ? (Usage){ 0 } : g_array_index(usages->all, Usage, id);
}
