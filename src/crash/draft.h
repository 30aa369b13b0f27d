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
    char *cause;       /* a draft that ends without one was no crash */
    CodePlace site;    /* the place that the message itself names, if any */
    GArray *frames;    /* of CodePlace, innermost first; a hidden frame has no path */
    GArray *enclosing; /* the frames of the cause before this one */
    bool has_place;    /* some frame is not hidden */

    /* For the shape's own use. */
    int stage;
    size_t indent;
    bool is_settled;   /* the root cause's stack has been read */
    GString *function; /* of a frame whose place is on the next line */
} CrashDraft;

/* A draft of the one line @number. */
CrashDraft *draft_new(uint32_t number);
void draft_free(CrashDraft *draft);

/* Makes the draft start at @line, a recent one. */
void draft_start_at(CrashDraft *draft, const Line *line);

void draft_set_cause(CrashDraft *draft, uint32_t number, Slice cause);
void draft_set_site(CrashDraft *draft, Frame site);
void draft_set_function(CrashDraft *draft, Slice function);

/* Sets aside the frames and the site so far, since a deeper cause follows. */
void draft_restart_stack(CrashDraft *draft);

/* Adds the caller of the frames so far. One that @is_hidden only counts for draft_inherit(). */
void draft_add_caller(CrashDraft *draft, Frame frame, bool is_hidden);
void draft_add_callee(CrashDraft *draft, Frame frame);

/* Adds the outermost @count frames of the stack that was set aside. */
void draft_inherit(CrashDraft *draft, uint32_t count);

/* Moves what was found into a new Crash. */
Crash *draft_to_crash(CrashDraft *draft, const char *kind);
