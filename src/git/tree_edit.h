/* Makes a tree, in memory, that differs from another in some files. */
#pragma once

#include "git/repo.h"

typedef struct {
    uint32_t mode;
    Oid oid; /* not set for a file that is to go */
} TreeEntry;

/* An empty GTree from paths to TreeEntry, which owns both. */
GTree *tree_edits_new(void);
void tree_edits_set(GTree *edits, const char *path, TreeEntry entry);

/* Changes *@tree to the name of a tree that has @edits. */
bool tree_edit(Repo *repo, Oid *tree, GTree *edits, GError **error);
