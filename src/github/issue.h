/* One issue on GitHub: its text and discussion, its fix's patch, and its project's manifests. */
#pragma once

#include "github/address.h"
#include "github/api.h"
#include "similar/bug.h"

/* The issue or pull request in a REST object. A broken one gives NULL, and a notice. */
Bug *github_bug_of(const json_t *object, Job *job);

/* Reads the issue or pull request at @place. */
Bug *github_read_issue(Github *github, const GithubPlace *place, Job *job, GError **error);

/*
 * Reads the timeline of @bug, the issue at @place, for its discussion. If it is closed, and by a
 * commit or by a merged pull request, that becomes its fix.
 */
bool github_follow_issue(Github *github, const GithubPlace *place, Bug *bug, Job *job,
                         GError **error);

/* The unified diff of @fix, a commit or a merged pull request. */
GString *github_read_patch(Github *github, const GithubPlace *fix, Job *job, GError **error);

/* Adds up to @most manifests to @details: first those of the folders that its patch touches. */
bool github_read_manifests(Github *github, const char *project, size_t most, BugDetails *details,
                           Job *job, GError **error);
