/* Lists and removes folders. */
#pragma once

#include "base/error.h"

/* The paths in @folder whose names end in @suffix, in the order of their bytes. */
GPtrArray *folder_list(const char *folder, const char *suffix, GError **error);

/*
 * Removes @path and all under it, read-only folders too. A symbolic link is removed, never
 * followed. Returns whether nothing is left.
 */
bool folder_remove(const char *path);

/* @path without links, or a copy of it if it does not exist. */
char *real_path(const char *path);

/* What follows @folder in @path: "" or with a leading slash; NULL if it lies outside. */
const char *path_below(const char *path, const char *folder);

/* @path with @to in place of the folder @from, if it lies in that. */
char *path_move(const char *path, const char *from, const char *to);
