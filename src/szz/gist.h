/* The little that the ranker needs of a commit, kept in the cache. Any thread may ask. */
#pragma once

#include "git/tree.h"

#define MOST_CITED 3

typedef struct {
    int64_t time, author_time;
    Oid parent; /* the first; not set for a root */
    Oid merged; /* the second; likewise */

    uint32_t author;            /* the fingerprint of the name */
    uint32_t cited[MOST_CITED]; /* the first digits of the commits that it names; or 0 */
    bool is_tidying;            /* by its subject */
    bool is_fix;                /* likewise */

    uint32_t subject_words, word_count; /* the subject's come first */
    uint32_t words[]; /* the fingerprints of its blind message's stems, each once */
} Gist;

/* Lent for the life of @repo. */
const Gist *gist_of(Repo *repo, const Oid *commit, GError **error);

/* What @commit changed against its first parent, as a GArray of Change with renames paired. */
GArray *gist_changes(Repo *repo, const Oid *commit, Job *job, GError **error);

/* 0 if @later is not. */
static inline double days_between(int64_t earlier, int64_t later)
{
    return later > earlier ? ((double)later - (double)earlier) / 86400 : 0;
}

/* As a gist cites it. */
uint32_t gist_key_of(const Oid *commit);
