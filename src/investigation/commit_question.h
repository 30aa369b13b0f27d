/* Turns what is known of a failure into the range and the votes by which commits are ranked. */
#pragma once

#include "investigation/commits.h"
#include "investigation/highlights.h"
#include "investigation/project.h"
#include "session/marks.h"
#include "session/runs.h"
#include "spectrum/suspects.h"

/* It borrows everything. The project has a repository, and all after the run may be NULL. */
typedef struct {
    const Project *project;
    const Run *run;
    const GArray *greens; /* of Oid: where the command passed, the latest first */
    const Suspects *suspects;
    const Highlights *log; /* given only where no function is suspect */
    const Marks *marks;
    const Failures *failures; /* given only where no function is suspect */
} CommitEvidence;

/* All zeros ask for the defaults. */
typedef struct {
    const char *good, *bad;
    const GPtrArray *candidates; /* revisions that the user adds */
    bool uses_marks;
} CommitOptions;

/* With neither suspects nor a log, age alone ranks. */
SuspectCommits *commits_rank_for(const CommitEvidence *evidence, const CommitOptions *options,
                                 Job *job, GError **error);
