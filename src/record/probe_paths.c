#include "record/probe_paths.h"

#include "base/folder.h"

#include <string.h>
#include <unistd.h>

GStrv probe_paths_add(GStrv environment, const char *variable, const char *value,
                      const char *separator, bool goes_first)
{
    const char *old = g_environ_getenv(environment, variable);
    if (!old || !*old)
        return g_environ_setenv(environment, variable, value, true);
    if (strstr(old, value))
        return environment; /* culprit runs under culprit */

    g_autofree char *both =
        g_strconcat(goes_first ? value : old, separator, goes_first ? old : value, NULL);
    return g_environ_setenv(environment, variable, both, true);
}

char *probe_paths_plain(const char *target, const char *folder)
{
    char *link = g_build_filename(folder, "probes", NULL);
    if (strpbrk(target, AWKWARD_IN_PATH) && symlink(target, link) == 0)
        return link;
    g_free(link);
    return g_strdup(target);
}

TempFolder *probe_paths_folder(const char *purpose, GError **error)
{
    g_autofree char *usual = real_path(g_get_tmp_dir());
    const char *parent = strpbrk(usual, AWKWARD_IN_PATH) ? "/tmp" : NULL;
    return temp_folder_new(parent, purpose, error);
}
