/*
 * The workbench's state: five tabs, each a stack of panes that it owns, and the places visited in
 * them. It belongs to the screen's thread.
 */
#pragma once

#include "ui/core/search.h"
#include "ui/terminal/prompt.h"

#define TAB_COUNT 5

typedef struct {
    const char *title;
    const char *command;  /* whose result it shows */
    const char *if_empty; /* NULL if its pane needs no earlier result */
} TabSpec;

/* What the tests have added to the session since the panes were filled. */
typedef enum {
    NEWS_NONE,
    NEWS_RESULT, /* of experiments on the same run */
    NEWS_RUN,
} News;

typedef struct JumpList JumpList;
typedef struct Resumption Resumption;

typedef struct {
    UiContext ui;
    Screen *screen;
    char *location; /* "ringd @ 7c1e9a2" */

    GPtrArray *stacks[TAB_COUNT]; /* of Pane: the tab's own, then those opened from it */
    unsigned tab;
    bool is_maximised;
    bool has_drawn;
    bool is_too_small; /* the last frame had only the size notice */
    bool is_kept;      /* there is a session, and it outlives the workbench */

    JumpList *jumps;
    Resumption *resumption; /* for resume.c */

    Prompt prompt;
    Action prompt_action; /* what the prompt was opened for */
    Search search;
    size_t keys; /* how many have been pressed */
    News news;
    bool wants_verdict; /* once the news is in the panes */
    bool wants_suspend;
    bool is_done;
} Workbench;

const TabSpec *tab_spec(unsigned tab);

/* The tab for the command called @name, or TAB_COUNT. */
unsigned tab_of(const char *name);

/* @workbench starts as all zeros but for its context. */
void workbench_init(Workbench *workbench);
void workbench_clear(Workbench *workbench);

Pane *workbench_focused(const Workbench *workbench);

/* The tab's own pane, under those that were opened from it. */
Pane *workbench_list(const Workbench *workbench, unsigned tab);

/* These take @pane, and free it when it is popped. */
void workbench_push(Workbench *workbench, unsigned tab, Pane *pane);
void workbench_pop(Workbench *workbench, unsigned tab);

/* Takes @pane, and shows it on top of the focused one. */
void workbench_open(Workbench *workbench, Pane *pane);

/* Takes @pane, and makes it the only one of @tab. */
void workbench_replace(Workbench *workbench, unsigned tab, Pane *pane);

/* Closes the focused pane, which is no list, and leaves it as the next of the later places. */
void workbench_close(Workbench *workbench);

/* @step is -1 for the place that was visited earlier, and 1 for the later. */
bool workbench_can_jump(const Workbench *workbench, int step);
void workbench_jump(Workbench *workbench, int step);

/* Brings the lists up to date with their tasks. */
void workbench_update_lists(Workbench *workbench);

/* Brings the focused pane up to date with its cursor, and opens what it asks for. */
void workbench_settle(Workbench *workbench);
