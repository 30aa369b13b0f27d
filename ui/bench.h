/* The state of the workbench, shared by the files that draw it and that act on keys. */
#pragma once

#include "ui/prompt.h"
#include "ui/search.h"
#include "ui/trail.h"

#define TAB_COUNT 5

typedef struct {
    const char *title;
    const char *command;  /* whose result it shows */
    const char *if_empty; /* NULL if its pane needs no earlier result */
} TabSpec;

/* What is still to be put as the user left it, and what has been saved since. */
typedef struct {
    json_t *awaited[TAB_COUNT];   /* a tab's saved state, until it is restored or out of date */
    unsigned restored[TAB_COUNT]; /* how many panes of that are */
    bool is_announced;
    Request *unanswered; /* what was being asked when the user left, and is asked again */
    int64_t passed_over; /* the traced fix's run, if the Trace tab shows the suspect commits */

    size_t keys;     /* how many had been pressed when the view was last saved */
    gint64 deadline; /* for saving it again, in milliseconds; or 0 */
} Resumption;

struct Bench {
    UiContext ui;
    Screen *screen;
    char *location; /* "ringd @ 7c1e9a2" */

    GPtrArray *stacks[TAB_COUNT]; /* of Pane: the tab's own, then those opened from it */
    unsigned tab;
    bool is_maximised;
    bool has_drawn;
    bool is_too_small; /* the last frame had only the size notice */
    bool is_kept;      /* there is a session, and it outlives the workbench */
    int64_t recording; /* the session's newest when the panes were opened */

    Trail trail;
    Resumption resumption;

    Prompt prompt;
    Action prompt_action; /* what the prompt was opened for */
    Search search;
    size_t keys; /* how many have been pressed */
    bool is_done;
};

const TabSpec *tab_spec(unsigned tab);

/* The tab for the command called @name, or TAB_COUNT. */
unsigned tab_of(const char *name);

/* @bench starts as all zeros but for its context. */
void bench_init(Bench *bench);
void bench_clear(Bench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

/* The pane that has the keys. */
Pane *bench_pane(const Bench *bench);

/* The tab's own pane, under those that were opened from it. */
Pane *bench_list(const Bench *bench, unsigned tab);

/* These take @pane, and free it when it is popped. */
void bench_push(Bench *bench, unsigned tab, Pane *pane);
void bench_pop(Bench *bench, unsigned tab);

/* Lets the panes in sight tick, as pane_tick(). */
int bench_tick(Bench *bench);

/* Brings the lists up to date with their tasks, and the pane that has the keys with its cursor. */
void bench_settle(Bench *bench);

/* In needs.c: whether @action would do something now. */
bool bench_allows(const Bench *bench, Action action);

/* In dispatch.c. */
void bench_press(Bench *bench, const Key *key);

/* In frame.c. */
Size bench_draw(Bench *bench);
