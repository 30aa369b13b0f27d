/* Asks for similar bugs: for "culprit similar", and for its evaluation. */
#pragma once

#include "app/app.h"
#include "base/job_watch.h"
#include "similar/query.h"
#include "similar/ranking.h"
#include "similar/similar.h"

/* The corpus and this repository's history, open for any number of questions. It belongs to one
 * thread. */
typedef struct Library Library;

/* It may have neither. A corpus that the request names must exist. */
Library *library_open(App *app, const Request *request, Job *job, GError **error);
void library_close(Library *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_close)

typedef struct {
    const Report *report;
    const char *origin;
    const char *own_key;       /* of the bug that the report is, which is no match; may be NULL */
    const GPtrArray *suspects; /* "path:function", best first; may be NULL */
    GPtrArray *found;          /* of Match, from elsewhere; it is emptied, and may be NULL */
    BugDetails *(*fetch)(Bug *bug, void *data, Job *job); /* as in a Subject */
    void *data;
} SimilarQuestion;

/* A Similar, ranked by text alone, among the commits that have been read so far. */
extern const PartialKind similar_partial;

/* The first question reads what is new in the history, and posts partial results meanwhile. */
Similar *similar_ask(Library *library, const SimilarQuestion *question, Job *job, GError **error);
