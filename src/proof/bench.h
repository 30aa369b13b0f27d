/* Runs a command once on some state of the sources, in a workspace, and reads what failed. */
#pragma once

#include "proof/patience.h"
#include "record/crash_watch.h"
#include "runners/runner.h"
#include "workspace/workspace.h"

/* It borrows all of it. */
typedef struct {
    Workspace *workspace;
    const char *probes;  /* their folder */
    CrashWatch *crashes; /* may be NULL, and then so may the above */
    int64_t deadline; /* on the monotonic clock, after which every run is cancelled; 0 for none */
    bool rebuilds;    /* every source is made to look changed before each run */
    const Failures *builds_for; /* tests whose programs are all that CMake builds; may be NULL */
} Bench;

typedef struct {
    int status;       /* as a shell gives it */
    bool has_started; /* or else the sources or the program were not there */
    bool is_late;     /* it was killed for taking too long */
    Failures *failures;
    char *output; /* its last lines, without secrets */
    int64_t duration;
} Observation;

void observation_clear(Observation *observation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

/* @edits is of FileEdit. With no @patience it may take any time. */
bool bench_run(const Bench *bench, const Oid *commit, const GArray *edits,
               const TestCommand *command, Patience *patience, Observation *observation, Job *job,
               GError **error);

/* Whether a run of @command leaves some of the project's targets as they were. */
bool bench_builds_in_part(const Bench *bench, const TestCommand *command);
