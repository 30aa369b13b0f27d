/*
 * Kills a process with hooks whose case has run too long. Its tree then holds the stack that it
 * hung in.
 */
#pragma once

#include <glib.h>

typedef struct {
    const char *folder; /* the recording's; lent */
    unsigned seconds;
    unsigned killed;
    GHashTable *ended; /* the trees that need no more looking at */
} Watchdog;

Watchdog watchdog_new(const char *folder, unsigned seconds);
void watchdog_clear(Watchdog *watchdog);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watchdog, watchdog_clear)

/* A Launch's tick, whose data is a Watchdog. */
void watchdog_check(void *data);
