/* The bug at hand, and the project that has it. A Subject borrows all that it points to. */
#pragma once

#include "git/repo.h"
#include "similar/bug.h"

typedef struct {
    Repo *repo; /* may be NULL */
    const char *title, *body;
    const GPtrArray *suspects; /* "path:function", best first; may be NULL */

    /* For bugs with no fix on this machine. It may be NULL, and may give NULL. */
    BugDetails *(*fetch)(Bug *bug, void *data, Job *job);
    void *data;
} Subject;
