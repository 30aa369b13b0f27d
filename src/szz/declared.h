/*
 * The origins that a fix's own message names. They are a claim, and never enter a ranking.
 *
 * Safe from any thread. What is returned is the caller's, and does not point into the message.
 */
#pragma once

#include "git/prefix.h"

/* Why a commit is taken for a fix, from the weakest reason to the strongest. */
typedef enum {
    GROUNDS_NONE,
    GROUNDS_WORDING,  /* it is worded like one, and names no origin */
    GROUNDS_SENTENCE, /* "Fix a bug introduced by 2508e12" */
    GROUNDS_TRAILER,  /* "Fixes: 2508e12" */
} Grounds;

/* A hash that names no one commit. */
typedef struct {
    OidText reference; /* as written, in lower case */
    PrefixMatch problem;
} Unresolved;

typedef struct {
    Grounds grounds;
    GArray *origins;    /* of Oid, in the message's order */
    GArray *unresolved; /* of Unresolved */
} Declaration;

/* Trailers are the author's considered word, so sentences count only if they yield no commit. */
Declaration declaration_read(Repo *repo, const char *message);
void declaration_clear(Declaration *declaration);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Declaration, declaration_clear)

/* A GArray of Oid: only the origins of declaration_read(). */
GArray *declared_origins(Repo *repo, const char *message);
