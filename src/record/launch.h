/* Runs the user's command to its end. */
#pragma once

#include "base/input.h"
#include "record/escort.h"
#include "workspace/workspace.h"

/* The status that we give a command which we stopped for taking too long, as timeout(1) does. */
#define STATUS_TIMED_OUT 124

typedef enum {
    /* As if culprit were not there: it has our input, output and signals. For the main thread. */
    LAUNCH_IN_PLACE,
    LAUNCH_ONTO_ERRORS, /* the same, but its output joins its errors */
    LAUNCH_SILENT,      /* it only writes the log, and is killed with its children on a cancel */
} LaunchMode;

typedef struct {
    char *const *words;
    char *const *environment;
    const char *folder; /* NULL for ours, or the workspace's */
    LaunchMode mode;
    void (*tick)(void *data); /* called some ten times a second; may be NULL */
    void *data;
    /* It runs in this, and no process of its outlives it; may be NULL. The words and the
     * environment must be that workspace's. */
    const Workspace *workspace;
    const Tracing *tracing; /* may be NULL */
} Launch;

typedef struct {
    int pid;    /* 0 if it could not be started; the status is then 126 or 127, as in a shell */
    int status; /* as from wait() */
    int output_errno;    /* why some of its output could not be passed on, or 0 */
    bool is_interrupted; /* it was told to stop from outside, as by Ctrl-C, whatever its status */
} Ending;

/* Appends what the command prints to @log. */
bool launch_run(const Launch *launch, Input *log, Ending *ending, Job *job, GError **error);

/* What a shell would give as $? for @status. */
int launch_exit_code(int status);
