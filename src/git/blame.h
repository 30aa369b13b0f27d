/* The line tracer: finds the commit that wrote a line, as git blame does. */
#pragma once

#include "git/commit.h"
#include "git/repo.h"

/*
 * Replaces each of @lines, which may be of any files and commits, with the same line in the
 * commit that wrote it. After a failure some are replaced and some are not.
 */
bool blame_lines(Repo *repo, SourceLine *lines, size_t count, Job *job, GError **error);

/* The same, but a commit of blame.ignoreRevsFile keeps only the lines that are like no older one.
 */
bool blame_lines_past_ignored(Repo *repo, SourceLine *lines, size_t count, Job *job,
                              GError **error);

/*
 * Sets @old to @file as commit @parent has it, under an earlier name if need be. Its blob is
 * left unset if the file is new.
 */
bool blame_parent_version(Repo *repo, const FileVersion *file, const Oid *parent, FileVersion *old,
                          Job *job, GError **error);

/* A file before and after a commit. The old one has no path if the commit made the file. */
typedef struct {
    FileVersion old, new;
} FileChange;

/* A GArray of FileChange, in no particular order, from @file back. Merges are not listed. */
GArray *file_history(Repo *repo, const FileVersion *file, Job *job, GError **error);
