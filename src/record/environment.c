#include "record/environment.h"

#include "probes/native/layout.h"

#include <unistd.h>

typedef struct {
    const char *file; /* in the folder of probes; one that was not built is passed over */
    const char *variable;
    const char *prefix;
    const char *separator;
    bool goes_first;
} Probe;

static const Probe probes[] = {
    { "libculprit-probe.so", "LD_PRELOAD", "", ":", false },
    { "python", "PYTHONPATH", "", ":", true },
    { "culprit-agent.jar", "JAVA_TOOL_OPTIONS", "-javaagent:", " ", false },
};

/* A cache would hand back objects without hooks, and another machine would compile without them. */
static const char *const local_compiles[][2] = {
    { "CCACHE_DISABLE", "1" },
    { "DISTCC_HOSTS", "localhost" },
    { "ICECC", "disable" },
};

static GStrv add_to(GStrv environment, const char *variable, const char *value,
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

/* None of the variables can quote a path, so an awkward one is reached through a link. */
static char *plain_path_to(const char *target, const char *folder)
{
    char *link = g_build_filename(folder, "probes", NULL);
    if (strpbrk(target, AWKWARD_IN_PATH) && symlink(target, link) == 0)
        return link;
    g_free(link);
    return g_strdup(target);
}

static GStrv add_probes(GStrv environment, const char *installed, const char *folder)
{
    g_autofree char *home = plain_path_to(installed, folder);
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        const Probe *probe = &probes[i];
        g_autofree char *path = g_build_filename(home, probe->file, NULL);
        g_autofree char *value = g_strconcat(probe->prefix, path, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            environment =
                add_to(environment, probe->variable, value, probe->separator, probe->goes_first);
    }
    return environment;
}

GStrv environment_for(const RecordingPlan *plan, const char *folder)
{
    GStrv environment = g_strdupv(plan->environment);
    if (plan->folder)
        environment = g_environ_setenv(environment, "PWD", plan->folder, true);
    if (!plan->probes)
        return environment;

    g_autofree char *timeout = g_strdup_printf("%u", plan->timeout);
    environment = g_environ_setenv(environment, RECORDING_VARIABLE, folder, true);
    environment = g_environ_setenv(environment, "CULPRIT_ROOT", plan->root, true);
    environment = plan->timeout ? g_environ_setenv(environment, "CULPRIT_TIMEOUT", timeout, true)
                                : g_environ_unsetenv(environment, "CULPRIT_TIMEOUT");
    for (size_t i = 0; i < G_N_ELEMENTS(local_compiles); i++)
        environment =
            g_environ_setenv(environment, local_compiles[i][0], local_compiles[i][1], true);
    environment = add_to(environment, "ASAN_OPTIONS", ASAN_ALLOWANCE, ":", false);
    return add_probes(environment, plan->probes, folder);
}
