/* Finds, among a session's runs, a failure that comes and goes without any change. */
#pragma once

#include "app/app.h"

/*
 * Adds a finding if a test that failed in @run, or else its whole command, has both passed and
 * failed on one clean commit. @run is a row of @runs, the list of "culprit session runs".
 */
bool flaky_examine(Session *session, const json_t *runs, const json_t *run, json_t *findings,
                   Job *job, GError **error);
