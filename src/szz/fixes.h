/*
 * Mines a history for bug fixes and the origins that they declare: a developer-informed oracle.
 *
 * It works on the caller's thread. The result is the caller's, and may outlive the Repo.
 */
#pragma once

#include "szz/declared.h"

typedef struct {
    const char *range;  /* "A..B" or one revision; NULL for HEAD */
    size_t limit;       /* the walk stops at this many fixes; 0 for all */
    bool only_declared; /* leave out the fixes with no known origin */
} FixQuery;

typedef struct {
    Oid commit;
    int64_t author_time;
    char *subject;
    Declaration declaration;
} MinedFix;

typedef struct {
    char *repo_name;
    GArray *list;      /* of MinedFix, newest first */
    size_t unresolved; /* references, with those of the fixes that were left out */
} Fixes;

Fixes *fixes_mine(Repo *repo, const FixQuery *query, Job *job, GError **error);
void fixes_free(Fixes *fixes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixes, fixes_free)
