/*
 * Reads the issues that a tracker exported, in any shape that dump.c lists, told apart by content.
 * It holds one record at a time. A Dump belongs to one thread.
 */
#pragma once

#include "base/input.h"
#include "similar/bug.h"

typedef struct Dump Dump;

/* Refuses a file that is no dump. */
Dump *dump_open(Input *input, Job *job, GError **error);
void dump_free(Dump *dump);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_free)

/* The shape of its first issue, such as "jira-csv"; "empty" for a list without any. */
const char *dump_kind(const Dump *dump);

/* Hands each issue to @take. A broken record is skipped, with a notice that gives its place. */
bool dump_read(Dump *dump, BugFunc take, void *data, Job *job, GError **error);
size_t dump_skipped(const Dump *dump);
