/*
 * The repository under study. It is only ever read.
 *
 * Any number of threads may use one Repo at once. Paths in this module are relative to the
 * repository's root and interned, so they need no freeing and are equal only if identical.
 */
#pragma once

#include "base/job.h"
#include "git/oid.h"

typedef struct Repo Repo;

/* A file as one commit has it. */
typedef struct {
    Oid commit;
    const char *path;
    Oid blob;
} FileVersion;

typedef struct {
    FileVersion file;
    uint32_t line; /* from 1 */
} SourceLine;

typedef enum {
    REPO_AROUND, /* the one that holds the directory */
    REPO_AT,     /* only one whose top the directory is */
} RepoSearch;

/*
 * Opens a repository; there being none is ERROR_NOT_FOUND. Its history index goes in
 * @cache_folder, or with NULL it has none.
 */
Repo *repo_open(const char *directory, RepoSearch search, const char *cache_folder, GError **error);
void repo_free(Repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_free)

/* The absolute path of the work tree or, in a bare repository, of the repository itself. */
const char *repo_root(const Repo *repo);
bool repo_is_bare(const Repo *repo);

/* The commit that @revision names. An unknown one is ERROR_NOT_FOUND. */
bool repo_resolve(Repo *repo, const char *revision, Oid *commit, GError **error);

/* Adds a notice if git shows another history than the objects do, through grafts or replace refs.
 */
void repo_notice_rewrites(Repo *repo, Job *job);
