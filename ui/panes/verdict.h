/* What the Verdict pane shares with the file that finds its rows' evidence. */
#pragma once

#include "ui/panes/panes.h"

typedef struct {
    Pane pane;
    Answer *answer;
    bool has_asked;
    int64_t log_run; /* the session's run with the failed log, or 0 */
    size_t rows;     /* how many there were when the preview was made */
    Pane *ahead;     /* the ranking that Enter will open, begun while the user reads the preview */
} VerdictPane;

/* What a row shows: one of these. */
typedef struct {
    const json_t *finding;
    const Mark *mark;
    const Note *note;
} VerdictEntry;

/* The word for what Enter opens on the selected row; NULL if it has no evidence. */
const char *verdict_evidence_name(const Pane *pane, VerdictEntry entry);

/* As a pane's preview, and its act for Enter. */
Pane *verdict_preview(Pane *pane, size_t row, VerdictEntry entry);
Outcome verdict_open_evidence(Pane *pane, VerdictEntry entry);
