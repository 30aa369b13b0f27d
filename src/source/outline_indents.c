/* A statement that ends in a colon opens a block, which holds the statements indented further. */
#include "source/outline.h"

#define TAB_WIDTH 8

typedef struct {
    size_t indent;
    uint32_t block, function;
} Suite;

typedef struct {
    Outline *outline;
    const Lexed *lexed;
    GArray *suites;
    uint32_t last_line;      /* of the statement before */
    uint32_t decorator_line; /* of the first of the decorators just read, or 0 */
} Walk;

static size_t indent_of(const Lexed *lexed, const Token *first)
{
    size_t indent = 0;
    for (const char *at = first->text.data; at > lexed->text.data && byte_in(at[-1], " \t"); at--)
        indent += at[-1] == '\t' ? TAB_WIDTH : 1;
    return indent;
}

/* The name of the function that @tokens define, or NULL. A word such as "async" may come first. */
static const Token *defined_name(const Lexed *lexed, Tokens tokens)
{
    for (size_t i = 0; i < 2 && i + 1 < tokens.count && tokens.items[i].kind == TOKEN_KEYWORD; i++)
        if (lexed_has_role(lexed, &tokens.items[i], ROLE_DEFINES))
            return token_is_word(&tokens.items[i + 1]) ? &tokens.items[i + 1] : NULL;
    return NULL;
}

/* A definition ends the statement before it, so that one stray bracket cannot hide all the rest. */
static uint32_t statement_last_line(const Lexed *lexed, uint32_t line)
{
    for (long depth = 0; line < lexed->line_count; line++) {
        Tokens tokens = lexed_lines(lexed, line, line);
        for (size_t i = 0; i < tokens.count; i++)
            depth += bracket_step(token_mark(&tokens.items[i]));
        if (!lexed->lines[line + 1].is_continued &&
            (depth <= 0 || defined_name(lexed, lexed_lines(lexed, line + 1, line + 1))))
            break;
    }
    return line;
}

static bool ends_in_colon(Tokens tokens)
{
    while (tokens.count > 1 && tokens.items[tokens.count - 1].kind == TOKEN_COMMENT)
        tokens.count--;
    return token_mark(&tokens.items[tokens.count - 1]) == ':';
}

static void close_suites(Walk *walk, size_t indent)
{
    while (walk->suites->len) {
        const Suite *suite = &g_array_index(walk->suites, Suite, walk->suites->len - 1);
        if (suite->indent < indent)
            break;
        outline_close_block(walk->outline, suite->block, walk->last_line);
        outline_close_function(walk->outline, suite->function, walk->last_line);
        g_array_set_size(walk->suites, walk->suites->len - 1);
    }
}

static void read_statement(Walk *walk, Tokens tokens)
{
    uint32_t line = tokens.items->line;
    uint32_t first_line = walk->decorator_line ? walk->decorator_line : line;
    size_t indent = indent_of(walk->lexed, tokens.items);
    close_suites(walk, indent);

    const Token *name = defined_name(walk->lexed, tokens);
    if (name || ends_in_colon(tokens)) {
        Suite suite = { indent, outline_open_block(walk->outline, line), OUTLINE_NONE };
        if (name)
            suite.function =
                outline_open_function(walk->outline, name->text, first_line, name->line);
        g_array_append_val(walk->suites, suite);
    }
    walk->decorator_line = token_mark(tokens.items) == '@' ? first_line : 0;
    walk->last_line = tokens.items[tokens.count - 1].line;
}

void outline_by_indents(Outline *outline, const Lexed *lexed)
{
    g_autoptr(GArray) suites = g_array_new(false, false, sizeof(Suite));
    Walk walk = { .outline = outline, .lexed = lexed, .suites = suites };
    for (uint32_t line = 1; line <= lexed->line_count; line++) {
        /* A comment may have any indent, but a docstring is a statement. */
        Tokens tokens = lexed_lines(lexed, line, line);
        if (!tokens.count || slice_starts(tokens.items->text, "#"))
            continue;
        uint32_t last_line = statement_last_line(lexed, line);
        read_statement(&walk, lexed_lines(lexed, line, last_line));
        line = last_line;
    }
    close_suites(&walk, 0);
}
