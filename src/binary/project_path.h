/* Which source files are the project's. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * @file, as a compiler that ran in @compiled_in named it, relative to @root, which is a real path.
 * NULL if it lies outside. @compiled_in may be NULL.
 */
char *project_path(const char *root, const char *compiled_in, const char *file);

/* Whether @path, which is a real path, is below @root. */
bool project_holds(const char *root, const char *path);

/* How many of @names, a set, are the last names of files in the project. */
unsigned project_count_files(const char *root, GHashTable *names);
