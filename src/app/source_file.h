/* Opens the source that evidence names, from a commit or from the work tree. */
#pragma once

#include "app/app.h"
#include "git/blob.h"

/* Any thread may read it, and it must not outlive its App. */
typedef struct {
    FileVersion file; /* its commit is not set if no commit has this text, so there is no blame */
    Blob *blob;
} SourceFile;

/*
 * Opens @path as @commit has it or, if that is not set or lacks it, as the work tree has it.
 * A path from another workspace, or
 * just a file's name, finds the file whose path ends most like it. None outside the work tree is
 * read.
 */
SourceFile *source_file_open(App *app, const Oid *commit, const char *path, GError **error);
void source_file_free(SourceFile *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFile, source_file_free)
