/* The pane that shows a log's text: before it is ranked, after, or a passing run's. */
#pragma once

#include "ui/panes/panes.h"

/* Borrows @answer and @leads, which may be NULL: the LineIds that { and } go through. */
Pane *log_text_new(UiContext *ui, const Answer *answer, const GArray *leads);

/* Likewise, at @line and without folds. With @shows_passing, a passing run is always below it. */
Pane *log_text_new_unfolded(UiContext *ui, const Answer *answer, const GArray *leads, LineId line,
                            bool shows_passing);

/* Goes to a line of the ranked logs. */
void log_text_show(Pane *pane, LineId line);

/* The same, for someone who will read on from there: folds are lifted, and a filter stays. */
void log_text_show_step(Pane *pane, LineId line);

/* The log that @pane has open; NULL if it has none, or is another kind of pane. */
Input *log_text_input(const Pane *pane);

/* Its line @number, from 1, with the headers only if they show; NULL if there is no such line. */
char *log_text_read(const Pane *pane, uint32_t number);
