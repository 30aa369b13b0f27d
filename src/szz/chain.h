/*
 * The chain of a line: each commit that changed it, from the latest back to the one that first
 * wrote it. This is TC-SZZ's repeated blame (Lyu et al., "Evaluating SZZ Implementations").
 */
#pragma once

#include "git/commit.h"
#include "szz/link.h"

typedef struct {
    SourceLine at; /* the line as that commit wrote it */
    Link link;     /* these two are known once the walk has looked past the step; */
    char *text;    /* until then, the text is NULL */
} Step;

typedef struct {
    SourceLine start;
    GArray *steps; /* of Step, newest first */
} Chain;

/* A GArray of Chain. */
typedef GArray Chains;

/* For chains_walk(): no limit. */
#define CHAIN_WHOLE 0

Chains *chains_new(void);
void chains_add(Chains *chains, const SourceLine *start);

/* Follows each chain until it has @length steps, or to its line's birth. */
bool chains_walk(Chains *chains, Repo *repo, unsigned length, Job *job, GError **error);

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

/* What the step's commit did to the line: "moved from src/parse.c:88". */
char *step_describe(const Step *step);
