/* What the work tree says: whether it has changes, and which commits blame is to pass over. */
#pragma once

#include "git/repo.h"

/* Whether a tracked file differs from HEAD's. */
bool work_tree_is_dirty(Repo *repo);

/* Whether .git-blame-ignore-revs, or the file that blame.ignoreRevsFile names, lists @commit. */
bool work_tree_ignores(Repo *repo, const Oid *commit);
