/*
 * Searches a pane's rows. It works in short slices between keys, so that a search through a huge
 * log neither needs a thread nor holds up the screen.
 */
#pragma once

#include "base/pattern.h"
#include "ui/core/pane.h"

typedef struct {
    Pattern *pattern; /* the latest; NULL before the first search */
    bool is_backwards;
    bool is_marked; /* its matches are, in every pane */

    /* The search that is under way. */
    size_t left; /* rows still to try; 0 when there is none */
    size_t row;
    bool goes_back;
} Search;

/* An empty @source keeps the last pattern. */
bool search_set(Search *search, const char *source, bool is_backwards, GError **error);
void search_clear(Search *search);

/* Starts from @pane's cursor, in the direction of the last search or against it. */
void search_start(Search *search, const Pane *pane, bool is_reversed);

/* Tries some more rows. It moves the cursor to a match, or says that there is none. */
void search_continue(Search *search, Pane *pane);
