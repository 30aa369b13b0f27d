/* A log's steps on the screen: the pane that lists them, and the way from one to the next. */
#pragma once

#include "ui/panes/panes.h"

/* Whether any failed log has steps. */
bool log_outline_exists(const LogSet *set);

/* The functions of log_text.h with the same names. That pane opens this one, and lends them. */
typedef struct {
    Pane *(*new_unfolded)(UiContext *ui, const Answer *answer, const GArray *leads, LineId line,
                          bool shows_passing);
    void (*show)(Pane *text, LineId line);
    void (*show_step)(Pane *text, LineId line);
} LogTextCalls;

/* Starts at the step of @line. It opens on top of @text, a log's text, which Enter moves. */
Pane *log_outline_new(Pane *text, const LogTextCalls *calls, const Answer *answer, LineId line);

/* The nearest step that starts below line @number, or above it; may be NULL. */
const LogStep *log_step_beyond(const Log *log, uint32_t number, bool forwards);

/* A pane's subtitle for the step of line @number; NULL if it is in none. */
char *log_step_describe(const Log *log, uint32_t number);
