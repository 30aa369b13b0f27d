/*
 * Reads a setting from every place that git does, in git's order. libgit2 overlooks the variables
 * that choose files or carry settings, and config.worktree. Only src/git/ uses this; a caller that
 * shares its handle among threads holds its lock.
 */
#pragma once

#include <git2.h>
#include <glib.h>

/*
 * The values of @key since the last empty one, as strings that the caller owns. @key is in lower
 * case but for a subsection. With no @handle, only the places that a repository cannot write count.
 */
GPtrArray *config_list(git_repository *handle, const char *key);

/* A variable of the environment that repo_use_environment() was given, or NULL. */
const char *config_variable(const char *name);

/* The last of them, or NULL. */
char *config_last(git_repository *handle, const char *key);

/* @value with a leading "~/", "~user/" or "%(prefix)/" expanded; NULL if that is unknown. */
char *config_expand_path(const char *value);
