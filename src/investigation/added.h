/*
 * The commits that the user adds to a ranking with --candidate. One that is not in it comes last,
 * with no score, and is never the answer.
 */
#pragma once

#include "investigation/commits.h"

bool added_join_trace(const GPtrArray *revisions, Repo *repo, Trace *trace, GError **error);
bool added_join_commits(const GPtrArray *revisions, Repo *repo, SuspectCommits *commits,
                        GError **error);
