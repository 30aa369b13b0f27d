/* What the lists of commits share with each other, and with the list of a commit's reasons. */
#pragma once

#include "ui/panes/panes.h"

/* A preview follows no more of a candidate's lines than this. */
#define MOST_CHAINS 200

static inline const Chain *candidate_chain(const Trace *trace, const Candidate *candidate,
                                           unsigned index)
{
    return chains_at(trace->chains, g_array_index(candidate->chains, unsigned, index));
}

/* Borrows @reasons, a GArray of Reason. */
Pane *reasons_pane_new(UiContext *ui, const Oid *commit, GArray *reasons);

/* Borrows @trace. */
Pane *trace_reasons_pane_new(UiContext *ui, const Trace *trace, size_t place);

/* The chains that lead to @candidate, which must have one. */
Pane *trace_chains_pane_new(UiContext *ui, const Trace *trace, const Candidate *candidate);

/* Sets @out to what @row's preview has selected, so that keys act on it; false if it has none. */
bool trace_locate_in_preview(const Pane *pane, size_t row, Place *out);
