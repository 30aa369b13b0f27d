/* Turns a trace's chains into ranked candidates, each with its reasons. */
#pragma once

#include "szz/trace.h"

GArray *candidates_new(void);

/* Fills @trace's candidates, and counts in *@too_late the commits that its date limit dropped. */
bool candidates_rank(Trace *trace, Repo *repo, unsigned *too_late, Job *job, GError **error);
