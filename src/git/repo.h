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
 * Takes the environment that says where git's settings are, for every Repo. Call it once, before
 * any thread starts. Without it, the user's settings are not found.
 */
void repo_use_environment(char **environment);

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
bool repo_is_shallow(const Repo *repo);

/* The commit that @revision names. An unknown one is ERROR_NOT_FOUND. */
bool repo_resolve(Repo *repo, const char *revision, Oid *commit, GError **error);

/* The name of the main branch, or NULL if the repository has none of the usual ones. */
const char *repo_trunk(Repo *repo);

/* Adds a notice if git shows another history than the objects do, through grafts or replace refs.
 */
void repo_notice_rewrites(Repo *repo, Job *job);

/* The short names of the branches, tags and remote branches. */
GPtrArray *refs_list(Repo *repo);

/* What the cache remembers. Each is fixed by the objects that are its key. */
typedef enum {
    MEMO_HUNKS = 'h', /* two blobs: their Hunks */
    MEMO_HUNKS_SANS_SPACE = 'w',
    MEMO_LAST_CHANGE = 'l', /* a commit and a path: the Oid that index_last_change() would give */
    MEMO_RENAME = 'r',      /* a commit, its parent and a path: the old blob, then its path */
    MEMO_DIGEST = 'n',      /* two blobs: the ranker's Digest */
    MEMO_GIST = 'i',        /* a commit: its Gist */
    MEMO_FILES = 'f',       /* a commit: the files that it changed */
} MemoKind;

/* These lend what is kept for the life of @repo; see cache.h. @second may be NULL. */
const void *memo_recall(Repo *repo, MemoKind kind, const Oid *first, const Oid *second);
const void *memo_remember(Repo *repo, MemoKind kind, const Oid *first, const Oid *second,
                          Slice value);
