/* Pulls a repository's closed issues and pull requests from GitHub into a corpus. */
#pragma once

#include "github/address.h"
#include "github/api.h"
#include "similar/corpus.h"

#define GITHUB_SOURCE_KIND "github-api"

typedef struct {
    const GithubPlace *repository;
    const char *source; /* its name in the corpus */
    Corpus *corpus;

    /* These are added to, even if the import then fails. */
    ImportCounts counts;
    size_t skipped;
} GithubImport;

/*
 * Each page is a transaction of its own, so what came before a failure stays. The next call reads
 * only what was updated since.
 */
bool github_import(Github *github, GithubImport *import, Job *job, GError **error);
