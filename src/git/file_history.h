/* The commits that changed a file, as git log --follow lists them. */
#pragma once

#include "git/repo.h"

/* A file before and after a commit. The old one has no path if the commit made the file. */
typedef struct {
    FileVersion old, new;
} FileChange;

/* A GArray of FileChange, in no particular order, from @file back. Merges are not listed. */
GArray *file_history(Repo *repo, const FileVersion *file, Job *job, GError **error);
