/* The source that a line of a log names, and the panes that lead there. */
#pragma once

#include "ui/panes/panes.h"

/*
 * The file, and the line or the function, that @message names; or else the innermost frame of
 * @crash, which may be NULL. The strings are interned, and the path is NULL if there is none.
 */
Place log_source_named(const char *message, const Crash *crash);

/* Gives the first file:line in @row's body its colour. */
void log_source_mark(Row *row);

/* The history of the line at @place or, if it has none, of its function. */
Pane *log_source_history_new(UiContext *ui, const Place *place);
