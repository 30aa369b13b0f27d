/* Turns a trace's chains into ranked candidates, each with its reasons. */
#pragma once

#include "szz/trace.h"

GArray *candidates_new(void);

static inline Candidate *candidate_at(Trace *trace, size_t place)
{
    return &g_array_index(trace->candidates, Candidate, place);
}

/* Fills @trace's candidates, and counts in *@too_late the commits that its date limit dropped. */
bool candidates_rank(Trace *trace, Repo *repo, unsigned *too_late, Job *job, GError **error);

/* Appends a candidate for @oid, which is in the trace's book, and lends it until the next. */
Candidate *candidates_add(Trace *trace, const Oid *oid);

/* The candidate for @oid, which is appended if there is none. */
Candidate *candidates_ensure(Trace *trace, const Oid *oid);

/* A GArray of Reason. Adding one lends its empty list of lines. */
GArray *reasons_new(void);
GArray *reasons_add(GArray *reasons, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Gives each candidate the chains that lead to it, adding any that a classic variant lacks. */
void candidates_attach_chains(Trace *trace);

/* These add a reason if commits were skipped on the way, or if a shallow clone ends here. */
void candidate_explain_skips(Candidate *candidate);
void candidate_explain_boundary(const Trace *trace, Candidate *candidate);

/* Takes @remark. */
void trace_add_remark(Trace *trace, char *remark);
