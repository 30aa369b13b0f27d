/* The names by which a user knows commits. Safe from any thread. */
#pragma once

#include "git/repo.h"

/* The short names of the branches, tags and remote branches. */
GPtrArray *refs_list(Repo *repo);
