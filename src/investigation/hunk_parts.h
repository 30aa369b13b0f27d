/*
 * Cuts a hunk into parts, one for each function that it reaches into and one for the rest, and
 * tells what kind of edit each is. It knows nothing of any failure.
 */
#pragma once

#include "git/hunks.h"
#include "investigation/parsed_file.h"

typedef enum {
    EDIT_LAYOUT,   /* of white space and comments */
    EDIT_STYLE,    /* of quotes, commas, parentheses, line breaks or type hints */
    EDIT_RENAME,   /* of names, the old of which are gone */
    EDIT_ADDITION, /* of whole lines */
    EDIT_REMOVAL,
    EDIT_VALUE, /* of a few operators or literals */
    EDIT_OTHER,
} EditKind;

/* One version of a part. */
typedef struct {
    ParsedFile *file;         /* lent */
    const Function *function; /* NULL outside any, and if it has no lines */
    GArray *code;             /* of Token: that of its lines */
    GArray *changed;          /* of Token: those that the other side has less often */
} PartSide;

typedef struct {
    const char *function; /* lent by one of the files; NULL outside any */
    PartSide old, new;
    EditKind kind;
} HunkPart;

/* Of HunkPart, which it frees. There is at least one. */
GArray *hunk_parts(ParsedFile *old, ParsedFile *new, const Hunk *hunk);

/* Whether two versions of a source file differ only in white space and comments. */
bool files_differ_in_layout(const ParsedFile *old, const ParsedFile *new);

/* Whether it adds or removes a function from its first line to its last. */
bool part_is_whole_function(const HunkPart *part);

bool part_is_import(const HunkPart *part);

/* Of Slice: for a part outside any function, the names that it or what holds it defines. */
GArray *part_defined_names(const HunkPart *part);

static inline const Token *token_at(const GArray *tokens, size_t index)
{
    return &g_array_index(tokens, Token, index);
}

/* The new side, unless it has no code. */
static inline const PartSide *part_main_side(const HunkPart *part)
{
    return part->new.code->len ? &part->new : &part->old;
}
