/* What git tracks in the work tree, and whether it has changed. Safe from any thread. */
#pragma once

#include "git/repo.h"

/* Whether a tracked file differs from HEAD's. */
bool work_tree_is_dirty(Repo *repo);

/* The paths of HEAD's files, and of its folders with a slash after each. NULL with no HEAD. */
GHashTable *work_tree_tracked(Repo *repo);
