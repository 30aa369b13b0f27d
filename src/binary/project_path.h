/* Which source files are the project's. */
#pragma once

/*
 * @file, as a compiler that ran in @compiled_in named it, relative to @root, which is a real path.
 * NULL if it lies outside. @compiled_in may be NULL.
 */
char *project_path(const char *root, const char *compiled_in, const char *file);
