/* Keeps a command out of some folders, with the kernel's Landlock. It needs no privilege. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool landlock_is_available(void);

/*
 * A descriptor for rules under which no file in the @denied folders can be read or written, except
 * that those in the @readable ones can be read, and the folder @exempt, or NULL, is open. All are
 * real paths. On failure it is -1.
 *
 * Landlock can only allow, so the rules allow all that is now beside the way to a denied folder.
 * Nothing new can therefore be made directly in a folder on that way.
 */
int landlock_rules(const GPtrArray *denied, const GPtrArray *readable, const char *exempt);

/* For a child between fork and exec. */
bool landlock_enter(int rules);
