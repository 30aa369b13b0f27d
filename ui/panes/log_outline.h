/* A log's steps on the screen: the pane that lists them, and the way from one to the next. */
#pragma once

#include "ui/panes/panes.h"

/* Whether any failed log has steps. */
bool log_outline_exists(const LogSet *set);

/* Starts at the step of @line. It opens on top of @text, a log's text, which Enter moves. */
Pane *log_outline_new(Pane *text, const Answer *answer, LineId line);

/* The nearest step that starts below line @number, or above it; may be NULL. */
const LogStep *log_step_beyond(const Log *log, uint32_t number, bool forwards);
