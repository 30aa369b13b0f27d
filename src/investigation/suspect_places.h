/* Adds up the parts of a finished Scoring by hunk and by function. */
#pragma once

#include "investigation/commits.h"
#include "investigation/scoring.h"

/* Of Reason: why @part weighs what it does. The first has its lines. */
GArray *part_reasons(const ScoredPart *part);

/* Appends the @most best hunks to @hunks. With @has_files, also the files that have no hunks. */
bool suspect_hunks_list(const Scoring *scoring, Repo *repo, size_t most, bool has_files,
                        GArray *hunks, Job *job, GError **error);

/* What may name a function, besides the failure's own words and its crash. */
typedef struct {
    bool knows_change;   /* there is a good commit, so that a function which changed stands out */
    bool knows_contrast; /* some test passed, so that the spectrum tells functions apart */
} FunctionEvidence;

/* Appends the best functions to @functions, which is of SuspectFunction. */
void suspect_functions_list(const Scoring *scoring, Repo *repo, FunctionEvidence evidence,
                            GArray *functions);
