#include "session/session_dir.h"

#include "base/db.h"
#include "base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define SUFFIX ".session"
#define NAME_BYTES 32

/* "<directory>/<the folder's name>-<a hash of its path>" and then @ending. */
static char *path_for(const SessionDir *dir, const char *ending)
{
    g_autofree char *name = g_path_get_basename(dir->folder);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, dir->folder, -1);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return g_strdup_printf("%s/%.*s-%.8s%s", dir->directory, NAME_BYTES, name, hash, ending);
}

char *session_dir_current(const SessionDir *dir)
{
    if (!dir->directory)
        return NULL;
    g_autofree char *link = path_for(dir, ".current");
    g_autofree char *target = g_file_read_link(link, NULL);
    return target ? g_canonicalize_filename(target, dir->directory) : path_for(dir, SUFFIX);
}

char *session_dir_reserve(const SessionDir *dir, GError **error)
{
    if (!session_dir_make(dir, error))
        return NULL;

    for (unsigned number = 1;; number++) {
        g_autofree char *ending = g_strdup_printf("-%u" SUFFIX, number);
        g_autofree char *path = path_for(dir, number > 1 ? ending : SUFFIX);
        if (!db_check_new_name(path, NULL))
            continue;
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (fd >= 0) {
            close(fd);
            return g_steal_pointer(&path);
        }
        if (errno != EEXIST) {
            error_from_errno(error, "cannot create the session %s", path);
            return NULL;
        }
    }
}

char *session_dir_find(const SessionDir *dir, const char *name, GError **error)
{
    g_autofree char *path =
        dir->directory ? g_strdup_printf("%s/%s" SUFFIX, dir->directory, name) : NULL;
    if (!path || strchr(name, '/') || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, ERROR_NOT_FOUND,
                  "no session is called '%s'; culprit session list names them", name);
        return NULL;
    }
    return g_steal_pointer(&path);
}

GPtrArray *session_dir_list(const SessionDir *dir)
{
    GPtrArray *paths = dir->directory ? folder_list(dir->directory, SUFFIX, NULL) : NULL;
    return paths ? paths : g_ptr_array_new_with_free_func(g_free);
}

char *session_dir_name(const char *path)
{
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, SUFFIX))
        name[strlen(name) - strlen(SUFFIX)] = '\0';
    return name;
}

bool session_dir_make(const SessionDir *dir, GError **error)
{
    if (!dir->directory)
        return error_set(error, ERROR_FAILED,
                         "there is no home folder for sessions; set HOME or XDG_STATE_HOME");
    return g_mkdir_with_parents(dir->directory, 0700) == 0 ||
           error_from_errno(error, "cannot make %s (set XDG_STATE_HOME to use another folder)",
                            dir->directory);
}

bool session_dir_choose(const SessionDir *dir, const char *path, GError **error)
{
    g_autofree char *link = path_for(dir, ".current");
    g_autofree char *draft = g_strdup_printf("%s.%ld", link, (long)getpid());
    g_autofree char *target = g_path_get_basename(path);
    if (symlink(target, draft) == 0 && g_rename(draft, link) == 0)
        return true;

    error_from_errno(error, "cannot write %s", link);
    g_unlink(draft);
    return false;
}
