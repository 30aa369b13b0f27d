#include "app/data_files.h"

typedef struct {
    const char
        *nearby[2]; /* beside the program: in a build tree, then in a prefix that was moved */
    const char *installed;
} Home;

static const Home data_home = { { "culprit-data", "../share/culprit" }, PKGDATADIR };
static const Home probe_home = { { "probes", "../lib/culprit" }, PKGLIBDIR };

static char *find_in(const Home *home, const char *relative, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;

    size_t count = G_N_ELEMENTS(home->nearby);
    for (size_t i = folder ? 0 : count; i <= count; i++) {
        g_autofree char *path = i < count
                                    ? g_build_filename(folder, home->nearby[i], relative, NULL)
                                    : g_build_filename(home->installed, relative, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    error_set(error, ERROR_NOT_FOUND, "%s is missing from %s; install culprit again", relative,
              home->installed);
    return NULL;
}

char *data_file_find(const char *relative, GError **error)
{
    return find_in(&data_home, relative, error);
}

char *data_probes_find(GError **error)
{
    g_autofree char *library = find_in(&probe_home, "libculprit-probe.so", error);
    g_autofree char *folder = library ? g_path_get_dirname(library) : NULL;
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}
