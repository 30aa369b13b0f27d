/*
 * Blame stops at the commit that wrote a line. A link goes one step further: to the line of the
 * parent that this one was made from, and says what kind of change that was.
 */
#pragma once

#include "git/repo.h"

typedef enum {
    LINK_BORN,     /* it was made from no line */
    LINK_BOUNDARY, /* a shallow clone ends here, so there is no telling */
    LINK_EDITED,
    LINK_WHITE_SPACE,
    LINK_MOVED,
} LinkKind;

typedef struct {
    LinkKind kind;
    SourceLine from; /* its line is 0 when there is none */
} Link;

/* Holds what the lines of one commit have in common. It belongs to one thread. */
typedef struct Linker Linker;

Linker *linker_new(Repo *repo, const Oid *commit, Job *job, GError **error);
void linker_free(Linker *linker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linker, linker_free)

/* Links @line, which the linker's commit wrote, and lends its @text. */
bool linker_link(Linker *linker, const SourceLine *line, Link *link, Slice *text, GError **error);

/* One lower-case word or two, as JSON has it: "white space". */
const char *link_kind_name(LinkKind kind);
