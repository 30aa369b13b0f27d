/* How much a commit changed. */
#pragma once

#include "git/repo.h"

/* Lines of text, against the first parent. */
typedef struct {
    uint64_t added, removed;
} CommitStats;

bool commit_stats(Repo *repo, const Oid *commit, CommitStats *stats, Job *job, GError **error);
