/*
 * The .git of a project or a submodule in a copy of the work tree. It borrows the original's
 * objects, and has its refs and a few of its settings. It belongs to one thread, and a failure to
 * write leaves its cause in errno.
 */
#pragma once

#include "base/beneath.h"
#include "git/scratch.h"

#include <git2.h>

typedef struct DotGit DotGit;

/* Reads the refs and settings through @handle. It borrows the rest; @prefix is a Module's. */
DotGit *dot_git_new(Repo *repo, git_repository *handle, const char *prefix,
                    const ScratchPlace *place, GError **error);
void dot_git_free(DotGit *dot_git);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DotGit, dot_git_free)

/* Writes all but the index, with the original's HEAD, which last moved at @moved. */
bool dot_git_adopt(DotGit *dot_git, Beneath *copy, struct timespec moved);

/* Likewise with @head. @moved is NULL if it is at that commit already. */
bool dot_git_show(DotGit *dot_git, Beneath *copy, const Oid *head, const struct timespec *moved);
bool dot_git_is_at(const DotGit *dot_git, const Oid *head);

/* Removes it from the copy, if it is shown there. */
bool dot_git_hide(DotGit *dot_git, Beneath *copy);
bool dot_git_is_shown(const DotGit *dot_git);

/* An empty one if the copy has none; NULL if it cannot be read. */
git_index *dot_git_open_index(const DotGit *dot_git);
