/* How much room the screen has, for panes that choose what to show by it. */
#pragma once

#include "ui/pane.h"

/* Whether the screen has the evidence beside the lists, and not below them. */
bool room_has_columns(void);

/* The end of @name, a file's, short enough to leave a rule room for what follows it. */
char *room_short_name(const char *name);

/* Cuts @row, if it is longer than about @lines lines of @pane. One line is then never wrapped. */
void room_cut_row(const Pane *pane, Row *row, size_t lines);
