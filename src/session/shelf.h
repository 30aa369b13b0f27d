/*
 * The folder in which a user's sessions live, and which of them is current for each work tree.
 *
 * A session is NAME.session there. A work tree's first is named after it; once the user chooses
 * another, a symbolic link of that first name ending in .current points to the choice.
 */
#pragma once

#include "base/error.h"

typedef struct {
    const char *directory; /* where the sessions are; NULL if the user has no home */
    const char *folder;    /* the work tree or folder in question */
} Shelf;

/* The path of the current session, which need not exist; NULL with no directory. */
char *shelf_current(const Shelf *shelf);

/* Makes an empty file for another session of this folder, and returns its path. */
char *shelf_reserve(const Shelf *shelf, GError **error);

/* The path of the session called @name; ERROR_NOT_FOUND if there is none. */
char *shelf_find(const Shelf *shelf, const char *name, GError **error);

/* The paths of all sessions, in order. */
GPtrArray *shelf_list(const Shelf *shelf);

/* What the user calls the session at @path. */
char *shelf_name(const char *path);

bool shelf_make(const Shelf *shelf, GError **error);
bool shelf_choose(const Shelf *shelf, const char *path, GError **error);
