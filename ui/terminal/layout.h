/*
 * Shares the screen out among bands. It is arithmetic only: it knows sizes and wants, and nothing
 * of panes.
 */
#pragma once

#include "ui/terminal/screen.h"

/* Below this only a notice shows. */
#define LAYOUT_LEAST_WIDTH 40
#define LAYOUT_LEAST_HEIGHT 8

#define LAYOUT_HEADER_LINES 1
#define LAYOUT_MOST_BANDS 12

typedef enum {
    SHAPE_TOO_SMALL,
    SHAPE_ALONE,   /* one pane */
    SHAPE_STACKED, /* a pane above its previews */
    SHAPE_COLUMNS, /* the lists beside the evidence */
} Shape;

typedef enum {
    COLUMN_MAIN,
    COLUMN_LISTS, /* only in SHAPE_COLUMNS */
} ScreenColumn;

typedef struct {
    ScreenColumn column;
    int lines;   /* how many it could fill, with its rule; at least 1 */
    int weight;  /* its share, against the others', of a column that is too short */
    int leading; /* if set, it has more lines than these only where no other band wants them */
} BandRequest;

typedef struct {
    int x, y, width, height;
} Band;

Shape layout_shape(Size size, bool is_maximised);

/* Whether the terminal is large enough for the evidence to stand beside the lists. */
bool layout_has_columns(void);

/* How many panes the main column has room for, one above the other. */
unsigned layout_depth(Size size, Shape shape);

/* Where @column is, between the header and the @footer's lines. The divider is left of the main. */
Band layout_column(Size size, Shape shape, ScreenColumn column, int footer);

/* Fills each column with its bands, in their order. A band that finds no room has no lines. */
void layout_place(Size size, Shape shape, int footer, const BandRequest *wants, unsigned count,
                  Band *bands);
