/* Scrolls a pane and draws it in a band of the screen: the part that all panes have in common. */
#pragma once

#include "base/pattern.h"
#include "ui/pane.h"
#include "ui/screen.h"

typedef struct {
    Screen *screen;
    int y, height, width;
    bool has_focus;
    Pattern *highlight; /* may be NULL */
} Viewport;

/* How many lines the pane could fill, with its rule and its heading. */
size_t viewport_wanted_height(const Pane *pane, int width);

void viewport_draw(const Viewport *viewport, Pane *pane);

/* Draws a row that is not a pane's on at most @most lines that end at @last_y, and counts them. */
int viewport_draw_lines(const Viewport *viewport, int last_y, int most, Row *row);

/* Does an action that only moves the cursor or the view; false for any other. */
bool viewport_move(Pane *pane, Action action);
