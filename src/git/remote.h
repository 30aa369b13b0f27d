/*
 * What the remote "origin" tells: the repository's name, and where it is shown on the web. Safe
 * from any thread.
 */
#pragma once

#include "git/repo.h"

/*
 * "owner/name" from the URL of the remote "origin", and never its credentials. If there is none,
 * or it is a local path, the name of the repository's folder. Free it with g_free().
 */
char *repo_name(Repo *repo);

typedef struct {
    char *project;    /* "owner/name", with any GitLab subgroups */
    char *commit_url; /* a commit's page is this and its hash; it never holds credentials */
    char *file_url;   /* a file's is this, a commit's hash, a slash and its path */
} Forge;

/* NULL unless the remote "origin" is on a host that is named after GitHub or GitLab. */
Forge *forge_of_repo(Repo *repo);
void forge_free(Forge *forge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forge, forge_free)

/* Who else has a commit, as far as this repository knew when it last fetched or pushed. */
typedef enum {
    SPREAD_LOCAL,
    SPREAD_REMOTE, /* a remote has it, as for a pull request, but on no branch of origin */
    SPREAD_CLONES, /* it is on a branch of origin or, with no remote branches, on one of ours */
} Spread;

Spread commit_spread(Repo *repo, const Oid *commit, Job *job);
