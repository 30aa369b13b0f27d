/* A commit's change as the text that git diff prints. Any thread may ask for it. */
#pragma once

#include "git/repo.h"

/* Against the first parent. A commit that changes more than @max_files is ERROR_USAGE. */
GString *unified_diff(Repo *repo, const Oid *commit, size_t max_files, GError **error);
