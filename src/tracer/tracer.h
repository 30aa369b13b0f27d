/*
 * The tracer: a program of its own, which follows one command and all that it starts through
 * ptrace, and changes no file. It has one thread. This is the state that all its parts share.
 */
#pragma once

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/user.h>

typedef struct Binaries Binaries;
typedef struct GoTests GoTests;
typedef struct Space Space;
typedef struct OpenEpisode OpenEpisode;

typedef struct {
    char *root;
    char *crashes; /* the folder for notes of crashes, or NULL */
    char *probes;  /* the folder of the probes that interpreters are lent, or NULL */
    GStrv cases;   /* patterns for the names of test functions, or NULL */
    int timeout;   /* for one case, in seconds; 0 for none */

    char *heartbeat; /* the path of HEARTBEAT_NAME, or NULL */
    FILE *journal;   /* NULL if no calls are recorded */
    uint64_t events;
    uint32_t functions, episodes; /* how many of each the journal has */

    bool has_seen_own_program;
    Binaries *binaries;
    GHashTable *threads; /* a Thread for each id */
    GQueue unhandled;    /* of Report: those that came while one thread was waited for */
} Tracer;

/* What waitpid() told. */
typedef struct {
    pid_t id;
    int status;
} Report;

/* A traced process. */
typedef struct {
    Tracer *tracer;
    pid_t pid, parent;
    GPtrArray *threads;
    Space *space;
    bool is_forked; /* it still runs its parent's program */

    OpenEpisode *episode; /* the newest; NULL until it has run recorded code */
    int64_t since;        /* when it last began a case, or a child of it began or ended */
    bool is_suspended;    /* by Ctrl-Z */
    pid_t active;         /* the thread that crashed, or else was last heard from */

    GPtrArray *turns;  /* the tests that are running, for turns.c; or NULL */
    GoTests *go_tests; /* NULL until one has begun */

    uint64_t trap_handler; /* what the program has set for SIGTRAP */
    bool has_one_shot_handler;

    bool is_leaving;
    pid_t asker;     /* the thread that is held until it has left, or 0 */
    GArray *awaited; /* of pid_t: children that have left, and whose statuses are wanted */
} Tracee;

typedef struct {
    Tracee *tracee;
    pid_t id;
    bool is_stopped, has_exited;
    bool is_held; /* it stays stopped until thread_let_go() */
    int signal;   /* the one that it gets when it goes on */

    struct user_regs_struct registers; /* as last read */
    OpenEpisode *episode;              /* its own, where cases run side by side; else NULL */
    bool runs_test; /* the harness has given it a Rust test, whose episode that is */

    int fault;              /* the signal of a crash that it has brought on itself, or 0 */
    uint64_t fault_address; /* of its last bad access */
    uint64_t asked_mask;    /* the signals that it was last seen to block */
    uint64_t repeats_at;    /* a trap that it has been told of, and not yet got past */
} Thread;
