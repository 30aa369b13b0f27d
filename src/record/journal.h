/* The processes of a recorded command, as a tree, from the journal of probes/native/layout.h. */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "probes/native/layout.h"
#include "record/process.h"
#include "workspace/workspace.h"

typedef struct {
    char *path;
    char *stamp; /* tells whether the file at that path is still the one that ran */
} ModuleFile;

/* One of the events that only the tracer writes. */
typedef struct {
    Event event;
    const Process *process; /* the one that had its pid at the time, or NULL */
    Slice body;
} Entry;

typedef struct {
    char *folder;
    Process *top;        /* stands for culprit, and adopts those whose parents are unknown */
    GPtrArray *all;      /* of Process, in the order in which they started */
    GHashTable *modules; /* a ModuleFile for each key */
    unsigned compiled;   /* how many files were given the hooks */
    GArray *traced;      /* of Entry, in order */
    GMappedFile *file;
    const Workspace *workspace; /* in which its paths hold, or NULL; lent by whoever read it */
} Journal;

/* Reads the journal in @folder. The command itself was process @pid, and ended with @status. */
Journal *journal_read(const char *folder, int pid, int status, GError **error);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* The first of the kind, or NULL. */
const Entry *journal_find_gap(const Journal *journal, Gap gap);
unsigned journal_count_gaps(const Journal *journal, Gap gap);

/* The first process whose program or script is called @name, or NULL. */
const Process *journal_find_program(const Journal *journal, const char *name);
