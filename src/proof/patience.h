/* Tells when a run of the command has hung, without counting the time that it spends on building.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Times are in microseconds. */
typedef struct {
    int64_t left;
    bool waits_for_builds;
    int64_t last_look;
} Patience;

/* For a command that took @usual when it had nothing to build. */
Patience patience_from_usual(int64_t usual);

/* The user's own limit, which counts all of the time. */
Patience patience_from_limit(int seconds);

/* Whether the command that leads the session @leader is to be given up on. Call it often. */
bool patience_has_run_out(Patience *patience, int leader);
