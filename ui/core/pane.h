/*
 * A pane describes rows and never sees a key, so the same rows feed the screen, search and notes.
 *
 * A kind of pane is a struct that starts with a Pane, and a PaneOps. A pane owns its preview, the
 * evidence for the selected row, which is a pane too and may borrow from its owner. Panes belong
 * to the screen's thread, and do their slow work in a task.
 *
 * A pane also owns those that were opened from it and then closed, since they may borrow from it
 * too. They go with pane_load() and pane_drop_preview(), one of which comes with any change of
 * data.
 */
#pragma once

#include "base/json.h"
#include "base/pattern.h"
#include "proof/tryout.h"
#include "ui/core/action.h"
#include "ui/core/context.h"
#include "ui/terminal/row.h"

typedef struct Pane Pane;
typedef struct Filter Filter;

/* What going back, or the next start, must put as it was in a pane. Its string is interned. */
typedef struct {
    size_t cursor, top, pan;
    uint32_t log_line; /* at the cursor, or 0. A log's folds may have changed what a row is */
    const char *filter;
    bool is_lifted, wraps;
    bool has_only_cursor; /* the rest was not saved */
} View;

/* What should happen after an action. */
typedef enum {
    OUTCOME_STAY,
    OUTCOME_CLOSE,
    OUTCOME_PASS_ON, /* the action goes on to do what it does in any pane */
    OUTCOME_AGAIN,   /* the action goes to the pane that this one opens */
} Outcome;

/* What a mark on a row is about. It owns its name and label, which are those of a Mark. */
typedef struct {
    const char *subject; /* NULL for a row that takes no mark */
    char *name, *label;
} Markable;

#define TICK_NEVER (-1)

/* Only count is required, and format if there can be rows. */
typedef struct {
    size_t (*count)(const Pane *pane);
    void (*format)(const Pane *pane, size_t row, Row *out);
    void (*heading)(const Pane *pane, Row *out); /* it may add nothing */
    void (*locate)(const Pane *pane, size_t row, Place *out);

    /* May return NULL, or the present preview. It is also asked when there are no rows, with row 0.
     */
    Pane *(*preview)(Pane *pane, size_t row);

    /* A sentence for the status line and, after a line feed, the details for "why". */
    void (*explain)(const Pane *pane, size_t row, GString *out);

    /* What to look for, to find bugs like this row, where its place does not say. */
    void (*topic)(const Pane *pane, size_t row, GString *out);

    /* What the row stands for when it is marked, if not the function or log line of its place. */
    void (*identify)(const Pane *pane, size_t row, Markable *out);

    /* What a try takes back on this row, if not the commit of its place. */
    void (*choose)(const Pane *pane, size_t row, TryoutChoice *out);

    /* Whether the row only adds to the one above, so that a list at the side leaves it out. */
    bool (*is_detail)(const Pane *pane, size_t row);

    bool (*offers)(const Pane *pane, Action action);
    const char *(*hint)(const Pane *pane, Action action); /* NULL for the action's usual word */
    Outcome (*act)(Pane *pane, Action action);

    /* What the prompt for @action starts with. */
    void (*draft)(const Pane *pane, Action action, GString *out);

    /* Takes what the user typed at the prompt for @action. */
    bool (*enter)(Pane *pane, Action action, const char *text, GError **error);

    /* For a pane that filters its rows itself: the pattern or "", and a view's pattern and line. */
    const char *(*filter)(const Pane *pane);
    void (*restore)(Pane *pane, const View *view);

    /* Does a little work while in sight, and says in how many milliseconds it wants to again. */
    int (*tick)(Pane *pane);

    void (*failed)(Pane *pane); /* its task did, with the pane's error */
    void (*clear)(Pane *pane);
} PaneOps;

/* Takes the result of the pane's task. */
typedef void (*PaneLoadedFunc)(Pane *pane, void *result);

/* Makes a pane that needs nothing but a place. */
typedef Pane *(*PaneMakeFunc)(UiContext *ui, const Place *place);

struct Pane {
    const PaneOps *ops;
    UiContext *ui;

    char *title, *detail; /* at the left and the right of its rule */
    char *subtitle;       /* follows the title, in the room that the detail leaves */
    char *remark;         /* shown when it has no rows: what is missing, then the next step */
    GError *error;        /* why its task failed */
    char *notices;        /* what its task had to say, until the pane is in sight */
    int64_t run;          /* the session's run that it shows, or 0 */

    const Request *question; /* borrowed: what it asks, if the session has no answer to that */

    size_t cursor, top, pan;
    bool is_plain_text;    /* its gutter holds only line numbers and marks, which search skips */
    bool is_read_whole;    /* it is no list to choose from, so it goes in the wide column */
    bool is_of_one_commit; /* its rows tell of that commit, and none stands for it */
    bool is_open;          /* it is on a tab's stack, and not a preview */
    bool is_touched;       /* the user has moved in it */
    bool wraps;
    bool has_wide_margin; /* a mark would have touched the text of a row */
    bool wants_centre;    /* the next frame scrolls the cursor to the middle */
    int page;             /* how many rows the last frame had room for */
    size_t width;         /* and how many cells */
    size_t leading_rows;  /* if set, the rows after so many give way to the previews */

