/* The answer to "who fixed this before?" */
#pragma once

#include "similar/match.h"

typedef struct {
    char *title, *body; /* the report that was asked about */
    char *origin;       /* where it came from: "report.txt", "the crash of run 3" */
    char *cause;        /* the root cause of a crash in it, or NULL */
    GPtrArray *words;   /* what was searched for, the weightiest first */
    size_t searched;    /* how many bugs were, on this machine */
    GPtrArray *matches; /* of Match, best first */
} Similar;

void similar_free(Similar *similar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Similar, similar_free)
