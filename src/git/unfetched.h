/* The files that a partial clone lacks. Nothing is ever fetched. Safe from any thread. */
#pragma once

#include "git/tree.h"

/* Whether this is a partial clone that lacks a side of @change. */
bool change_is_unfetched(Repo *repo, const Change *change);

/* The same, for a reader that then does without the file: a notice says that it was not read. */
bool change_is_passed_over(Repo *repo, const Change *change, Job *job);

/* Fails, naming a file, if this is a partial clone that lacks a side of any of @changes. */
bool changes_check_fetched(Repo *repo, const GArray *changes, GError **error);

/*
 * Whether lines of @path are too likely to have come from the file of @change to do without it: it
 * has the same base name or, in a clone that lacks small files too, the same extension.
 */
bool change_is_likely_source(Repo *repo, const Change *change, const char *path);
