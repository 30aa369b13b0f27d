/* The times of the failed logs' lines, and their order across logs. It belongs to one thread. */
#pragma once

#include "logs/log_set.h"

typedef struct Clock Clock;

Clock *clock_new(void);
void clock_free(Clock *clock);

/* Takes the record of the line that has just been added to @log. */
void clock_tick(Clock *clock, const Log *log, const Record *record);

/* Lines of one log that share a time. */
typedef struct {
    LineId first, end;
} Moment;

/*
 * The Moments of all the failed lines, earliest first, or NULL if fewer than two logs can be
 * merged. Each log keeps its own order, and those without times come last. It uses the clock up,
 * and adds to the set's time_doubts.
 */
GArray *clock_merge(Clock *clock, LogSet *set);
