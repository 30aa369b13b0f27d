/* Guesses which old line each changed line stands for, as git blame does at an ignored commit. */
#pragma once

#include "git/repo.h"

/*
 * For each line of the blob @new, by its number, a line of @old; 0 if it is like none, or was not
 * changed. The caller frees the array. Safe from any thread.
 */
uint32_t *line_guess_all(Repo *repo, const Oid *old, const Oid *new, Job *job, GError **error);
