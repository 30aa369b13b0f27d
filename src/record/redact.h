/* Takes a command's secrets out of what it has left, before any of that is kept. Any thread. */
#pragma once

#include "record/recording.h"
#include "runners/failures.h"

/*
 * Masks the log and the names of the tests, of a run of @words in @environment. If there is no room
 * for a masked log, a notice says so and the log is emptied. Fails only if not even that works.
 */
bool redact_recording(Recording *recording, const GPtrArray *words, GStrv environment, Job *job,
                      GError **error);

/* A masked copy of @failures, which may come from files that the command wrote. */
Failures *redact_failures(const Failures *failures, const GPtrArray *words, GStrv environment);
