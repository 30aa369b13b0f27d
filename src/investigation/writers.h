/* The commits that wrote a function, past those that only moved or reformatted its lines. */
#pragma once

#include "git/blob.h"
#include "investigation/commits.h"

/*
 * For the function of @file that is called @name or, if none is, that holds @line. The newest
 * commit comes first, and a score is its share of the lines of code.
 */
SuspectCommits *writers_of_function(Repo *repo, const FileVersion *file, const char *name,
                                    uint32_t line, Job *job, GError **error);
