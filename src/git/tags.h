/* Which release first had a commit. Tags are read once for a Repo. Safe from any thread. */
#pragma once

#include "git/repo.h"

/*
 * Sets *@name, which is interned, to the oldest tag that contains @commit, or to NULL if none does:
 * the first line of git tag --contains COMMIT --sort=creatordate.
 */
bool tags_first_containing(Repo *repo, const Oid *commit, const char **name, Job *job,
                           GError **error);
