/* Everything in a folder but its .git, to be measured, copied or compared. For one thread. */
#pragma once

#include "base/job.h"

#include <stdint.h>
#include <sys/stat.h>

typedef struct {
    char *path; /* from the folder */
    mode_t mode;
    off_t size;
    struct timespec modified, changed;
} InventoryItem;

typedef struct {
    char *folder;
    GArray *items;    /* files, links and folders; a folder comes before what it holds */
    uint64_t bytes;   /* that a copy takes on disk */
    bool has_foreign; /* something belongs to another user or group */
    bool has_mount;   /* something is on another file system */
} Inventory;

Inventory *inventory_take(const char *folder, Job *job, GError **error);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/*
 * Copies it all, with modes and times, into the empty folder @to in TMPDIR. Too little room is
 * refused first. What cannot be read is left out, with a notice.
 */
bool inventory_copy(const Inventory *inventory, const char *to, Job *job, GError **error);

/* A path that was written, made or removed between the two; NULL if there is none. */
const char *inventory_difference(const Inventory *before, const Inventory *after);
