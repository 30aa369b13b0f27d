/* Turns what is known of a failure into the range, the clues and the votes by which commits are
 * ranked. */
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
    const Spectrum *red, *green; /* the stacks of this run, and of the last green one */
    const Highlights *log;
    const Marks *marks;
    const Failures *failures;
} CommitEvidence;

/* All zeros ask for the defaults. */
typedef struct {
    const char *good, *bad;
    const GPtrArray *candidates; /* revisions that the user adds */
    bool uses_marks;

    /* Experiments must not get these: they count a first place in the ranking as a prediction. */
    const Causes *causes; /* what they found for this run */
    const Marks *proofs;  /* among which are the commits that they proved for any run */
} CommitOptions;

/* With no evidence, only the age and the kind of each change rank it. */
SuspectCommits *commits_rank_for(const CommitEvidence *evidence, const CommitOptions *options,
                                 Job *job, GError **error);
