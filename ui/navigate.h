/* Moves the user about: within a pane, between panes, and back to where they were. */
#pragma once

#include "ui/bench.h"

/* Takes @pane, and shows it on top of the present one. */
void navigate_open(Bench *bench, Pane *pane);

/* Takes @pane, and makes it the only one of @tab. */
void navigate_replace(Bench *bench, unsigned tab, Pane *pane);

bool navigate_allows(const Bench *bench, Action action);
void navigate(Bench *bench, Action action);
