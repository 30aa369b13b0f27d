/* A text cut into tokens and lines: what the lexer makes, and the rest of the module reads. */
#pragma once

#include "source/vocabulary.h"

typedef struct {
    size_t first_token;
    bool has_code;
    bool is_import;
    bool is_continued; /* it starts within a comment or string, or after a backslash */
} Line;

/* It borrows the text, and owns its arrays. */
typedef struct {
    const Language *language;
    Slice text;
    Token *tokens;
    size_t token_count;
    Line *lines; /* by number, with an empty one before the first and after the last */
    uint32_t line_count;
    Vocabulary vocabulary;
} Lexed;

static inline Tokens lexed_lines(const Lexed *lexed, uint32_t first, uint32_t last)
{
    size_t start = lexed->lines[first].first_token;
    return (Tokens){ lexed->tokens + start, lexed->lines[last + 1].first_token - start };
}

static inline bool token_is_word(const Token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_KEYWORD;
}

static inline bool lexed_has_role(const Lexed *lexed, const Token *token, Role role)
{
    return token_is_word(token) && vocabulary_has(&lexed->vocabulary, token->text, role);
}

/* @set may be NULL. */
static inline bool byte_in(char byte, const char *set)
{
    for (; set && *set; set++)
        if (*set == byte)
            return true;
    return false;
}

/* The byte of punctuation that @token is, or 0. */
static inline char token_mark(const Token *token)
{
    if (token->kind != TOKEN_PUNCTUATION)
        return 0;
    return token->text.data[0];
}

/* 1 for an opening bracket, -1 for a closing one, or 0. */
static inline int bracket_step(char mark)
{
    return (mark == '(' || mark == '[' || mark == '{') -
           (mark == ')' || mark == ']' || mark == '}');
}

static inline const char *token_end(const Token *token)
{
    return token->text.data + token->text.len;
}

static inline bool tokens_touch(const Token *left, const Token *right)
{
    return token_end(left) == right->text.data;
}

/* The text from the start of @first to the end of @last. */
static inline Slice tokens_text(const Token *first, const Token *last)
{
    return (Slice){ first->text.data, (size_t)(token_end(last) - first->text.data) };
}
