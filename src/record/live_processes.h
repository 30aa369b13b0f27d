/* The processes that are running now, as /proc lists them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int pid, parent, session;
    char name[16];
} LiveProcess;

/* Of LiveProcess. */
GArray *live_processes_list(void);

/* Of LiveProcess: @top and all below it, a parent before its children. */
GArray *live_processes_under(int top);

/* Whether it is a program or a script that builds, and that runs no tests. */
bool live_process_is_builder(const LiveProcess *process);
