/*
 * Kills a process with hooks whose case has run too long. Its tree then holds the stack that it
 * hung in.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *folder; /* the recording's; lent */
    unsigned seconds;
    unsigned killed;
    uint64_t latest;   /* when a case was last seen to begin */
    GHashTable *ended; /* the trees that need no more looking at */
} Watchdog;

Watchdog watchdog_new(const char *folder, unsigned seconds);
void watchdog_clear(Watchdog *watchdog);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watchdog, watchdog_clear)

/* Call it often. Returns whether a case has begun since the last call. */
bool watchdog_check(Watchdog *watchdog);
