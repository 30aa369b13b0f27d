/* Fills the workbench from the session, and records where the user was for the next time. */
#pragma once

#include "app/command.h"
#include "ui/bench.h"

/* Each tab gets its latest result. @request's answer comes before that, and has the keys. */
bool resume_open(Bench *bench, const Request *request, GError **error);

/* In resume_view.c. The saved views are restored step by step, as their panes' rows arrive. */
void resume_lists(Bench *bench);

/* Opens the next pane that was open on the present tab, if it is time; true if it did. */
bool resume_opened(Bench *bench);

/* Nothing more is restored on @tab. */
void resume_give_up(Resumption *resumption, unsigned tab);

/* Saves the view a moment after a key, and says in how many milliseconds that is due. */
int resume_tick(Bench *bench);

void resume_save(Bench *bench);
void resume_clear(Resumption *resumption);
