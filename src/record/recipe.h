/* The commands that get a project its hooks, worked out from the command that found none. */
#pragma once

#include "record/journal.h"
#include "record/recording.h"

/* What to put after "culprit run --scratch --", here, to configure, build and test from nothing. */
char *recipe_from_nothing(const RecordingPlan *plan, const Journal *journal);

/* What makes the next build in place start over. */
char *recipe_to_clean(const RecordingPlan *plan, const Journal *journal);
