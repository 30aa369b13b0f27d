#include "source/source.h"

#include "source/lexed.h"
#include "source/lexer.h"
#include "source/outline.h"

/* Finds the lines that only name what a file depends on. */

static bool starts_with_phrase(Tokens tokens, Slice phrase)
{
    for (size_t i = 0; phrase.len; i++) {
        Slice word = slice_cut(&phrase, ' ');
        if (i == tokens.count || !(slice_is(word, "_") || slice_equal(word, tokens.items[i].text)))
            return false;
    }
    return true;
}

static bool starts_import(Tokens tokens, Slice phrases)
{
    /* The shell's "./run" is not its ". ./settings". */
    if (tokens.count > 1 && token_mark(tokens.items) == '.' &&
        tokens_touch(&tokens.items[0], &tokens.items[1]))
        return false;

    while (phrases.len) {
        Slice phrase = slice_cut(&phrases, ',');
        bool is_exception = slice_starts(phrase, "!");
        if (starts_with_phrase(tokens, slice_skip(phrase, is_exception)))
            return !is_exception;
    }
    return false;
}

/* Marks the statement that starts on @line, and returns its last line. */
static uint32_t mark_statement(Lexed *lexed, uint32_t line)
{
    for (long depth = 0;; line++) {
        Tokens tokens = lexed_lines(lexed, line, line);
        for (size_t i = 0; i < tokens.count; i++)
            depth += bracket_step(token_mark(&tokens.items[i]));
        lexed->lines[line].is_import = lexed->lines[line].has_code;
        if (line == lexed->line_count || (depth <= 0 && !lexed->lines[line + 1].is_continued))
            return line;
    }
}

/* Sets is_import in the lines of @lexed. */
static void imports_mark(Lexed *lexed)
{
    Slice phrases = slice_of(lexed->language->imports ? lexed->language->imports : "");

    /* The first byte rules out most lines. */
    bool may_start[256] = { false };
    for (Slice rest = phrases; rest.len;)
        may_start[(unsigned char)slice_cut(&rest, ',').data[0]] = true;

    for (uint32_t line = 1; line <= lexed->line_count; line++) {
        if (!lexed->lines[line].has_code || lexed->lines[line].is_continued)
            continue;
        Tokens tokens = lexed_lines(lexed, line, line);
        while (tokens.items->kind == TOKEN_COMMENT)
            tokens = (Tokens){ tokens.items + 1, tokens.count - 1 };
        if (may_start[(unsigned char)tokens.items->text.data[0]] && starts_import(tokens, phrases))
            line = mark_statement(lexed, line);
    }
}

/* The source itself. */

struct Source {
    Lexed lexed;
    Outline outline;
};

Source *source_new(const char *path, Slice text)
{
    if (!text.len)
        text = slice_of(""); /* its data may be NULL */
    Source *source = g_new0(Source, 1);
    lex(&source->lexed, language_find(path, text), text);
    imports_mark(&source->lexed);
    outline_init(&source->outline, &source->lexed);
    return source;
}

void source_free(Source *source)
{
    if (!source)
        return;
    outline_clear(&source->outline);
    g_free(source->lexed.tokens);
    g_free(source->lexed.lines);
    g_free(source);
}

const char *source_language(const Source *source)
{
    return source->lexed.language->name;
}

Tokens source_tokens(const Source *source, uint32_t first_line, uint32_t last_line)
{
    last_line = MIN(last_line, source->lexed.line_count);
    if (first_line > last_line)
        return (Tokens){ source->lexed.tokens, 0 };
    return lexed_lines(&source->lexed, first_line, last_line);
}

bool source_line_has_code(const Source *source, uint32_t line)
{
    return line <= source->lexed.line_count && source->lexed.lines[line].has_code;
}

bool source_line_is_import(const Source *source, uint32_t line)
{
    return line <= source->lexed.line_count && source->lexed.lines[line].is_import;
}

const GArray *source_functions(const Source *source)
{
    return source->outline.functions;
}

const Function *source_function_at(const Source *source, uint32_t line)
{
    const Outline *outline = &source->outline;
    if (line > source->lexed.line_count || outline->function_at[line] == OUTLINE_NONE)
        return NULL;
    return &g_array_index(outline->functions, Function, outline->function_at[line]);
}

bool source_block_around(const Source *source, uint32_t line, uint32_t *first_line,
                         uint32_t *last_line)
{
    const Outline *outline = &source->outline;
    if (line > source->lexed.line_count || outline->block_before[line] == OUTLINE_NONE)
        return false;
    const Block *block = &g_array_index(outline->blocks, Block, outline->block_before[line]);
    *first_line = block->first_line;
    *last_line = block->last_line;
    return true;
}
