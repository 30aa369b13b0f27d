/* A process of a recorded command, and what its arguments and its end tell. A Journal owns it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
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
    bool has_calls;   /* it ran recorded code */
    int status;       /* as from wait() */
    bool has_exited;  /* by exit(), and not by a signal or a sanitizer's hand */
    bool is_replaced; /* by exec() */
    unsigned depth;   /* how many are above it */
};

static inline Process *process_child(const Process *process, size_t index)
{
    return process->children->pdata[index];
}

/* The name of its program without the folder; "" for a fork. */
const char *process_program(const Process *process);

/* Whether it runs the recipes of a build, as make and ninja do. */
bool process_is_make(const Process *process);

bool process_is_c_compiler(const Process *process);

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

/* The programs that @process started, whether by fork() and exec() or in one step. */
GPtrArray *process_commands(const Process *process);
