/* The answer to "who fixed this before?": the bugs that are like the one at hand, and how. */
#pragma once

#include "similar/bug.h"
#include "similar/changed_words.h"

/* One part of a match's score, for the user to see. Its strings but the detail are literals. */
typedef struct {
    const char *name;
    const char *meaning;
    double value; /* from 0 to 1 */
    double weight;
    char *detail; /* what was found, such as the shared dependencies; may be NULL */
} Factor;

typedef struct {
    Bug *bug;
    const char *source;    /* interned: "this repository", "corpus" or "GitHub" */
    double text;           /* how alike the texts are, from 0 to 1 */
    double score;          /* what orders the matches; at first, the text's */
    GPtrArray *terms;      /* the words that it shares with the query, the weightiest first */
    GPtrArray *code_terms; /* further ones, which only the change of its fix has */
    ChangedWords *changed; /* what its fix changed; NULL unless that was read */
    GArray *factors;       /* of Factor */
    BugDetails *details;   /* NULL unless they were fetched */
} Match;

/* Takes @bug. */
Match *match_new(Bug *bug, const char *source);

/* Adds @word to the terms or the code terms of a match, unless there are enough to show. */
void match_terms_add(GPtrArray *terms, const char *word);

/* An empty list that frees its matches. */
GPtrArray *matches_new(void);

/* Best first; equals keep their order. */
void matches_sort(GPtrArray *matches);

/* Drops those whose text is 0. */
void matches_drop_unlike(GPtrArray *matches);

/* Drops the bug that has @name, which may be NULL, as its key or its address, in any case. */
void matches_drop(GPtrArray *matches, const char *name);

typedef struct {
    char *title, *body; /* the report that was asked about */
    char *origin;       /* where it came from: "report.txt", "the crash of run 3" */
    char *cause;        /* the root cause of a crash in it, or NULL */
    GPtrArray *words;   /* what was searched for, the weightiest first */
    size_t searched;    /* how many bugs were, on this machine */
    GPtrArray *matches; /* of Match, best first */
} Similar;

Similar *similar_new(void);

/* Drops one reference to it. */
void similar_free(Similar *similar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Similar, similar_free)
