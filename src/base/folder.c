#include "base/folder.h"

#include "base/sort.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

GPtrArray *folder_list(const char *folder, const char *suffix, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) {
        error_from_errno(error, "cannot list %s", folder);
        return NULL;
    }

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    sort_strings(paths);
    return paths;
}

/* Names are relative to an open folder, so a link put in a folder's place leads nowhere. */
static bool remove_at(int parent, const char *name)
{
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return unlinkat(parent, name, 0) == 0;

    if ((status.st_mode & S_IRWXU) != S_IRWXU && fchmodat(parent, name, S_IRWXU, 0) < 0 &&
        unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return true; /* it is someone else's, but was empty */
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            remove_at(fd, entry->d_name);
    if (listing)
        closedir(listing);
    else if (fd >= 0)
        close(fd);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool folder_remove(const char *path)
{
    return remove_at(AT_FDCWD, path);
}

char *real_path(const char *path)
{
    char *real = realpath(path, NULL), *copy = g_strdup(real ? real : path);
    free(real);
    return copy;
}

const char *path_below(const char *path, const char *folder)
{
    if (!g_str_has_prefix(path, folder))
        return NULL;
    const char *rest = g_str_equal(folder, "/") ? path : path + strlen(folder);
    return !*rest || *rest == '/' ? rest : NULL;
}

char *path_move(const char *path, const char *from, const char *to)
{
    const char *rest = path_below(path, from);
    return rest ? g_strconcat(to, rest, NULL) : g_strdup(path);
}
