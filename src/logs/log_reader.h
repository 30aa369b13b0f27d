/* Reads logs into a LogSet. A reader belongs to one thread. */
#pragma once

#include "base/pattern.h"
#include "logs/log_set.h"

typedef struct LogReader LogReader;

/* What the user asked for, in place of what is found by itself. */
typedef struct {
    Pattern *thread;         /* its capture names a line's thread; may be NULL */
    GPtrArray *masks;        /* of Pattern, whose captures are variable; may be NULL */
    const GPtrArray *fields; /* of what field_names_add() takes; may be NULL */
} LogOptions;

/* Borrows @options. */
LogReader *log_reader_new(const LogOptions *options);
void log_reader_free(LogReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogReader, log_reader_free)

/*
 * Reads one more log, which is plain text: all the passing ones first, since a failed line is
 * judged as it is read. After a failure the reader is only fit to be freed.
 */
bool log_reader_add(LogReader *reader, Input *input, bool failed, bool starts_run, Job *job,
                    GError **error);

/* Hands over the set, and frees @reader. */
LogSet *log_reader_finish(LogReader *reader);
