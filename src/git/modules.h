/*
 * The repositories that make up a work tree: the project and those of its submodules that have been
 * met. Each is opened once, and only read. They belong to one thread.
 */
#pragma once

#include "git/dot_git.h"

typedef struct {
    Repo *repo;
    char *prefix;              /* of its paths: "" for the project, or with a final slash */
    git_repository *handle;    /* our own, and bare, so that attributes come from a commit alone */
    git_repository *work_tree; /* it has the index, in whatever format; NULL if it is bare */
    git_index *index;          /* the user's; NULL without a work tree */
    DotGit *dot_git;           /* the copy's */
} Module;

typedef struct Modules Modules;

/* Borrows @project and @place. */
Modules *modules_new(Repo *project, const ScratchPlace *place, GError **error);
void modules_free(Modules *modules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Modules, modules_free)

/* The project comes first. NULL past the last. */
Module *modules_at(const Modules *modules, unsigned index);

/*
 * Sets *@found to the submodule of @outer at @path or, with a notice, to NULL if it is not
 * initialised. @gitmodules is that file's blob in @outer, by which one that has since been moved or
 * removed is found; it may be NULL.
 */
bool modules_open(Modules *modules, const Module *outer, const char *path, const Oid *gitmodules,
                  Module **found, Job *job, GError **error);

/* The commit itself or, for a snapshot, the one that git knows and that it was made on. */
Oid module_known_commit(const Module *module, const Oid *commit);
