/* Which result of experiments holds for a run, so that every answer about it heeds the same one. */
#pragma once

#include "investigation/investigation.h"

/*
 * The run's own or, with none, that of one of @runs with the same command, commit and @failures.
 * NULL if there is none, or if @marks overrule it. Any of the last three may be NULL.
 */
Causes *standing_causes(Investigation *investigation, const GPtrArray *runs, const Marks *marks,
                        const Failures *failures);
