/* Blocks between keywords, such as "if" and "fi" or "def" and "end", and between braces. */
#include "source/outline.h"

/* How far a definition is read, so that a line full of them takes linear time. */
#define MAX_HEAD_TOKENS 200

typedef struct {
    bool is_brace;
    uint32_t block, function;
} Scope;

typedef struct {
    Outline *outline;
    const Lexed *lexed;
    const Token *end;
    GArray *scopes;
    const Token *previous; /* comments aside; NULL at first */
    uint32_t loop_line;    /* of a loop that may yet have a "do", or 0 */
} Walk;

static bool has_role(const Walk *walk, const Token *token, Role role)
{
    return token->kind == TOKEN_KEYWORD && lexed_has_role(walk->lexed, token, role);
}

/* Whether @token stands where a command or an operand may start. */
static bool is_at_start(const Walk *walk, const Token *token)
{
    const Token *previous = walk->previous;
    if (!previous || (previous->line < token->line && token_mark(previous) != '\\'))
        return true;
    if (previous->kind == TOKEN_STRING) /* which may have opened a hole */
        return bracket_step(token_end(previous)[-1]) > 0;
    if (previous->kind != TOKEN_PUNCTUATION)
        return lexed_has_role(walk->lexed, previous, ROLE_LEADS);
    if (language_has(walk->lexed->language, HAS_COMMANDS))
        return byte_in(token_mark(previous), ";&|(){!`");
    return !byte_in(token_mark(previous), ")]}\\");
}

static void open_scope(Walk *walk, const Token *token, uint32_t function)
{
    Scope scope = { token_mark(token) == '{', outline_open_block(walk->outline, token->line),
                    function };
    g_array_append_val(walk->scopes, scope);
}

/* A closer of the wrong kind is likelier to be a misread word than a mistake, and is ignored. */
static void close_scope(Walk *walk, const Token *token)
{
    if (!walk->scopes->len)
        return;
    const Scope *scope = &g_array_index(walk->scopes, Scope, walk->scopes->len - 1);
    if (scope->is_brace != (token_mark(token) == '}'))
        return;
    outline_close_block(walk->outline, scope->block, token->line);
    outline_close_function(walk->outline, scope->function, token->line);
    g_array_set_size(walk->scopes, walk->scopes->len - 1);
}

static bool is_in_command_name(const Token *token)
{
    return token_is_word(token) || token->kind == TOKEN_NUMBER || byte_in(token_mark(token), "-.:");
}

/* Opens the function that "name()" or "function name" defines before the brace, if any. */
static uint32_t open_command(Walk *walk)
{
    const Token *start = walk->lexed->tokens, *last = walk->previous;
    if (!last)
        return OUTLINE_NONE;
    bool has_parentheses =
        last - start >= 2 && token_mark(last) == ')' && token_mark(last - 1) == '(';
    if (has_parentheses)
        last -= 2;
    if (!is_in_command_name(last))
        return OUTLINE_NONE;

    const Token *first = last;
    while (first > start && tokens_touch(first - 1, first) && is_in_command_name(first - 1))
        first--;
    if (!has_parentheses && !(first > start && has_role(walk, first - 1, ROLE_DEFINES)))
        return OUTLINE_NONE;
    return outline_open_function(walk->outline, tokens_text(first, last), first->line, first->line);
}

/* The last token of the parameters, if they follow @name and an "=" follows them: it has no end. */
static const Token *endless_head(const Walk *walk, const Token *name)
{
    const Token *limit = name + MIN(walk->end - name - 1, MAX_HEAD_TOKENS);
    const Token *last = name;
    if (last < limit && token_mark(last + 1) == '(')
        for (long depth = bracket_step(token_mark(++last)); depth > 0 && last < limit;)
            depth += bracket_step(token_mark(++last));
    return last < limit && token_mark(last + 1) == '=' ? last : NULL;
}

/* Reads "def self.name=", and returns its last token. */
static const Token *read_definition(Walk *walk, const Token *keyword)
{
    const Token *first = keyword + 1;
    if (walk->end - first > 2 && token_mark(first + 1) == '.')
        first += 2;
    const Token *last = first;
    while (last + 1 < walk->end && tokens_touch(last, last + 1) &&
           byte_in(token_mark(last + 1), "=<>[]*~"))
        last++;

    uint32_t function =
        outline_open_function(walk->outline, tokens_text(first, last), keyword->line, first->line);
    const Token *head_end = endless_head(walk, last);
    if (head_end)
        outline_close_function(walk->outline, function, head_end->line);
    else
        open_scope(walk, keyword, function);
    return last;
}

/* Returns the last token that it has read. */
static const Token *read_keyword(Walk *walk, const Token *token)
{
    bool at_start = is_at_start(walk, token);
    if (!at_start && language_has(walk->lexed->language, HAS_COMMANDS))
        return token;

    if (has_role(walk, token, ROLE_CLOSES)) {
        close_scope(walk, token);
    } else if (has_role(walk, token, ROLE_OPENS) ||
               (at_start && has_role(walk, token, ROLE_MODIFIES))) {
        if (has_role(walk, token, ROLE_DEFINES) && token + 1 < walk->end)
            return read_definition(walk, token);
        if (walk->loop_line != token->line)
            open_scope(walk, token, OUTLINE_NONE);
        walk->loop_line = has_role(walk, token, ROLE_LOOPS) ? token->line : 0;
    }
    return token;
}

void outline_by_words(Outline *outline, const Lexed *lexed)
{
    g_autoptr(GArray) scopes = g_array_new(false, false, sizeof(Scope));
    Walk walk = { outline, lexed, lexed->tokens + lexed->token_count, scopes, NULL, 0 };
    bool has_commands = language_has(lexed->language, HAS_COMMANDS);
    for (const Token *token = lexed->tokens; token < walk.end; token++) {
        if (token->kind == TOKEN_KEYWORD)
            token = read_keyword(&walk, token);
        else if (token_mark(token) == '{')
            open_scope(&walk, token, has_commands ? open_command(&walk) : OUTLINE_NONE);
        else if (token_mark(token) == '}')
            close_scope(&walk, token);
        else if (token_mark(token) == ';')
            walk.loop_line = 0;

        if (token->kind != TOKEN_COMMENT)
            walk.previous = token;
    }
}
