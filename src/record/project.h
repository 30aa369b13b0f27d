/* Which source files are the project's, and which of those are its tests. */
#pragma once

#include <stdbool.h>

/*
 * @file, as a compiler that ran in @compiled_in named it, relative to @root, which is a real path.
 * NULL if it lies outside. @compiled_in may be NULL.
 */
char *project_path(const char *root, const char *compiled_in, const char *file);

/* Whether @path is named as a test, a test's helper or a framework would be. */
bool project_is_test_path(const char *path);
