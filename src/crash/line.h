/*
 * A line, split once in the way that every shape needs, and the last lines that no draft took.
 *
 * Most crashes are certain only at their first frame, so a shape opens there and looks back for its
 * heading. A Line borrows its text; Recent keeps copies, cut at LINE_KEPT_BYTES.
 */
#pragma once

#include "crash/take.h"

#define LINE_KEPT_BYTES 2048
#define RECENT_LINES 64

typedef struct {
    uint32_t number;
    size_t indent;
    Slice body;    /* without the indentation */
    Slice label;   /* the body before its first ": ", or all of it */
    Slice message; /* the body after that, or nothing */
} Line;

Line line_split(uint32_t number, Slice text);

/* As much of @text as is kept, in whole characters. */
Slice line_cut(Slice text);

typedef struct {
    uint32_t number;
    size_t len;
    char text[LINE_KEPT_BYTES];
} KeptLine;

typedef struct {
    unsigned count, next;
    KeptLine ring[RECENT_LINES];
} Recent;

typedef bool LineTest(const Line *line);

void recent_add(Recent *recent, uint32_t number, Slice text);

/* The line @back lines ago, from 1; a blank one if there is none. Valid until the next is added. */
Line recent_line(const Recent *recent, unsigned back);

/* How far back the nearest line that passes @test is, or 0. */
unsigned recent_find(const Recent *recent, LineTest *test);
