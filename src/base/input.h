/*
 * A file that the user gave us, open for reading at any offset.
 *
 * What arrives through a pipe is first copied to a scratch file that has no name. Reads use
 * pread(), never mmap(), because a build server truncates files while we read them. An input is
 * reference counted, and any thread may read it.
 */
#pragma once

#include "base/job.h"
#include "base/slice.h"

#include <stdint.h>

typedef struct {
    char *name; /* what to call it on screen */
    char *path; /* absolute; NULL when it cannot be opened again, as with a pipe */
    int fd;
} Input;

/* Opens @path, or standard input for "-". A pipe is offered to the job while it is being read. */
Input *input_open(const char *path, Job *job, GError **error);

/* An empty scratch file, private to this process, to fill with input_append(). */
Input *input_new_scratch(const char *name, GError **error);
bool input_append(Input *input, Slice bytes, GError **error);

Input *input_ref(Input *input);
void input_unref(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_unref)

uint64_t input_size(const Input *input);

/* Whether its path has come to name another file, as when a log is rotated. */
bool input_is_replaced(const Input *input);

/* Reads @size bytes, or fewer at the end of the file; -1 on error. */
gssize input_read(const Input *input, uint64_t offset, void *buffer, size_t size, GError **error);
