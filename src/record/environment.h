/* The variables through which the probes reach every process of the command. */
#pragma once

#include "record/recording.h"

/* The plan's own environment with those added, for a recording in @folder. */
GStrv environment_for(const RecordingPlan *plan, const char *folder);
