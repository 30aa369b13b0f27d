/*
 * How git stores a file that it passes through a filter program, such as Git LFS, or re-encodes.
 * libgit2 does neither, and no program is run here either, since the repository may be a
 * stranger's. Only src/git/ uses this; a caller that shares its handle among threads holds its
 * lock.
 */
#pragma once

#include "git/repo.h"

#include <git2.h>

bool filter_applies(git_repository *handle, const char *path);

/*
 * The blob that stands for the file at @path: the one in @index if the file has not been written
 * since, or else one that is made in memory. False if the file cannot be read.
 */
bool filter_blob(Repo *repo, git_repository *handle, git_index *index, const char *path, Oid *blob);
