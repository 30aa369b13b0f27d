/* What a repository is called, in the way of SZZ's data sets. Safe from any thread. */
#pragma once

#include "git/repo.h"

/*
 * "owner/name" from the URL of the remote "origin", and never its credentials. If there is none,
 * or it is a local path, the name of the repository's folder. Free it with g_free().
 */
char *repo_name(Repo *repo);
