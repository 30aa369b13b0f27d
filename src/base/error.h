/*
 * The one GError domain of the program.
 *
 * A message is a single line that names the file, the place, the cause and, where there is one,
 * the way out. The setters return false, so that a function can fail in one statement.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CULPRIT_ERROR (culprit_error_quark())

typedef enum {
    ERROR_FAILED,    /* could not do it */
    ERROR_USAGE,     /* the request itself is wrong */
    ERROR_CANCELLED, /* the job was told to stop */
    ERROR_NOT_FOUND, /* a file, revision or piece of evidence is absent */
    ERROR_DAMAGED,   /* stored data cannot be read to its end */
    ERROR_BINARY,    /* text was expected */
    ERROR_BUSY,      /* another process holds what is needed */
} ErrorCode;

GQuark culprit_error_quark(void);

bool error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets "<message>: <what errno says>". */
bool error_from_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Moves *@cause into @error and leaves it NULL. */
bool error_pass(GError **error, GError **cause);

bool error_is(const GError *error, ErrorCode code);
