/*
 * The suspect functions, and the places that a log names, vote for the commits that wrote their
 * lines, after Fonte (An, Hong, Kim and Yoo). It finds old commits without reading every change.
 */
#pragma once

#include "szz/chain.h"

/* A place that the failure points to. Its strings are lent. */
typedef struct {
    const char *path;
    const char *function; /* may be NULL */
    uint32_t line;        /* 0 for the function as a whole */
    double weight;
} Vote;

/* What one commit got. */
typedef struct {
    Oid commit;
    double share; /* of all the votes */
    char *reason; /* tells of the vote that gave it most */
    double from_best;
} LineVotes;

/*
 * Gives LineVotes by Oid, for the @votes at @bad. *@absent becomes the number of them that are for
 * files which it lacks.
 */
GHashTable *line_votes_count(Repo *repo, const Oid *bad, const GArray *votes, unsigned *absent,
                             Job *job, GError **error);

/* What is passed on the way to the commit that wrote a suspect line. */
extern const SkipRules skip_cosmetic;
