#include "base/beneath.h"

#include "base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct Beneath {
    char *folder;
    int fd;
    GString *checked; /* a path, with a final slash, of which every part is a real folder */
};

Beneath *beneath_open(const char *folder)
{
    struct stat status;
    if (lstat(folder, &status) != 0)
        g_mkdir_with_parents(folder, ACCESSPERMS);
    else if (S_ISDIR(status.st_mode) && (status.st_mode & S_IRWXU) != S_IRWXU)
        chmod(folder, status.st_mode | S_IRWXU);

    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    Beneath *beneath = g_new(Beneath, 1);
    *beneath = (Beneath){ g_strdup(folder), fd, g_string_new(NULL) };
    return beneath;
}

void beneath_close(Beneath *beneath)
{
    close(beneath->fd);
    g_free(beneath->folder);
    g_string_free(beneath->checked, true);
    g_free(beneath);
}

static bool check_folder(const Beneath *beneath, const char *path, bool makes)
{
    struct stat status;
    if (fstatat(beneath->fd, path, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return makes && mkdirat(beneath->fd, path, ACCESSPERMS) == 0;
    if (S_ISDIR(status.st_mode))
        return (status.st_mode & S_IRWXU) == S_IRWXU ||
               fchmodat(beneath->fd, path, status.st_mode | S_IRWXU, 0) == 0 || !makes;
    errno = ENOTDIR;
    return makes && unlinkat(beneath->fd, path, 0) == 0 &&
           mkdirat(beneath->fd, path, ACCESSPERMS) == 0;
}

/* Whether only real folders lead to @path. Paths tend to come in order, so the last is kept. */
static bool reach(Beneath *beneath, const char *path, bool makes)
{
    g_assert(*path && *path != '/');
    GString *checked = beneath->checked;
    size_t known = 0;
    for (size_t i = 0; i < checked->len && path[i] == checked->str[i]; i++)
        if (path[i] == '/')
            known = i + 1;
    g_string_truncate(checked, known);

    for (const char *slash; (slash = strchr(path + checked->len, '/'));) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        if (!check_folder(beneath, folder, makes))
            return false;
        g_string_append_c(g_string_assign(checked, folder), '/');
    }
    return true;
}

static char *full_path(const Beneath *beneath, const char *path)
{
    return g_strconcat(beneath->folder, "/", path, NULL);
}

bool beneath_stat(Beneath *beneath, const char *path, struct stat *status)
{
    return reach(beneath, path, false) &&
           fstatat(beneath->fd, path, status, AT_SYMLINK_NOFOLLOW) == 0;
}

GBytes *beneath_read(Beneath *beneath, const char *path)
{
    struct stat status;
    if (!beneath_stat(beneath, path, &status))
        return NULL;

    g_autofree char *full = full_path(beneath, path);
    char *data = S_ISLNK(status.st_mode) ? g_file_read_link(full, NULL) : NULL;
    size_t size = data ? strlen(data) : 0;
    if (S_ISREG(status.st_mode))
        g_file_get_contents(full, &data, &size, NULL);
    return data ? g_bytes_new_take(data, size) : NULL;
}

GPtrArray *beneath_list(Beneath *beneath, const char *path)
{
    g_autofree char *inside = g_strconcat(path, "/", NULL);
    g_autofree char *full = full_path(beneath, path);
    g_autoptr(GDir) listing =
        !*path || reach(beneath, inside, false) ? g_dir_open(full, 0, NULL) : NULL;
    if (!listing)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, g_strdup(name));
    return names;
}

bool beneath_remove(Beneath *beneath, const char *path)
{
    if (!reach(beneath, path, false) || unlinkat(beneath->fd, path, 0) == 0 || errno == ENOENT)
        return true;
    g_autofree char *full = full_path(beneath, path);
    return folder_remove(full);
}

void beneath_prune(Beneath *beneath, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (reach(beneath, folder, false) && unlinkat(beneath->fd, folder, AT_REMOVEDIR) != 0 &&
            errno != ENOENT)
            return;
    }
}

bool beneath_make_folder(Beneath *beneath, const char *path)
{
    g_autofree char *inside = g_strconcat(path, "/", NULL);
    return reach(beneath, inside, true);
}

bool beneath_set_time(Beneath *beneath, const char *path, const struct timespec *time)
{
    struct timespec times[] = { *time, *time };
    return reach(beneath, path, false) &&
           utimensat(beneath->fd, path, times, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool write_regular(const Beneath *beneath, const char *path, Slice content, mode_t mode)
{
    int fd = openat(beneath->fd, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & ACCESSPERMS);
    if (fd < 0)
        return false;
    for (ssize_t written; content.len && (written = write(fd, content.data, content.len)) > 0;)
        content = slice_skip(content, (size_t)written);
    return close(fd) == 0 && !content.len;
}

bool beneath_write(Beneath *beneath, const char *path, Slice content, mode_t mode,
                   const struct timespec *time)
{
    if (!reach(beneath, path, true) || !beneath_remove(beneath, path))
        return false;
    g_autofree char *target = S_ISLNK(mode) ? slice_dup(content) : NULL;
    bool is_written = target ? symlinkat(target, beneath->fd, path) == 0
                             : write_regular(beneath, path, content, mode);
    return is_written && (!time || beneath_set_time(beneath, path, time));
}

static int64_t milliseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/*
 * The file system's own clock is asked, because it lags behind the system's and may count in whole
 * seconds. Java compares milliseconds.
 */
struct timespec beneath_next_time(Beneath *beneath)
{
    struct stat first, now;
    if (futimens(beneath->fd, NULL) != 0 || fstat(beneath->fd, &first) != 0)
        return (struct timespec){ .tv_nsec = UTIME_NOW };
    do {
        g_usleep(G_TIME_SPAN_MILLISECOND);
        if (futimens(beneath->fd, NULL) != 0 || fstat(beneath->fd, &now) != 0)
            return (struct timespec){ .tv_nsec = UTIME_NOW };
    } while (milliseconds(now.st_mtim) == milliseconds(first.st_mtim));
    return now.st_mtim;
}
