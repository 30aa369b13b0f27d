/* Merges several failed logs, such as one from each node, by the times of their lines. */
#pragma once

#include "logs/clock.h"

/* Fills the set's timeline, and the cues that depend on what came earlier. */
void timeline_fill(LogSet *set, Clock *clock);
