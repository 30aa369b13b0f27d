/* Everything that a key can do. One table drives dispatch, the hint row and help. */
#pragma once

#include <stdbool.h>

/* In the order in which help and the hint row list them: the most useful first. */
typedef enum {
    ACTION_OPEN,
    ACTION_WHY,
    ACTION_DIFF,
    ACTION_TRY,
    ACTION_BLAME,
    ACTION_TRACE,
    ACTION_MENTIONS,
    ACTION_NEXT_PART,
    ACTION_PREVIOUS_PART,
    ACTION_STEPS,
    ACTION_FOLD,
    ACTION_EDIT_QUERY,
    ACTION_CONFIRM,
    ACTION_RULE_OUT,
    ACTION_PROVE,
    ACTION_RERUN,
    ACTION_OLDER,
    ACTION_NEWER,
    ACTION_PIN,
    ACTION_NOTE,
    ACTION_UNDO,
    ACTION_SIMILAR,
    ACTION_METHOD,
    ACTION_TESTS,
    ACTION_PASSING,
    ACTION_MISSING,
    ACTION_USE_MARKS,
    ACTION_COPY,
    ACTION_EDIT,
    ACTION_LIST_NOTES,
    ACTION_SEARCH,
    ACTION_SEARCH_BACK,
    ACTION_FIND_NEXT,
    ACTION_FIND_PREVIOUS,
    ACTION_FILTER,
    ACTION_HIDE,
    ACTION_UNDO_FILTER,
    ACTION_GO_TO, /* the : prompt. A pane that offers it is handed only a line's number */
    ACTION_FOLLOW,
    ACTION_LESS_CONTEXT,
    ACTION_MORE_CONTEXT,
    ACTION_HEADERS,
    ACTION_NEXT_STEP,
    ACTION_PREVIOUS_STEP,
    ACTION_TIMES,
    ACTION_NEXT_STALL,
    ACTION_DOWN,
    ACTION_UP,
    ACTION_PAGE_DOWN,
    ACTION_PAGE_UP,
    ACTION_HALF_DOWN,
    ACTION_HALF_UP,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_WRAP,
    ACTION_TAB_1,
    ACTION_TAB_2,
    ACTION_TAB_3,
    ACTION_TAB_4,
    ACTION_TAB_5,
    ACTION_NEXT_TAB,
    ACTION_PREVIOUS_TAB,
    ACTION_MAXIMISE,
    ACTION_EARLIER,
    ACTION_LATER,
    ACTION_STOP,
    ACTION_RETRY,
    ACTION_REPAINT,
    ACTION_SUSPEND,
    ACTION_CLOSE,
    ACTION_HELP,
    ACTION_BACK,
    ACTION_QUIT,
    ACTION_COUNT,
} Action;

/* What must be there for an action to work. */
typedef enum {
    NEEDS_NOTHING,
    NEEDS_ROWS,
    NEEDS_PREVIEW,
    NEEDS_SOURCE,   /* a row that names a source file */
    NEEDS_COMMIT,   /* a row that names a commit */
    NEEDS_REASON,   /* a row that can explain itself */
    NEEDS_TOPIC,    /* a row that gives words to search for */
    NEEDS_MARKABLE, /* a row that takes a mark, and a session to keep it */
    NEEDS_SESSION,
    NEEDS_CHANGE,    /* a note, pin or mark to undo */
    NEEDS_VISIT,     /* a place to go back or forward to */
    NEEDS_SHOWN_ROW, /* one that no filter hides */
    NEEDS_FILE,      /* a row that names a source file or a log */
    NEEDS_WORK,      /* something running */
    NEEDS_RECORDING, /* a command that can be run again */
    NEEDS_PANE,      /* a pane, or a preview of it, that offers it */
} Need;

typedef struct {
    const char *name;
    const char *keys; /* apart by spaces; the hint row shows the first */
    Need need;
    const char *hint; /* NULL to leave it to help */
    const char *help;
    const char *lack; /* what it needs, in words, where its Need does not say */
} ActionSpec;

const ActionSpec *action_spec(Action action);

/* ACTION_COUNT if none is called @name. */
Action action_named(const char *name);
