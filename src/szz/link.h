/*
 * Blame stops at the commit that wrote a line. A link goes one step further: to the line of the
 * parent that this one was made from, and says what kind of change that was.
 */
#pragma once

#include "szz/commit_edits.h"

/* From LINK_WHITE_SPACE on, they are in the order in which they are looked for. */
typedef enum {
    LINK_BORN,     /* it was made from no line */
    LINK_BOUNDARY, /* a shallow clone ends here, so there is no telling */
    LINK_WHITE_SPACE,
    LINK_COMMENT,
    LINK_LINE_BREAKS,
    LINK_QUOTES, /* a formatter swapped single and double ones, and may have broken the line too */
    LINK_REFACTORED, /* its function was extracted or inlined, and did not move whole */
    LINK_MOVED,
    LINK_RENAMED, /* an identifier in it was */
    LINK_COPIED,
    LINK_EDITED,
    LINK_GUESSED, /* the least unlike line, for a commit that is passed whatever it did */
    LINK_KIND_COUNT,
} LinkKind;

/* A set of kinds. */
typedef unsigned LinkKinds;
#define LINKS(kind) (1u << LINK_##kind)

/* With this in the set, white space or a move that changes what the code does is an edit. */
#define LINKS_BY_TOKENS (1u << LINK_KIND_COUNT)

/* Those that never lead into unrelated code. */
#define LINKS_SURE (~(LINKS(COPIED) | LINKS(GUESSED)))

typedef struct {
    LinkKind kind;
    SourceLine from; /* its line is 0 when there is none */
} Link;

/* Holds what the lines of one commit have in common. It belongs to one thread. */
typedef struct Linker Linker;

/* Borrows @edits. */
Linker *linker_new(CommitEdits *edits);
void linker_free(Linker *linker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linker, linker_free)

/* Links @edit's new line @line by the first of @kinds that applies, or else as born. */
bool linker_link(Linker *linker, Edit *edit, uint32_t line, LinkKinds kinds, Link *link,
                 GError **error);

/* As JSON has it: "white space", "moved". */
const char *link_kind_name(LinkKind kind);

/* As the reason for skipping a commit: "white space", "move". NULL for a kind that is none. */
const char *link_kind_reason(LinkKind kind);
