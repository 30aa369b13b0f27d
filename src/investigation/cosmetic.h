/* Tells a commit that changes only layout and comments. */
#pragma once

#include "git/repo.h"

/* Whether every file that @commit changed has the same tokens after it as before. */
bool commit_is_cosmetic(Repo *repo, const Oid *commit, bool *is_cosmetic, Job *job, GError **error);
