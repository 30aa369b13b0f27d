/*
 * Finds programs as a command would, and reads the small files that describe an installation. No
 * program is started. Any thread.
 */
#pragma once

#include "base/slice.h"

/* All of it is lent. */
typedef struct {
    char **words; /* the command's, with any script among them split at its spaces */
    char **environment;
    const char *folder; /* where it ran */
    const char *root;   /* of the project, as a real path */
} CommandContext;

/*
 * The absolute path by which the command would start @name, or NULL. It looks past a compiler
 * cache's links and pyenv's shims, and follows no other link.
 */
char *installed_find(const CommandContext *context, const char *name);

/* The folder above the one that holds @program: "/usr" for "/usr/bin/cc". */
char *installed_prefix(const char *program);

/* The text of @folder/@name; NULL unless that is a regular file of a few megabytes at most. */
char *installed_read(const char *folder, const char *name);

/* Group 1 of the first match of @pattern in that text, or NULL. ^ matches at each line. */
char *installed_extract(const char *folder, const char *name, const char *pattern);

bool installed_has(const char *folder, const char *name);
