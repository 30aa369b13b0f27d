/* Tells when a run of the command has hung. The time that it spends on building is not counted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Times are in microseconds. */
typedef struct {
    int64_t left;
    bool waits_for_builds;
    bool waits_for_output;
    int64_t last_look;
    uint64_t printed;
} Patience;

/*
 * For a command whose runs have taken at most @longest. Unless it @has_passed in one of them, they
 * may all have stopped at their first failure, so the time in which it prints counts for little.
 */
Patience patience_from_runs(int64_t longest, bool has_passed);

/* The user's own limit, which counts all of the time. */
Patience patience_from_limit(int seconds);

/* Whether the command that leads the session @leader and has @printed so many bytes is to be given
 * up on. Call it often. */
bool patience_has_run_out(Patience *patience, int leader, uint64_t printed);
