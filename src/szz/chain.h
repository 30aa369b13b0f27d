/*
 * The chain of a line: each commit that changed it, from the latest back to the one that first
 * wrote it. This is TC-SZZ's repeated blame (Lyu et al., "Evaluating SZZ Implementations"). The
 * other variants walk the same chain, and differ in which of its steps they skip.
 */
#pragma once

#include "git/commit.h"
#include "szz/link.h"

typedef struct {
    SourceLine at;       /* the line as that commit wrote it */
    const char *skipped; /* why the commit does not count, or NULL: "white space", "merge" */
    Link link;           /* these two are known once the walk has looked past the step; */
    char *text;          /* until then, the text is NULL */
} Step;

typedef struct {
    SourceLine start;
    bool is_near;  /* the fix did not change this line, but added others beside it */
    GArray *steps; /* of Step, newest first */
} Chain;

/* A GArray of Chain. */
typedef GArray Chains;

/* Which steps are skipped. */
typedef struct {
    LinkKinds changes;
    bool ignored_commits; /* those that the repository tells blame to ignore */
    bool large_commits;
    bool merges;
    bool as_git_blame; /* the commits that git blame passes over are no steps at all */
} SkipRules;

extern const SkipRules skip_nothing, skip_as_git_blame;

/* A commit is large if it changes more files than this, as in pyszz. */
#define LARGE_COMMIT_FILES 20

/* For chains_walk(): no limit. */
#define CHAIN_WHOLE 0

Chains *chains_new(void);
void chains_add(Chains *chains, const SourceLine *start, bool is_near);

/* Follows each chain until @length of its steps count, or to its line's birth. */
bool chains_walk(Chains *chains, Repo *repo, const SkipRules *rules, unsigned length, Job *job,
                 GError **error);

bool chains_have_commit(const Chains *chains, const Oid *commit);

/* Adds the commit of every step to @book, with a notice if a shallow clone ends at one. */
bool chains_add_commits(const Chains *chains, Repo *repo, CommitBook *book, Job *job,
                        GError **error);

static inline const Chain *chains_at(const Chains *chains, size_t index)
{
    return &g_array_index(chains, Chain, index);
}

static inline const Step *chain_step(const Chain *chain, size_t index)
{
    return &g_array_index(chain->steps, Step, index);
}

static inline const Step *chain_last_step(const Chain *chain)
{
    return chain_step(chain, chain->steps->len - 1);
}

/* How many of its steps are not skipped. */
unsigned chain_counted_steps(const Chain *chain);

/* What the step's commit did to the line: "moved from src/parse.c:88". */
char *step_describe(const Step *step);
