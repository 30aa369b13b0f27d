/*
 * Reads git's own index in the forms that libgit2 refuses: split, sparse, or with no checksum.
 * Only src/git/ uses this; a caller that shares its handle among threads holds its lock.
 */
#pragma once

#include <git2.h>

/* The index of @handle, for the caller to free, or NULL. One that we read is never to be written.
 */
git_index *stage_open(git_repository *handle);
