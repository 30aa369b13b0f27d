/*
 * The proper names and addresses of authors, as gitmailmap(5) gives them. libgit2's reader loses
 * the line after an odd one, and minds case. Safe from any thread.
 */
#pragma once

#include "git/repo.h"

/* Points @name and @email, which are UTF-8, at any replacements. Those last as long as @repo. */
void mailmap_resolve(Repo *repo, const char **name, const char **email);
