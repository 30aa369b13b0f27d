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

/* Whether @path, from the root, is Go or Rust that a package manager fetched or generated. */
bool project_is_dependency(const char *root, const char *path);

/* Calls @visit for the project's files and folders, nearest first, until it returns false. */
typedef bool (*ProjectNameFunc)(const char *folder, const char *name, void *data);
void project_each_name(const char *root, ProjectNameFunc visit, void *data);

/* Removes from @names, a set, the last names of files in the project, and counts those. */
unsigned project_remove_found(const char *root, GHashTable *names);
