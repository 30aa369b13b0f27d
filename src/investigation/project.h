/* The project under study, and how its source files and bugs are opened. Any thread may use one. */
#pragma once

#include "git/blob.h"
#include "similar/bug_search.h"

/* It borrows all that it points to. */
typedef struct {
    Repo *repo;               /* NULL outside a repository */
    const char *root;         /* the work tree or, outside a repository, the current folder */
    const char *cache_folder; /* may be NULL */
    const char *corpus;       /* the path of the user's corpus, which need not exist; may be NULL */
} Project;

/* Fails, with the cause, if the project is in a repository that cannot be read. */
bool project_check_repo(const Project *project, GError **error);

/*
 * Opens its history and a corpus for searching: the one at @corpus, which must exist, or with NULL
 * the user's if there is one. @ranking is NULL for the default.
 */
BugSearch *project_open_bugs(const Project *project, const char *corpus, const char *ranking,
                             GError **error);

/* Any thread may read it, and it must not outlive its Project. */
typedef struct {
    FileVersion file; /* its commit is not set if no commit has this text, so there is no blame */
    Blob *blob;
} SourceFile;

/*
 * Opens @path as @commit has it or, if that is not set or lacks it, as the work tree has it. A path
 * from another workspace, or just a file's name, finds the file whose path ends most like it. None
 * outside the work tree is read.
 */
SourceFile *source_file_open(const Project *project, const Oid *commit, const char *path,
                             GError **error);
void source_file_free(SourceFile *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFile, source_file_free)