    Filter *filter;
    View awaited_view;
    bool awaits_view; /* it takes that view once it has rows */

    /* For coming back to it. */
    unsigned id;       /* from when it is first opened; its successor has the same */
    PaneMakeFunc make; /* set by a kind of pane that this makes again from its origin */
    Place origin;      /* its strings are interned */
    bool was_preview;  /* it was the evidence for the selected row of the pane beneath */
    bool is_fleeting;  /* a preview opened it, and what it borrows goes with that */
    bool is_lending;   /* such a pane is open, and may borrow from this one's preview */
    Pane *retired;     /* the preview that it dropped meanwhile */
    bool is_cut_short; /* its task was abandoned when it was closed */
    View beneath;      /* of the pane beneath, when it was closed */
    GPtrArray *closed; /* of Pane */

    Pane *preview;
    size_t previewed; /* 1 + the row that the preview was made for */
    Pane *successor;  /* set by a pane that has become another */
    Pane *opens;      /* set by a pane that wants this one shown on top of it */

    Task *task;
    PaneLoadedFunc on_loaded;
};

/* A zeroed struct of @size bytes that starts with a Pane. */
void *pane_new(size_t size, const PaneOps *ops, UiContext *ui);
void pane_free(Pane *pane);

/* Sets one of a pane's strings. */
void pane_label(char **field, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes @input, and abandons any earlier task. */
void pane_load(Pane *pane, const TaskOps *ops, void *input, PaneLoadedFunc on_loaded);

/* The count of a pane that never has rows. */
size_t pane_no_rows(const Pane *pane);

size_t pane_count(const Pane *pane);
Row *pane_row(const Pane *pane, size_t row);
Place pane_place(const Pane *pane, size_t row);

/* What the pane says of its selected row, or NULL. */
char *pane_explanation(const Pane *pane);

/* As the pane's own, but for what its filter offers. */
const char *pane_hint(const Pane *pane, Action action);
Outcome pane_act(Pane *pane, Action action);

/* Hands the pane what the user typed at the prompt for @action. */
bool pane_enter(Pane *pane, Action action, const char *text, GError **error);

/* Selects @row, or the last if there are fewer, and brings it to the middle. */
void pane_jump(Pane *pane, size_t row);

/* Makes the preview again at the next pane_settle(). */
void pane_drop_preview(Pane *pane);

/* Frees @pane, and returns @successor, which stands where it stood. */
Pane *pane_replace(Pane *pane, Pane *successor);

/* Abandons the work of the pane and of its previews, for one that is closed but kept. */
void pane_rest(Pane *pane);

/* Returns @pane or its successor, brought up to date but for its previews and its notices. */
Pane *pane_update(Pane *pane);

/* Brings the previews up to date with the selection, and returns @pane or its successor. */
Pane *pane_settle(Pane *pane);

/* The earlier of two times that ticks ask for. */
int tick_sooner(int one, int other);

/* Lets the pane and its previews tick, and returns the soonest that one wants to again. */
int pane_tick(Pane *pane);

/* Hands over the preview; another takes its place. */
Pane *pane_take_preview(Pane *pane);

/* The pane or the first of its previews that offers @action, or that has a task; else NULL. */
Pane *pane_offering(Pane *pane, Action action);
Pane *pane_working(Pane *pane);

/* The end of @name, a file's, short enough to leave a title room for what follows it. */
char *pane_short_name(const char *name);

/* Does an action that only moves the cursor or the view. */
void pane_move(Pane *pane, Action action);

View view_of(const Pane *pane);

/* A pane that has no rows yet takes the view when they come. */
void view_restore(Pane *pane, const View *view);

json_t *view_to_json(const View *view);
View view_from_json(const json_t *json);

/*
 * A filter hides the rows that do not match a pattern, without their pane knowing of it. The cursor
 * and the top stay indexes of the pane's own rows. A position counts only the rows that show.
 */

/* What every pane can do: filter, lift its filter, and go to a row by its number. */
bool filter_offers(const Pane *pane, Action action);

/* Whether the row matches, as a filter and a search understand it. */
bool filter_matches(const Pane *pane, size_t row, Pattern *pattern);

/* How many rows show, and whether there are rows but none of them does. */
size_t filter_count(const Pane *pane);
bool filter_hides_all(const Pane *pane);
bool filter_shows(const Pane *pane, size_t row);

/* Some row must show. The position is that of the first to show from @row on, or of the last. */
size_t filter_row(const Pane *pane, size_t position);
size_t filter_position(const Pane *pane, size_t row);

/* For the rule, if there is a filter: it and how much it hides. For the band, if it hides all. */
bool filter_format_detail(const Pane *pane, Row *out);
void filter_format_remark(const Pane *pane, Row *out);

/* The number of a line or a row, as the user typed it; 0 if it is none. */
uint32_t filter_parse_line(const char *text, GError **error);
