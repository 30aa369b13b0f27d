/* Cuts a text into tokens, in one pass. A Lexer lives only within lex(); forms.c shares it. */
#pragma once

#include "source/lexed.h"

#define MAX_HEREDOCS 8 /* opened on one line */

typedef struct {
    Slice tag;
    const Form *form;
} Heredoc;

struct Lexer {
    Lexed *out;
    const char *at, *end;
    uint32_t line;
    size_t token_room;
    bool in_name[256];
    bool opens_form[256];

    long depth;    /* of brackets */
    GArray *holes; /* the strings that are open around this code */

    /* Here-documents whose bodies start on the next line. */
    Heredoc heredocs[MAX_HEREDOCS];
    unsigned heredoc_count;

    /* These keep a search that fails from being repeated, and so the time linear. */
    unsigned unclosed_heredocs;
    const char *no_regex_before;
};

/* Fills @lexed, which must be zeroed. The caller frees its tokens and lines. */
void lex(Lexed *lexed, const Language *language, Slice text);

static inline Slice lexer_rest(const Lexer *lexer, const char *from)
{
    return (Slice){ from, (size_t)(lexer->end - from) };
}

/* The byte at @offset from @from; a line feed outside the text. */
static inline char lexer_peek(const Lexer *lexer, const char *from, ptrdiff_t offset)
{
    if (offset >= lexer->end - from || offset < lexer->out->text.data - from)
        return '\n';
    return from[offset];
}

static inline const char *lexer_name_end(const Lexer *lexer, const char *from)
{
    while (from < lexer->end && lexer->in_name[(unsigned char)*from])
        from++;
    return from;
}

/* NULL before the first. */
static inline const Token *lexer_last_token(const Lexer *lexer)
{
    return lexer->out->token_count ? &lexer->out->tokens[lexer->out->token_count - 1] : NULL;
}

/* The string prefix, such as "r", that ends at the lexer's place; or NULL. */
static inline const Token *lexer_prefix(const Lexer *lexer)
{
    const Token *last = lexer_last_token(lexer);
    bool touches = last && token_end(last) == lexer->at;
    return touches && lexed_has_role(lexer->out, last, ROLE_PREFIX) ? last : NULL;
}
