/* Gets the patches and manifests of matches, from repositories on this machine where it can. */
#pragma once

#include "similar/match.h"
#include "similar/subject.h"

/*
 * Gives details to those of the first @count matches that have none. A fix that cannot be read is
 * a notice; only being cancelled is a failure.
 */
bool matches_fetch_details(GPtrArray *matches, size_t count, const Subject *subject, Job *job,
                           GError **error);

/* Whether @repo, which may be NULL, has the fix of @bug, as every clone of its project does. */
bool bug_is_fixed_in(const Bug *bug, Repo *repo);
