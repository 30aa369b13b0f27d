/*
 * Describes a failure from a Python traceback, in the interpreter's style or any of pytest's. A
 * reader holds compiled patterns, so it belongs to one thread. It borrows its RunOutput.
 */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"

#define FATAL_ERROR "Fatal Python error: "

typedef struct TracebackReader TracebackReader;

TracebackReader *traceback_reader_new(const RunOutput *output);
void traceback_reader_free(TracebackReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TracebackReader, traceback_reader_free)

/*
 * Sets the message, place and signature of @failure from @text. Of a chain it takes the exception
 * that ended the test, and of a group the first member.
 */
void traceback_read(TracebackReader *reader, Slice text, Failure *failure);

/* The same from one line, such as "KeyError: 'k'", which gives no place. */
void traceback_read_exception(TracebackReader *reader, Slice line, Failure *failure);

/*
 * The same from what faulthandler wrote, from FATAL_ERROR on. Returns the outermost of the
 * project's frames below the runner, as "path::function", or NULL.
 */
char *traceback_read_fatal(TracebackReader *reader, Slice text, Failure *failure);

/* The file of the first frame in @text that is a test's, as it is printed; or nothing. */
Slice traceback_test_file(TracebackReader *reader, Slice text);
