/*
 * The file of the running test, which is a failing test in the stacks format at every instant, so
 * that no way of dying needs a handler.
 *
 * Its start is mapped into memory: the `test` line; the live stack, as the crash stack and again as
 * a stack, each followed by a comment line that is its room to grow; and spaces, over which the
 * newest deepest stacks are written. Older ones, and those of child processes, are appended. No
 * descriptor stays open, since tests count and close them.
 *
 * A process has one such file at a time. Callers hold Python's global lock.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Makes the file at @path, with @heading as its first line. */
bool pending_create(const char *path, const char *heading);

/* Appends from now on to the file of a test that another process runs. */
void pending_join(const char *path);

/* Leaves the live stack to the process that made the file. For the child of a fork. */
void pending_disown(void);

/* Stops writing, and leaves the file where it is. */
void pending_close(void);

void pending_append(const char *line, size_t length);

/* Adds a frame to the live stack, whose text is @end bytes long. */
void pending_push(size_t end, const char *name, size_t length);

/* Cuts the live stack's text from @end bytes to @new_end. */
void pending_pop(size_t end, size_t new_end);
