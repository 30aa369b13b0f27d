/*
 * Objects that culprit made itself, and keeps only in memory. They are looked up like any other,
 * from any thread, for the life of their Repo.
 */
#pragma once

#include "git/oid.h"

#include <git2.h>

typedef struct MadeObjects MadeObjects;

MadeObjects *made_new(void);
void made_free(MadeObjects *made);

/* Keeps a copy of @content, and returns its name: git's own, or for a commit a made-up one. */
Oid made_add(MadeObjects *made, git_object_t type, Slice content);

/* Has @odb look in @made for what it does not find on disk. */
bool made_attach(MadeObjects *made, git_odb *odb);
