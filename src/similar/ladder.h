/*
 * CrossFix's query (Tan et al., Algorithm 1): a few searches for a report, to be tried in turn
 * until one finds enough.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A rung that finds this many is the last to be tried. */
#define LADDER_ENOUGH 5

/* One search. Its words must all occur, in any case; there is at least one. */
typedef struct {
    const char *name; /* "exception", "condition" or "summary" */
    GStrv words;
    bool is_title_only;
    bool is_body_only;
} Rung;

/*
 * The rungs in order, in a list that frees them: the exception in @body; then the condition in
 * @title or, if it has none, its summary, first in titles and then anywhere. @cause is the root
 * cause of a crash in the report, or NULL. It stands in where the paper's pattern finds no
 * exception, as in C and C++. The name @project, which may be NULL, is left out of every rung.
 */
GPtrArray *ladder_build(const char *title, const char *body, const char *cause,
                        const char *project);

/*
 * Cuts the plain words of each rung down to their stems, for a search that does not do so itself.
 * Identifiers and file names stay whole.
 */
void ladder_stem(GPtrArray *ladder);
