/*
 * A mount namespace, in which folders can be covered without any other process seeing it. It needs
 * no privilege, and the user keeps their ids in it. It belongs to one thread.
 *
 * A failure leaves its cause in errno. Paths are absolute, and are as the namespace sees them.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Namespace Namespace;

/* NULL where the system denies it. */
Namespace *namespace_new(void);
void namespace_free(Namespace *space);

/* Whether files of other users and groups keep their owners in it, which takes root. */
bool namespace_maps_everyone(const Namespace *space);

/* The path by which we reach @path as the namespace has it. An absolute link leads back out. */
char *namespace_reach(const Namespace *space, const char *path);

bool namespace_bind(Namespace *space, const char *from, const char *over);
bool namespace_bind_read_only(Namespace *space, const char *from, const char *over);

/* What is then written in @folder goes to @upper. @work is an empty folder beside that. */
bool namespace_overlay(Namespace *space, const char *folder, const char *upper, const char *work);

/* For a child between fork and exec. It is left in the folder "/". */
bool namespace_enter(const Namespace *space);

/* Whether the process @pid has entered it. */
bool namespace_holds(const Namespace *space, int pid);
