/* Ranks the commits for a request's evidence: for "commits", and for those that build on it. */
#pragma once

#include "app/command.h"

typedef enum {
    GOOD_IS_OPTIONAL,
    GOOD_IS_NEEDED, /* a failure with a green run behind it is taken before a newer one without */
} GoodNeed;

/*
 * The evidence is the files in @paths or, with none, the session's failure; with none of that, age
 * alone ranks. The request's --good, --bad, --run and --marks are obeyed. *@run is set to the run
 * that it rests on, or to NULL.
 */
SuspectCommits *suspect_commits_ask(App *app, const Request *request, const GPtrArray *paths,
                                    GoodNeed need, Run **run, Job *job, GError **error);
