#include "source/source.h"

#include "source/imports.h"
#include "source/lexer.h"
#include "source/outline.h"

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
