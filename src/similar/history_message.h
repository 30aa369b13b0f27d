/* What a commit's message says of a bug. A MessageReader belongs to one thread. */
#pragma once

#include "git/commit.h"

typedef struct MessageReader MessageReader;

MessageReader *message_reader_new(void);
void message_reader_free(MessageReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MessageReader, message_reader_free)

/* What follows the subject, without the trailers that only name people and reviews. */
char *message_body(MessageReader *reader, const CommitInfo *commit);

/* @project is NULL for the repository's own; @number is "#12" or "HADOOP-12". */
typedef void (*IssueFunc)(const char *project, const char *number, void *data);

/* Calls @found for each issue that @commit says it fixes. */
void message_find_fixed(MessageReader *reader, const CommitInfo *commit, IssueFunc found,
                        void *data);
