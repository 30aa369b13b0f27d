/*
 * Bugs kept for searching, in one SQLite file with a full-text index. Each belongs to the source
 * that last brought it, and the others that have it are noted. A Corpus belongs to one thread;
 * processes may share its file.
 */
#pragma once

#include "base/db.h"
#include "base/job.h"
#include "similar/bug.h"

typedef struct Corpus Corpus;

typedef enum {
    CORPUS_KEPT,  /* the user's: versioned, and refused untouched if it is damaged or newer */
    CORPUS_CACHE, /* disposable: replaced if it cannot be read */
} CorpusUse;

/* Creates the file if it is absent. */
Corpus *corpus_open(const char *path, CorpusUse use, GError **error);

/* The user's, where there being none is ERROR_NOT_FOUND. */
Corpus *corpus_open_existing(const char *path, GError **error);
void corpus_close(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_close)

/* Whether damage has been met in it. Closing a damaged cache removes its file. */
bool corpus_is_damaged(const Corpus *corpus);

typedef struct {
    size_t added, updated, unchanged;
} ImportCounts;

/*
 * An import is one transaction. @source names it, such as a dump's absolute path, and @kind says
 * what it is. Ending with @is_good false leaves the corpus as it was, and does not set @error.
 */
void corpus_begin_import(Corpus *corpus, const char *source, const char *kind);
bool corpus_end_import(Corpus *corpus, bool is_good, ImportCounts *counts, GError **error);

/*
 * A BugFunc, for an import. It adds the bug, or updates the one with its key; a fix that is known
 * stays if the new record has none.
 */
bool corpus_add(const Bug *bug, void *corpus, GError **error);

/*
 * Within an import: what the source's reader noted last time in order to resume, or NULL; and its
 * new note. With *@has_gaps, bugs from before the note may have gone with another source.
 */
char *corpus_bookmark(Corpus *corpus, bool *has_gaps);
void corpus_set_bookmark(Corpus *corpus, const char *bookmark);
void corpus_set_bookmark_with_gaps(Corpus *corpus, const char *bookmark);

/* Whether a bug has @key. */
bool corpus_has(Corpus *corpus, const char *key);

/*
 * Within an import: @commit, in the repository at @folder, says that it fixes the issue @number of
 * @project. The issue counts as fixed by it, whether it is imported before or after.
 */
void corpus_link_fix(Corpus *corpus, const char *project, const char *number, const char *commit,
                     const char *folder);

typedef struct {
    const char *name, *kind; /* interned */
    int64_t indexed, bugs, fixed;
} CorpusSource;

/* Of CorpusSource. */
GArray *corpus_list_sources(Corpus *corpus, GError **error);

/*
 * Drops a source with its links and the bugs that no other source has, and sets *@count to the
 * number of those. An unknown one is ERROR_NOT_FOUND.
 */
bool corpus_remove_source(Corpus *corpus, const char *source, size_t *count, GError **error);

/* For search.c, which only reads it, and change_index.c. */
Db *corpus_db(Corpus *corpus);
