/* Follows one line back through history, as git log -L does. Safe from any thread. */
#pragma once

#include "git/repo.h"

/*
 * A GArray of SourceLine, with a place in each commit that changed @line or the lines that it
 * replaced. The first is where blame leads. A commit may occur more than once.
 */
GArray *line_history(Repo *repo, const SourceLine *line, Job *job, GError **error);
