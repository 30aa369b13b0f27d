/* Fetches the patch of a fix on GitHub, and the manifests of its project. */
#pragma once

#include "github/address.h"
#include "github/api.h"
#include "similar/bug.h"

/* The unified diff of @fix, a commit or a merged pull request. */
GString *github_read_patch(Github *github, const GithubPlace *fix, Job *job, GError **error);

/* Adds up to @most manifests to @details: first those of the folders that its patch touches. */
bool github_read_manifests(Github *github, const char *project, size_t most, BugDetails *details,
                           Job *job, GError **error);
