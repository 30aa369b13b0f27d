/* What every pane of log lines says of one: its place, its topic, its rank and the source it names.
 */
#pragma once

#include "ui/panes/panes.h"

/* The line, with the digest that a note about it is tied to. */
Place log_place(const Answer *answer, LineId line);

/* As a pane's topic: the line's message or, within a crash, the whole crash under its cause. */
void log_topic(const LogSet *set, LineId line, GString *out);

/* As a pane's explain, for a line of a failed log. */
void log_explain(const LogRanking *ranking, LineId line, GString *out);

/*
 * The file, and the line or the function, that @message names; or else the innermost frame of
 * @crash, which may be NULL. The strings are interned, and the path is NULL if there is none.
 */
Place log_source_named(const char *message, const Crash *crash);

/* Gives the first file:line in @row's body its colour. */
void log_source_mark(Row *row);

/* The history of the line at @place or, if it has none, of its function. */
Pane *log_source_history_new(UiContext *ui, const Place *place);
