/* What the ranking of a run's commits knows of each function. Any thread may read it. */
#pragma once

#include "investigation/investigation.h"

typedef struct {
    SuspectCommits *commits;
    GHashTable *changed; /* "path:identifier" of those that changed since the good commit */
    char *blamed;        /* the verdict's function, or NULL */
} ChangedFunctions;

ChangedFunctions *changed_functions_find(Investigation *failure, Repo *repo, Job *job,
                                         GError **error);
void changed_functions_free(ChangedFunctions *functions);

/* In these, @functions may be NULL. */
bool changed_functions_has(const ChangedFunctions *functions, const Suspect *suspect);

/* Its place, from 1, once changes and the log are weighed too; or 0. */
size_t changed_functions_rank(const ChangedFunctions *functions, const Suspect *suspect);
