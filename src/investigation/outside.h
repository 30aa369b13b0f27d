/* What changed outside the repository between two of a session's runs. Any thread. */
#pragma once

#include "git/repo.h"
#include "session/runs.h"

/*
 * Of Difference; report/surroundings_report.h puts them into words. NULL if that is not known, as
 * for a run of files. @repo may be NULL.
 */
GArray *outside_differences(Repo *repo, Session *session, const Run *before, const Run *after);
