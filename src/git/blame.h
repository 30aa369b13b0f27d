/* The line tracer: finds the commit that wrote a line, as git blame does. */
#pragma once

#include "git/commit.h"

/*
 * Replaces each of @lines, which may be of any files and commits, with the same line in the
 * commit that wrote it. After a failure some are replaced and some are not.
 */
bool blame_lines(Repo *repo, SourceLine *lines, size_t count, Job *job, GError **error);

/*
 * Sets @old to @file as commit @parent has it, under an earlier name if need be. Its blob is
 * left unset if the file is new.
 */
bool blame_parent_version(Repo *repo, const FileVersion *file, const Oid *parent, FileVersion *old,
                          Job *job, GError **error);
