/*
 * Starts the tracer of src/tracer/ beside a command, and waits for it. It is no parent of the
 * command, which is therefore started, signalled and reaped as it would be without.
 */
#pragma once

#include "base/job.h"

#include <sys/types.h>

/* What the tracer is to do. All of it is lent. */
typedef struct {
    const char *probes;  /* the folder that holds it */
    const char *root;    /* of the project, as the command sees it */
    const char *journal; /* the file for the processes and their stacks; NULL for none */
    const char *crashes; /* the folder for notes of crashes, or NULL */
    const char *lent;    /* the folder of probes as the command's variables name it, or NULL */
    char *const *cases;  /* may be NULL */
    unsigned timeout;    /* for one case, in seconds; 0 for none */
} Tracing;

/* There is none for a processor other than x86-64. */
bool escort_is_installed(const char *probes);

typedef struct {
    const Tracing *tracing;      /* NULL if there is nothing to do */
    int command_end, tracer_end; /* of the gate at which the command waits to be traced */
    pid_t tracer;
} Escort;

/* Before the fork. @tracing may be NULL. */
Escort escort_new(const Tracing *tracing);

/* In the child: returns once it is traced, or will not be. */
void escort_await(const Escort *escort);

/* In the parent. The command runs whatever goes wrong here, which is then a notice. */
void escort_begin(Escort *escort, pid_t command, Job *job);

/* Returns when the tracer has left the processes that remain, and has written all. */
void escort_end(Escort *escort, Job *job);
