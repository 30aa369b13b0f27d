/*
 * Blocks between braces. The walk keeps the terms of the statement that is under way in each open
 * bracket, and shows them to signature.c wherever the body of a function could start.
 */
#include "source/branches.h"
#include "source/outline.h"
#include "source/signature.h"

/* Only so many terms of a head are read, which keeps the time linear. */
#define MAX_HEAD_TERMS 128

/* An open bracket, or the file itself. */
typedef struct {
    size_t first_term; /* of the statement within; the opener is the term before */
    uint32_t block, function;
    uint32_t arrow; /* the function that ends with the statement within */
    bool in_function;
    bool ends_statement; /* the one around it */
} Scope;

typedef struct {
    Outline *outline;
    const Lexed *lexed;
    GArray *scopes;
    Scope *scope; /* the innermost */
    size_t open_braces;
    Term *terms; /* with room for every token */
    size_t term_count;
    uint32_t last_line; /* of the token before */
} Walk;

static void add_term(Walk *walk, const Token *token)
{
    walk->terms[walk->term_count++] = (Term){ token, token->line };
}

static void end_statement(Walk *walk)
{
    outline_close_function(walk->outline, walk->scope->arrow, walk->last_line);
    walk->scope->arrow = OUTLINE_NONE;
    walk->term_count = walk->scope->first_term;
}

/* Opens the function that the statement so far is the head of, if it is one. */
static HeadKind read_head(Walk *walk, bool at_arrow, uint32_t *function)
{
    size_t count = MIN(walk->term_count - walk->scope->first_term, MAX_HEAD_TERMS);
    Head head = { walk->lexed, walk->terms + walk->term_count - count, (int)count,
                  walk->scope->in_function, at_arrow };
    Signature found;
    HeadKind kind = walk->scope->arrow == OUTLINE_NONE ? signature_read(&head, &found) : HEAD_OTHER;
    if (kind == HEAD_FUNCTION)
        *function =
            outline_open_function(walk->outline, found.name, found.first_line, found.name_line);
    return kind;
}

static void resize_scopes(Walk *walk, unsigned count)
{
    g_array_set_size(walk->scopes, count);
    walk->scope = &g_array_index(walk->scopes, Scope, count - 1);
}

static Scope plain_scope(size_t first_term)
{
    return (Scope){ first_term, OUTLINE_NONE, OUTLINE_NONE, OUTLINE_NONE, false, false };
}

static void open_scope(Walk *walk, const Token *token)
{
    Scope scope = plain_scope(walk->term_count + 1);
    if (token_mark(token) == '{') {
        scope.block = outline_open_block(walk->outline, token->line);
        scope.ends_statement = read_head(walk, false, &scope.function) != HEAD_UNFINISHED;
        walk->open_braces++;
    }
    scope.in_function = walk->scope->in_function || scope.function != OUTLINE_NONE ||
                        walk->scope->arrow != OUTLINE_NONE;
    add_term(walk, token);
    resize_scopes(walk, walk->scopes->len + 1);
    *walk->scope = scope;
}

static bool in_braces(const Walk *walk)
{
    return walk->scope->block != OUTLINE_NONE;
}

static void close_scope(Walk *walk, uint32_t line)
{
    end_statement(walk);
    Scope closed = *walk->scope;
    walk->open_braces -= in_braces(walk);
    resize_scopes(walk, walk->scopes->len - 1);

    outline_close_block(walk->outline, closed.block, line);
    outline_close_function(walk->outline, closed.function, line);
    walk->terms[walk->term_count - 1].last_line = walk->last_line = line;
    if (closed.ends_statement)
        end_statement(walk);
}

/* Braces are trusted over other brackets, so a stray one of those does harm only in its block. */
static void read_closer(Walk *walk, const Token *token)
{
    if (token_mark(token) != '}') {
        if (walk->scopes->len > 1 && !in_braces(walk))
            close_scope(walk, token->line);
    } else if (walk->open_braces) {
        while (!in_braces(walk))
            close_scope(walk, token->line);
        close_scope(walk, token->line);
    }
}

static bool is_arrow(const Walk *walk, const Token *token)
{
    return language_has(walk->lexed->language, HAS_ARROWS) &&
           slice_starts(
               slice_skip(walk->lexed->text, (size_t)(token->text.data - walk->lexed->text.data)),
               "=>");
}

static void read_token(Walk *walk, const Token *token)
{
    char mark = token_mark(token);
    if (bracket_step(mark) > 0) {
        open_scope(walk, token);
    } else if (bracket_step(mark) < 0) {
        read_closer(walk, token);
    } else if (mark == ';' || (mark == ',' && walk->scope->arrow != OUTLINE_NONE)) {
        walk->last_line = token->line;
        end_statement(walk);
    } else {
        if (mark == '=' && is_arrow(walk, token))
            read_head(walk, true, &walk->scope->arrow);
        add_term(walk, token);
    }
    walk->last_line = token->line;
}

/* Whether a semicolon is implied before @first, the first token of its line. */
static bool starts_statement(const Walk *walk, const Token *first)
{
    if (walk->term_count == walk->scope->first_term || !token_is_word(first))
        return false;
    char mark = token_mark(walk->terms[walk->term_count - 1].token);
    return mark == 0 || bracket_step(mark) > 0;
}

static void read_line(Walk *walk, Tokens tokens)
{
    if (language_has(walk->lexed->language, HAS_LINE_ENDS) && starts_statement(walk, tokens.items))
        end_statement(walk);
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind != TOKEN_COMMENT)
            read_token(walk, &tokens.items[i]);
}

void outline_by_braces(Outline *outline, const Lexed *lexed)
{
    g_autoptr(GArray) scopes = g_array_new(false, false, sizeof(Scope));
    g_autofree Term *terms = g_new(Term, lexed->token_count + 1);
    Walk walk = { .outline = outline, .lexed = lexed, .scopes = scopes, .terms = terms };
    resize_scopes(&walk, 1);
    *walk.scope = plain_scope(0);

    Branches branches;
    branches_init(&branches);
    bool has_branches = language_has(lexed->language, HAS_PREPROCESSOR);
    for (uint32_t line = 1; line <= lexed->line_count; line++) {
        bool counts = !has_branches || branches_admit(&branches, lexed, line, scopes->len);
        if (counts && lexed->lines[line].has_code)
            read_line(&walk, lexed_lines(lexed, line, line));
    }
    end_statement(&walk);
    branches_clear(&branches);
}
