/* Whether the work tree has changes. Safe from any thread. */
#pragma once

#include "git/repo.h"

/* Whether a tracked file differs from HEAD's. */
bool work_tree_is_dirty(Repo *repo);
