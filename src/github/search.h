/*
 * Finds closed issues and pull requests on GitHub that may be like a report. No part of the report
 * can act as a qualifier or an operator of a search, and likely secrets are left out.
 */
#pragma once

#include "github/api.h"
#include "similar/similar.h"

/* What one page holds, and all that GitHub gives for one search. */
#define GITHUB_PAGE_SIZE 100
#define GITHUB_MOST_RESULTS 1000

typedef struct {
    const char *title, *body, *cause; /* of the report; each may be NULL */
    const char *own_key;              /* if the report is itself an issue, which is then no hit */
    size_t wanted;                    /* from each search; at least a page is read */
    const char *project;              /* the name of the report's; may be NULL */

    /* As in the paper: stems, no project's name, and no search for any of the title's words. */
    bool is_ladder_only;
} GithubSearch;

/* Adds each hit to @matches, once. After a failure, they hold what was found before it. */
bool github_search(Github *github, const GithubSearch *search, GPtrArray *matches, Job *job,
                   GError **error);

#define GITHUB_QUERY_CHARACTERS 256
#define GITHUB_QUERY_OPERATORS 5

/* All of the words, as far as they fit: "null pointer". NULL if @text has none. */
char *github_query_all(const char *text);

/* Any of the first six different words: "(null OR pointer)". NULL if @text has none. */
char *github_query_any(const char *text);
