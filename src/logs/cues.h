/* What a line's words and surroundings say about whether it is the cause of a failure. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

typedef enum {
    /* From its message, when it is the first with that masked text. */
    CUE_ERROR_WORD = 1 << 0,
    CUE_TROUBLE = 1 << 1, /* it says what went wrong: "no such file" */
    CUE_WARNING = 1 << 2,
    CUE_PLACE = 1 << 3,          /* it starts with a file and a line, as a diagnostic does */
    CUE_FAILURE_NOTICE = 1 << 4, /* it says that something failed, but not why */
    CUE_WRAPPER = 1 << 5,        /* it passes on an exit status, or gives advice */
    CUE_FRAME = 1 << 6,
    CUE_NEW_WORD = 1 << 7,
    CUES_OF_TEXT = (1 << 8) - 1,

    /* From its header, and from the other lines. */
    CUE_NEW_TEXT = 1 << 8, /* no passing log has its masked text */
    CUE_REPEAT = 1 << 9,   /* an earlier failed line has */
    CUE_ERROR_LEVEL = 1 << 10,
    CUE_ASIDE = 1 << 11, /* it is inside a dump of an object, or is all header */
    CUE_ROOT_CAUSE = 1 << 12,
    CUE_IN_CRASH = 1 << 13, /* it is in a trace or a diagnostic, and not its first line */
    CUE_AFTER_FAILURE_NOTICE = 1 << 14,
    CUE_LIKE_EARLIER = 1 << 15, /* an earlier new line has its template */
} Cue;

typedef uint16_t Cues;

/* Whether a line with these cues sounds like an error. */
static inline bool cues_alarm(Cues cues)
{
    return (cues & (CUE_ERROR_WORD | CUE_ERROR_LEVEL | CUE_TROUBLE | CUE_ROOT_CAUSE)) ||
           ((cues & CUE_PLACE) && (cues & CUE_AFTER_FAILURE_NOTICE) && !(cues & CUE_WARNING));
}

/* Matches the result of a test that passed or was skipped, whose name may have any word. */
extern const char passed_test_source[];

/* Holds the words that passing logs use. It belongs to one thread. */
typedef struct CueReader CueReader;

CueReader *cue_reader_new(void);
void cue_reader_free(CueReader *reader);

void cue_reader_learn(CueReader *reader, Slice masked);

/* The CUES_OF_TEXT of a message, given as it is and masked. @is_error is its header's word. */
Cues cue_reader_read(CueReader *reader, Slice message, Slice masked, bool is_error);

/*
 * An object that was printed over many lines. They say one thing between them, so the paper sets
 * them aside. It starts as all zeros.
 */
typedef struct {
    bool is_open;
    size_t indentation; /* of the line that opened it */
} ObjectDump;

/* Takes each message in turn. The line that opens a dump is not in it, and the closing one is. */
bool dump_holds(ObjectDump *dump, Slice message);
