/* The processes of a recorded command, as a tree, from the journal that the native probe wrote. */
#pragma once

#include "base/error.h"

#include <stdint.h>

#define STATUS_UNKNOWN (-1)

typedef struct Process Process;

/* One program in one process. After an exec(), the new program is a child of the old one. */
struct Process {
    int pid;
    uint64_t started;
    Process *parent;
    GPtrArray *children; /* in the order in which they started */
    GStrv words;      /* its arguments; NULL for a fork, which goes on with its parent's program */
    char *folder;     /* absolute */
    char *output;     /* what its standard output was: a path, or such as "pipe:[7]" */
    char *tree;       /* the file of its calls, if it ran code with hooks */
    int status;       /* as from wait() */
    bool has_exited;  /* by exit(), and not by a signal or a sanitizer's hand */
    bool is_replaced; /* by exec() */
    unsigned depth;   /* how many are above it */
};

typedef struct {
    char *path;
    char *stamp; /* tells whether the file at that path is still the one that ran */
} ModuleFile;

typedef struct {
    char *folder;
    Process *top;        /* stands for culprit, and adopts those whose parents are unknown */
    GPtrArray *all;      /* of Process, in the order in which they started */
    GHashTable *modules; /* a ModuleFile for each key */
    unsigned compiled;   /* how many files were given the hooks */
} Journal;

/* Reads the journal in @folder. The command itself was process @pid, and ended with @status. */
Journal *journal_read(const char *folder, int pid, int status, GError **error);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

static inline Process *process_child(const Process *process, size_t index)
{
    return process->children->pdata[index];
}

/* The name of its program without the folder; "" for a fork. */
const char *process_program(const Process *process);

/* Whether it runs the recipes of a build, as make and ninja do. */
bool process_is_make(const Process *process);

/* The file that it interprets, if it is a shell or the like and was given one; else NULL. */
const char *process_script(const Process *process);

/* Whether its program, or the script that it interprets, is called @name. */
bool process_runs(const Process *process, const char *name);

/* The value of "--flag VALUE" or "--flag=VALUE" among its arguments, or NULL. */
const char *process_option(const Process *process, const char *flag);

/* Whether it ended by a signal, or failed without reaching exit(). */
bool process_has_died(const Process *process);

/* The last part of @path, lent. */
const char *path_name(const char *path);
