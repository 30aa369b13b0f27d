/*
 * Follows each thread's calls through one calling-context tree, and appends a stack to the pending
 * file the first time that it is a deepest one. Callers hold Python's global lock.
 */
#pragma once

#include <stdbool.h>

/* Once, before the rest. */
bool calls_init(void);

/* Forgets the tree, for a new test whose live stack is that of this thread. */
void calls_restart(void);

/* Calls are always followed, but stacks are only written while this is on. */
void calls_set_counting(bool is_counting);

/* Forgets this thread's stack, after events were missed. */
void calls_forget_thread(void);

/* @name is empty for a frame that is left out. Equal names have one address, which stays valid. */
void calls_enter(const void *frame, const char *name);
void calls_leave(const void *frame);
