#include "app/data_files.h"

/* Beside the program: a link to the sources in a build tree, then a prefix that was moved. */
static const char *const nearby[] = { "culprit-data", "../share/culprit" };

char *data_file_find(const char *relative, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;

    for (size_t i = folder ? 0 : G_N_ELEMENTS(nearby); i <= G_N_ELEMENTS(nearby); i++) {
        g_autofree char *path = i < G_N_ELEMENTS(nearby)
                                    ? g_build_filename(folder, nearby[i], relative, NULL)
                                    : g_build_filename(PKGDATADIR, relative, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    error_set(error, ERROR_NOT_FOUND, "%s is missing from %s; install culprit again", relative,
              PKGDATADIR);
    return NULL;
}
