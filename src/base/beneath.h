/*
 * Reads and writes files beneath a folder whose content cannot be trusted, and never follows a
 * link out of it. Nothing else may change the folder while it is open. It belongs to one thread.
 *
 * Paths are relative to the folder. A failure leaves its cause in errno.
 */
#pragma once

#include "base/slice.h"

#include <sys/stat.h>

typedef struct Beneath Beneath;

/* Makes @folder if it is not there. */
Beneath *beneath_open(const char *folder);
void beneath_close(Beneath *beneath);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Beneath, beneath_close)

bool beneath_stat(Beneath *beneath, const char *path, struct stat *status);

/* The content of a file, or the target of a link. */
GBytes *beneath_read(Beneath *beneath, const char *path);

/* The names in a folder; NULL if it is none. */
GPtrArray *beneath_list(Beneath *beneath, const char *path);

/* These two replace whatever is in the way. @mode is a file's or a link's; @time may be NULL. */
bool beneath_write(Beneath *beneath, const char *path, Slice content, mode_t mode,
                   const struct timespec *time);
bool beneath_make_folder(Beneath *beneath, const char *path);

bool beneath_set_time(Beneath *beneath, const char *path, const struct timespec *time);

/* Removes @path with all that it holds. Its absence is no failure. */
bool beneath_remove(Beneath *beneath, const char *path);

/* Removes each folder around @path that is empty. */
void beneath_prune(Beneath *beneath, const char *path);

/* Waits, usually for milliseconds, for a time that is later than that of any file written so far.
 */
struct timespec beneath_next_time(Beneath *beneath);
