/* Where a repository is shown on the web. Safe from any thread. */
#pragma once

#include "git/repo.h"

typedef struct {
    char *project;    /* "owner/name", with any GitLab subgroups */
    char *commit_url; /* a commit's page is this and its hash; it never holds credentials */
} Forge;

/* NULL unless the remote "origin" is on a host that is named after GitHub or GitLab. */
Forge *forge_of_repo(Repo *repo);
void forge_free(Forge *forge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forge, forge_free)
