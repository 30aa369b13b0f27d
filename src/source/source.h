/*
 * The comments, tokens and outline of a source file, in any language of the table in language.c.
 * Nothing is parsed, so any bytes will do, in linear time. Lines count from 1, by line feeds.
 *
 * A Source borrows its text and owns all that it returns. Any thread may read it.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

typedef enum {
    TOKEN_NAME,
    TOKEN_KEYWORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_COMMENT,     /* a Python docstring too */
    TOKEN_PUNCTUATION, /* one byte */
} TokenKind;

/* White space is no token. A comment or string has one for each of its lines that is not blank. */
typedef struct {
    Slice text;
    uint32_t line;
    TokenKind kind;
} Token;

typedef struct {
    const Token *items;
    size_t count;
} Tokens;

typedef struct {
    char *name; /* unqualified */
    uint32_t first_line, name_line, last_line;
} Function;

typedef struct Source Source;

/* The language is chosen by the name in @path, or else by a #! line. */
Source *source_new(const char *path, Slice text);

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Such as "C". NULL for other files, which have only words and punctuation. */
const char *source_language(const Source *source);

/* The tokens of those lines of the range that exist, in constant time. */
Tokens source_tokens(const Source *source, uint32_t first_line, uint32_t last_line);

/* Whether it has a token that is no comment. */
bool source_line_has_code(const Source *source, uint32_t line);

/* Whether it is part of an #include, import, use, package or the like. */
bool source_line_is_import(const Source *source, uint32_t line);

/* Of Function, by first line. */
const GArray *source_functions(const Source *source);

/* The innermost named function, or NULL. */
const Function *source_function_at(const Source *source, uint32_t line);

/*
 * The innermost block that holds the gap just before @line, from its opening to its closing line.
 * False at the top level.
 */
bool source_block_around(const Source *source, uint32_t line, uint32_t *first_line,
                         uint32_t *last_line);
