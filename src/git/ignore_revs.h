/* The commits that a repository tells blame to pass over. Safe from any thread. */
#pragma once

#include "git/repo.h"

/* Whether a file that blame.ignoreRevsFile names lists @commit. git blame heeds only these. */
bool ignore_revs_configured(Repo *repo, const Oid *commit);

/* Whether one of those lists it, or .git-blame-ignore-revs does. */
bool ignore_revs_listed(Repo *repo, const Oid *commit);
