#include "tracer/proc_files.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

char *proc_path(pid_t id, const char *name)
{
    return g_strdup_printf("/proc/%d/%s", id, name);
}

char *proc_read_file(pid_t id, const char *name, size_t *size)
{
    g_autofree char *path = proc_path(id, name);
    char *text = NULL;
    g_file_get_contents(path, &text, size, NULL);
    return text;
}

char *proc_read_link(pid_t id, const char *name)
{
    g_autofree char *path = proc_path(id, name);
    return g_file_read_link(path, NULL);
}

bool proc_is_forbidden(pid_t id)
{
    g_autofree char *path = proc_path(id, "exe");
    char first;
    return readlink(path, &first, sizeof first) < 0 && errno == EACCES;
}
