/* Scrolls a pane and draws it in a band of the screen: the part that all panes have in common. */
#pragma once

#include "base/pattern.h"
#include "ui/core/pane.h"
#include "ui/terminal/screen.h"

typedef struct {
    Screen *screen;
    int x, y, height, width;
    bool has_focus;
    Pattern *highlight; /* may be NULL */

    /* For a tab's list, beside the evidence. */
    unsigned number;      /* of the tab, from 1 */
    const char *name;     /* stands in for a missing title */
    const Place *related; /* rows about the same are marked; may be NULL */
    bool is_brief;        /* a row has one line, even if the pane wraps */
    bool is_elsewhere;    /* another band shows the pane, and this one only names it */
    bool hides_cursor;
} Viewport;

/* How many of the viewport's lines the pane could fill, with its rule and its heading. */
int viewport_wanted_height(const Viewport *viewport, Pane *pane);

void viewport_draw(const Viewport *viewport, Pane *pane);

/* Draws a row that is not a pane's on at most @most lines that end at @last_y, and counts them. */
int viewport_draw_lines(const Viewport *viewport, int last_y, int most, Row *row);
