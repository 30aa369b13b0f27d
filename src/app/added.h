/*
 * The commits that the user adds to a ranking with --candidate. One that is not in it comes last,
 * with no score, and is never the answer.
 */
#pragma once

#include "app/request.h"
#include "investigation/commits.h"

bool added_join_trace(const Request *request, Repo *repo, Trace *trace, GError **error);
bool added_join_commits(const Request *request, Repo *repo, SuspectCommits *commits,
                        GError **error);
