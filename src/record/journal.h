/* The processes of a recorded command, as a tree, from the journal that the native probe wrote. */
#pragma once

#include "base/error.h"
#include "record/process.h"
#include "workspace/workspace.h"

typedef struct {
    char *path;
    char *stamp; /* tells whether the file at that path is still the one that ran */
} ModuleFile;

typedef struct {
    char *folder;
    Process *top;               /* stands for culprit, and adopts those whose parents are unknown */
    GPtrArray *all;             /* of Process, in the order in which they started */
    GHashTable *modules;        /* a ModuleFile for each key */
    unsigned compiled;          /* how many files were given the hooks */
    const Workspace *workspace; /* in which its paths hold, or NULL; lent by whoever read it */
} Journal;

/* Reads the journal in @folder. The command itself was process @pid, and ended with @status. */
Journal *journal_read(const char *folder, int pid, int status, GError **error);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)
