/* What /proc tells of a process or a thread. A string is new, or NULL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

char *proc_path(pid_t id, const char *name);

/* @size may be NULL. */
char *proc_read_file(pid_t id, const char *name, size_t *size);
char *proc_read_link(pid_t id, const char *name);

/* Whether its files are closed to us, as another user's are to a root without CAP_SYS_PTRACE. */
bool proc_is_forbidden(pid_t id);
