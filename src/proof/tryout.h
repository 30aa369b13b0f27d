/*
 * One experiment of the user's choosing: the failing tests at the bad end, without a commit or some
 * of its hunks. It makes no toggle, so it proves nothing. It belongs to one thread.
 */
#pragma once

#include "proof/proof.h"

/* Lines from @first up to, but not including, @end. */
typedef struct {
    uint32_t first, end;
} LineSpan;

/* What is taken back. A plain value, whose path is interned. */
typedef struct {
    Oid commit;
    const char *path; /* NULL for the whole commit */

    /* The hunks that have any of these lines, */
    LineSpan removed, added;
    uint32_t line_at_bad_end; /* or else, if this is set, the hunk that now starts there */
} TryoutChoice;

typedef enum {
    TRYOUT_PASSES,
    TRYOUT_PASSES_IN_PART,
    TRYOUT_FAILS,
    TRYOUT_FAILS_OTHERWISE,
    TRYOUT_UNTESTABLE, /* as when the rest does not build without it */
} TryoutOutcome;

typedef struct {
    TryoutChoice choice;
    char *name;       /* "src/option.c:12", or the commit's short hash */
    const char *path; /* of the chosen hunks in their commit, interned; NULL if all were chosen */
    LineSpan starts;  /* the lines at which they start there */
    bool is_whole_commit; /* no hunk of it was left in */
    TryoutOutcome outcome;
    unsigned tests, passing; /* how many were followed, and pass without it */
    Proof *proof;            /* with the one cause, if any test passes; else NULL */
} Tryout;

/* It is an error if the lines have changed since, or if the failure does not come back. */
Tryout *tryout_run(Repo *repo, Session *session, const ProofPlan *plan, const TryoutChoice *choice,
                   Job *job, GError **error);
void tryout_free(Tryout *tryout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tryout, tryout_free)

/* Rules out what made no difference to @command, unless it has a mark already. */
bool tryout_mark(const Tryout *tryout, const char *command, Repo *repo, Session *session,
                 GError **error);
