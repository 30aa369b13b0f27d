/*
 * Whether git would trust a repository: it is the user's own, or safe.directory names it. libgit2's
 * check knows too few of that setting's forms and places. Safe from any thread.
 */
#pragma once

#include "base/error.h"

/* Checks the repository in @git_folder, which a search from @directory found. */
bool trust_check(const char *directory, const char *git_folder, GError **error);
