/* A crash that is still being read. The scanner owns it and a shape fills it in; text is copied. */
#pragma once

#include "crash/crash.h"
#include "crash/line.h"

/* A frame as it was parsed, borrowed from its line. Any part may be empty. */
typedef struct {
    Slice path;
    uint32_t line;
    Slice function;
} Frame;

typedef struct {
    uint32_t first_line, last_line, cause_line;
    char *cause;       /* a block that ends without one was no crash */
    CodePlace site;    /* the place that the message itself names, if any */
    GArray *frames;    /* of CodePlace, innermost first; a hidden frame has no path */
    GArray *enclosing; /* the frames of the cause before this one */
    bool has_place;    /* some frame is not hidden */

    /* For the shape's own use. */
    int stage;
    size_t indent;
    bool is_settled;   /* the root cause's stack has been read */
    GString *function; /* of a frame whose place is on the next line */
} Block;

/* A block of the one line @number. */
Block *block_new(uint32_t number);
void block_free(Block *block);

/* Makes the block start at @line, a recent one. */
void block_start_at(Block *block, const Line *line);

void block_set_cause(Block *block, uint32_t number, Slice cause);
void block_set_site(Block *block, Frame site);
void block_set_function(Block *block, Slice function);

/* Sets aside the frames and the site so far, since a deeper cause follows. */
void block_restart_stack(Block *block);

/* Adds the caller of the frames so far. One that @is_hidden only counts for block_inherit(). */
void block_add_caller(Block *block, Frame frame, bool is_hidden);
void block_add_callee(Block *block, Frame frame);

/* Adds the outermost @count frames of the stack that was set aside. */
void block_inherit(Block *block, uint32_t count);

/* Moves what was found into a new Crash. */
Crash *block_to_crash(Block *block, const char *kind);
