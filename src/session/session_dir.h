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
} SessionDir;

/* The path of the current session, which need not exist; NULL with no directory. */
char *session_dir_current(const SessionDir *dir);

/* Makes an empty file for another session of this folder, and returns its path. */
char *session_dir_reserve(const SessionDir *dir, GError **error);

/* The path of the session called @name; ERROR_NOT_FOUND if there is none. */
char *session_dir_find(const SessionDir *dir, const char *name, GError **error);

/* The paths of all sessions, in order. */
GPtrArray *session_dir_list(const SessionDir *dir);

/* What the user calls the session at @path. */
char *session_dir_name(const char *path);

bool session_dir_make(const SessionDir *dir, GError **error);
bool session_dir_choose(const SessionDir *dir, const char *path, GError **error);
