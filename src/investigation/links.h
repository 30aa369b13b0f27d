/*
 * Where a log and the suspects meet. A suspect is a "path:function"; @log may be NULL, and lends
 * the strings of a mention.
 */
#pragma once

#include "investigation/highlights.h"
#include "runners/failures.h"
#include "similar/query.h"

/* A line of a log that names a function. */
typedef struct {
    const char *log; /* the log's name */
    uint32_t line;
    const char *text;
    bool is_crash; /* the line is a crash's cause, and the function one of its frames */
} Mention;

/* The identifier that a log would use: "next" of "src/a.cc:ring::Reader::next(int)". */
Slice links_identifier(const char *suspect);

/*
 * Whether @text has the suspect's identifier, whole. One that is also a plain word, such as
 * "error", counts only where it is written as code, or beside the name of its file.
 */
bool links_text_names(Slice text, const char *suspect);

/* Of Mention: the crashes that pass through @suspect, then the top lines that name it. */
GArray *links_mentions(const Highlights *log, const char *suspect);

/*
 * Whether the log line @text may speak for @failures, which may be NULL. Where a runner named the
 * tests, that is only a test's message or, if none has one, its output or a line about a test's
 * file.
 */
bool links_is_of_failure(const char *text, const Failures *failures);

/* Whether @terms, which is of strings, has the telling words of @message, which may be NULL. */
bool links_share_error(const GPtrArray *terms, const char *message);

/* A bug report of a failure: its crash or best line as the title, then the lines that stand out. */
Report *links_as_report(const Highlights *log, const GPtrArray *suspects);
