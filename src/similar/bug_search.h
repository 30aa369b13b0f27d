/* Searches a corpus and a repository's history together for bugs that are like a report. */
#pragma once

#include "base/job_watch.h"
#include "similar/corpus.h"
#include "similar/query.h"
#include "similar/ranking.h"
#include "similar/similar.h"

/* It answers any number of questions, and belongs to one thread. */
typedef struct BugSearch BugSearch;

/* Takes @corpus and borrows the rest. Any but @ranking may be NULL. */
BugSearch *bug_search_new(Corpus *corpus, Repo *repo, const char *cache_folder,
                          const SimilarRanking *ranking);
void bug_search_free(BugSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BugSearch, bug_search_free)

typedef struct {
    const Report *report;
    const char *origin;
    const char *own_key;       /* of the bug that the report is, which is no match; may be NULL */
    const GPtrArray *suspects; /* "path:function", best first; may be NULL */
    GPtrArray *found;          /* of Match, from elsewhere; it is emptied, and may be NULL */
    BugDetails *(*fetch)(Bug *bug, void *data, Job *job); /* as in a Subject */
    void *data;
} SimilarQuestion;

/* The name of the project that @question is about, without its owner; or NULL. */
char *bug_search_project(const BugSearch *search, const SimilarQuestion *question);

/* A Similar, ranked by text alone, among the commits that have been read so far. */
extern const PartialKind similar_partial;

/* The first question reads what is new in the history, and posts partial results meanwhile. */
Similar *bug_search_ask(BugSearch *search, const SimilarQuestion *question, Job *job,
                        GError **error);
