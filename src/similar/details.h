/* Gets the patches and manifests of matches, from repositories on this machine where it can. */
#pragma once

#include "similar/match.h"
#include "similar/subject.h"

/*
 * Gives details to the first few matches of the subject's own project, and to the first few of
 * others. A fix that cannot be read is a notice; only being cancelled is a failure.
 */
bool matches_fetch_details(GPtrArray *matches, const Subject *subject, Job *job, GError **error);

/* Whether @bug is of the project in @repo, which may be NULL, or of another clone of it. */
bool bug_is_of(const Bug *bug, Repo *repo);
