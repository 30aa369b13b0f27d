#include "record/probe_paths.h"

#include "base/folder.h"
#include "probes/native/layout.h"

#include <string.h>
#include <unistd.h>

static const Probe probes[] = {
    { "python", "PYTHONPATH", "", ":", true, "python", "/." },
    { JAVA_AGENT, "JAVA_TOOL_OPTIONS", "-javaagent:", " ", false },
    { "node_modules/culprit/preload.js", "NODE_OPTIONS", "--require=", " ", true, "node", "" },
};

const Probe *probe_at(size_t index)
{
    return index < G_N_ELEMENTS(probes) ? &probes[index] : NULL;
}

/* What stands for @probe in its variable; NULL if it was not built. */
static char *entry_of(const Probe *probe, const char *home)
{
    g_autofree char *path = g_build_filename(home, probe->file, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_strconcat(probe->prefix, path, NULL) : NULL;
}

GStrv probe_paths_add_all(GStrv environment, const char *home)
{
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        const Probe *probe = &probes[i];
        g_autofree char *entry = entry_of(probe, home);
        if (entry)
            environment = probe_paths_add(environment, probe->variable, entry, probe->separator,
                                          probe->goes_first);
    }
    return environment;
}

char *probe_lent_value(const Probe *probe, const char *home, GStrv environment)
{
    g_autofree char *entry = entry_of(probe, home);
    const char *old = g_environ_getenv(environment, probe->variable);
    if (!entry || !g_environ_getenv(environment, RECORDING_VARIABLE) ||
        (old && g_str_has_prefix(old, entry)))
        return NULL;
    return g_strconcat(entry, probe->lent_ending, old && *old ? probe->separator : NULL, old, NULL);
}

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
