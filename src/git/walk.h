/*
 * Visits the commits of a range in git log's order: the latest committed first.
 *
 * It ends where a shallow clone does, which libgit2's own walk cannot. A walk runs on the thread
 * that calls it, and keeps nothing.
 */
#pragma once

#include "git/commit.h"

/* The commits that @tip reaches and @base does not. */
typedef struct {
    Oid base; /* not set for all of @tip's history */
    Oid tip;
} CommitRange;

/* Reads "A..B", where a missing side is HEAD, or one revision. */
bool commit_range_parse(Repo *repo, const char *text, CommitRange *range, GError **error);

/* Borrows @commit. Returning false stops the walk, which then fails only if @error is set. */
typedef bool (*VisitFunc)(const Commit *commit, void *data, GError **error);

/* Without a base, it reads no further than the parents of the commits that it visits. */
bool walk_commits(Repo *repo, const CommitRange *range, VisitFunc visit, void *data, Job *job,
                  GError **error);

/* Whether @commit is @tip or an ancestor of it. False if their history cannot be read. */
bool commit_reaches(Repo *repo, const Oid *tip, const Oid *commit, Job *job);
