/* The files that a language model may choose from, in the order in which they are offered. */
#pragma once

#include "git/commit.h"

/*
 * The path of every file in the parent of @fix. Only so many fit a prompt, so those that the fix
 * changed come first, then those that @message names, then the nearest in the tree of folders.
 */
GPtrArray *assist_list_files(Repo *repo, const Commit *fix, const char *message, Job *job,
                             GError **error);
