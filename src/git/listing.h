/*
 * The files that a copy of the work tree is to have: those of a commit and its submodules, with any
 * edits. It writes nothing, and belongs to one thread.
 */
#pragma once

#include "git/modules.h"

/* A file, or a submodule's folder, as it is to be. */
typedef struct {
    char *path;
    Module *module;
    Oid commit; /* the module's */
    Oid blob;
    uint32_t mode;   /* 0 if an edit removes it */
    GBytes *content; /* an edit's, lent; else NULL */
} Wanted;

typedef struct {
    GPtrArray *files;    /* of Wanted, in git's order */
    GHashTable *by_path; /* the same */
    GHashTable *commits; /* from each Module to its Oid */
} Listing;

Listing listing_new(void);
void listing_clear(Listing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

/* The project's @commit with its submodules, which are opened as they are met. */
bool listing_add_commit(Listing *listing, Modules *modules, const Oid *commit, Job *job,
                        GError **error);

/* One module's @commit alone. */
bool listing_add_module(Listing *listing, Module *module, const Oid *commit, GError **error);

/* Puts @edit, which it borrows, in place of the file that @commit has. */
bool listing_add_edit(Listing *listing, Module *project, const Oid *commit, const FileEdit *edit,
                      GError **error);

/* Git's mode for a file or a link; 0 for anything else. */
uint32_t listing_mode_of(mode_t mode);

/* That of @path in @commit, which may be a snapshot; 0 if it lacks the file. */
uint32_t listing_mode_in(Repo *repo, const Oid *commit, const char *path);
