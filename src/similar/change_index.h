/*
 * What a repository's latest commits changed, kept with their messages in its CORPUS_CACHE, on that
 * corpus's thread. A commit's entry never changes, so it outlasts a rebase or a switch of branch.
 */
#pragma once

#include "similar/history.h"
#include "similar/query.h"
#include "similar/similar.h"

/*
 * Reads the commits of @history that it lacks, from the latest back to a fixed total cost. What was
 * read before a stop is kept.
 */
bool change_index_extend(Corpus *history, Repo *repo, const ImportObserver *observer, Job *job,
                         GError **error);

/* Counts the entries that have each term of @query which no message has. */
bool change_index_count(Corpus *history, Query *query, GError **error);

/* Gives each of @matches what its fix changed, if that has an entry. */
bool change_index_load(Corpus *history, GPtrArray *matches, GError **error);
