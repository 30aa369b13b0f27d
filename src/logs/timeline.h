/* Merges several failed logs, such as one from each node, by the times of their lines. */
#pragma once

#include "logs/log_set.h"

/* The times of the failed logs' lines. */
typedef struct Clock Clock;

Clock *clock_new(void);
void clock_free(Clock *clock);

/* Takes the time, or TIME_UNKNOWN, of the line that has just been added to @log. */
void clock_tick(Clock *clock, const Log *log, int64_t time);

/*
 * Fills the set's timeline, and the cues that depend on what came earlier. Each log keeps its own
 * order. If one has no time stamps, the logs follow each other as they were given.
 */
void timeline_fill(LogSet *set, const Clock *clock);
