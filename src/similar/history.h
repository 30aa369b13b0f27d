/* Reads a repository's commits into a corpus as fixed bugs, on the corpus's thread. */
#pragma once

#include "git/repo.h"
#include "similar/corpus.h"

/*
 * One whole import, whose source is the repository's root: every commit of HEAD but the merges,
 * and a link to each issue that a message says it fixes. It reads only what is new since the last
 * one, and drops what HEAD no longer reaches. A repository without commits is ERROR_NOT_FOUND.
 */
bool history_import(Corpus *corpus, Repo *repo, ImportCounts *counts, Job *job, GError **error);

/* Someone who would like to search the corpus while it is being filled. */
typedef struct {
    bool (*wants_look)(void *data);
    void (*look)(Corpus *corpus, void *data);
    void *data;
} ImportObserver;

/*
 * The same for a cache, in as many imports as @observer takes looks. What was read before a stop
 * is kept, and the next import passes over it.
 */
bool history_import_in_parts(Corpus *corpus, Repo *repo, const ImportObserver *observer, Job *job,
                             GError **error);
