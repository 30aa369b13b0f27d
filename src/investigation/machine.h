/* What a failed run says of the machine, so that the code is not blamed for it. */
#pragma once

#include "investigation/investigation.h"

typedef enum {
    MACHINE_MEMORY,
    MACHINE_DISK,
    MACHINE_TIMEOUT,
    MACHINE_KILLED,
    MACHINE_VERSION,
    MACHINE_FLAKY,
    MACHINE_OUTSIDE,
} MachineCause;

typedef struct {
    MachineCause cause;

    /* The line that shows it; NULL where the exit status or other runs do. */
    char *log, *quote;
    uint32_t line;

    char *tool, *was, *is; /* of a version */

    /* Of a flaky failure: two runs at one commit. With no tests, it is the whole command. */
    GPtrArray *tests;
    int64_t passed_in, failed_in;
    Oid commit;

    /* Of a change outside the repository: what differs from the green run @passed_in. */
    GArray *differences; /* of Difference */
    bool is_same_code;   /* both runs tested one commit, with no change */
} MachineFault;

void machine_fault_free(MachineFault *fault);

/* Whether the code may be sound despite the failure, so that the machine is seen to first. */
bool machine_fault_comes_first(const MachineFault *fault);

/*
 * Adds to @faults each shortage that @run's status or failed logs show and its passing ones do not,
 * and each tool whose version differs from that in the last passing one.
 */
bool machine_examine(const Run *run, GPtrArray *faults, Job *job, GError **error);

/*
 * Adds a fault if a test that failed, or else the whole command, has both passed and failed on one
 * clean commit among the session's @runs. Only finished runs of one command are compared, and only
 * if nothing is known to have changed around them.
 */
void machine_find_flaky(Investigation *investigation, const GPtrArray *runs, GPtrArray *faults,
                        Job *job);

/* Adds a fault if the run's surroundings differ from those of its command's last green run. */
void machine_find_outside(Investigation *investigation, const GPtrArray *runs, GPtrArray *faults);
