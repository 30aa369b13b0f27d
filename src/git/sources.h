/*
 * The sources in a work tree as they are on disk: what git tracks, and what it neither tracks nor
 * ignores unless a build made it. They are copied rather than checked out, so that filters, line
 * ends and sparse checkouts come out as the user has them.
 */
#pragma once

#include "git/repo.h"

#include <time.h>

typedef struct {
    GArray *files;     /* with their folders, each of which comes before what it holds */
    GPtrArray *nested; /* the paths of submodules, and of other repositories inside this one */
    time_t oldest;     /* no file was modified before this */
} Sources;

/* @repo must be the caller's own. The folder @except is passed over, should it lie inside. */
Sources *sources_list(Repo *repo, const char *except, Job *job, GError **error);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/*
 * Copies the files to @folder. Those that are as HEAD has them all get the time @committed, so that
 * make remakes none of them from another. The rest keep their times.
 */
bool sources_copy(const Sources *sources, const Repo *repo, const char *folder, time_t committed,
                  Job *job, GError **error);
