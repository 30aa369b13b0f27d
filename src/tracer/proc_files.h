/* What /proc tells of a process or a thread. Each gives a new string, or NULL. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

char *proc_path(pid_t id, const char *name);

/* @size may be NULL. */
char *proc_read_file(pid_t id, const char *name, size_t *size);
char *proc_read_link(pid_t id, const char *name);
