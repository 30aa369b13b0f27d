/*
 * Finds a commit by the start of its hash. Unlike a revision, a prefix is never taken for the name
 * of a branch or a tag. Safe from any thread.
 */
#pragma once

#include "git/repo.h"

typedef enum {
    PREFIX_ABSENT,    /* no object starts with it */
    PREFIX_NO_COMMIT, /* only files, trees or tags do */
    PREFIX_FOUND,     /* one commit does */
    PREFIX_AMBIGUOUS, /* several commits do */
} PrefixMatch;

/* @commit is only meaningful after PREFIX_FOUND. */
PrefixMatch prefix_find_commit(Repo *repo, Slice hex, Oid *commit);

/* The shortest start of @oid's hash, of at least @least digits, that no other object has. */
OidText prefix_unique(Repo *repo, const Oid *oid, size_t least);
