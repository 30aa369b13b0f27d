/* Tells from the head of a statement whether a function's body follows, and what it is called. */
#pragma once

#include "source/lexed.h"

/* A token; or a pair of brackets with all between them, which its opener stands for. */
typedef struct {
    const Token *token;
    uint32_t last_line;
} Term;

/* What a statement has had so far, without comments. */
typedef struct {
    const Lexed *lexed;
    const Term *terms;
    int count;
    bool in_function;
    bool at_arrow; /* "=>" follows, and not a brace */
} Head;

typedef enum {
    HEAD_OTHER,
    HEAD_FUNCTION,
    HEAD_UNFINISHED, /* the braces that follow are part of it, as in "f() : a{ 1 } {" */
} HeadKind;

typedef struct {
    Slice name; /* in the text */
    uint32_t first_line, name_line;
} Signature;

/* Sets *@signature for HEAD_FUNCTION. The time is linear in the length of @head. */
HeadKind signature_read(const Head *head, Signature *signature);
