/*
 * A folder's maker holds a lock on a marker in it, and the kernel lets go of that however the
 * process ends. The marker is named after the folder, so neither a folder of the user's with a
 * similar name nor a copy that they made of ours is taken for a temporary one.
 */
#include "base/temp_folder.h"

#include "base/folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "culprit-"

struct TempFolder {
    char *path;
    int lock;
};

static char *marker_of(const char *path)
{
    return g_strdup_printf("%s/.%s", path, strrchr(path, '/') + 1);
}

/* The marker goes last, so that a removal which is cut off is taken up again. */
static void remove_marked(const char *path)
{
    g_autofree char *marker = marker_of(path);
    g_autoptr(GPtrArray) entries = folder_list(path, "", NULL);
    bool is_empty = true;
    for (unsigned i = 0; entries && i < entries->len; i++)
        if (!g_str_equal(entries->pdata[i], marker) && !folder_remove(entries->pdata[i]))
            is_empty = false;
    if (is_empty)
        folder_remove(path);
}

/* In a mount namespace, a process sees the folder at another path. */
static bool has_mounted(const char *process, const char *path)
{
    g_autofree char *list = g_build_filename(process, "mountinfo", NULL);
    g_autofree char *name = g_strconcat(strrchr(path, '/'), "/", NULL);
    g_autofree char *mounts = NULL;
    return g_file_get_contents(list, &mounts, NULL, NULL) && strstr(mounts, name);
}

/* The command that a killed culprit started may still be at work. */
static bool has_process_inside(const char *path)
{
    g_autofree char *inside = g_strconcat(path, "/", NULL);
    g_autoptr(GPtrArray) processes = folder_list("/proc", "", NULL);
    for (unsigned i = 0; processes && i < processes->len; i++) {
        g_autofree char *link = g_build_filename(processes->pdata[i], "cwd", NULL);
        g_autofree char *folder = g_file_read_link(link, NULL);
        if (folder && (g_str_equal(folder, path) || g_str_has_prefix(folder, inside) ||
                       has_mounted(processes->pdata[i], path)))
            return true;
    }
    return false;
}

static bool is_own_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static void remove_if_abandoned(const char *path)
{
    if (!is_own_folder(path))
        return;
    g_autofree char *marker = marker_of(path);
    int lock = open(marker, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (lock < 0)
        return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 && !has_process_inside(path))
        remove_marked(path);
    close(lock);
}

void temp_folder_sweep(const char *parent)
{
    g_autofree char *real = real_path(parent ? parent : g_get_tmp_dir());
    g_autoptr(GDir) listing = g_dir_open(real, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, PREFIX))
            continue;
        g_autofree char *path = g_build_filename(real, name, NULL);
        remove_if_abandoned(path);
    }
}

/* The marker gets its name once it is locked. Where nothing can be locked, nothing is swept. */
static bool mark(TempFolder *folder)
{
    g_autofree char *marker = marker_of(folder->path);
    g_autofree char *draft = g_strconcat(marker, ".new", NULL);
    folder->lock = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return folder->lock >= 0 && (flock(folder->lock, LOCK_EX) < 0 || rename(draft, marker) == 0);
}

TempFolder *temp_folder_new(const char *parent, const char *purpose, GError **error)
{
    g_assert(!strchr(purpose, '/'));
    temp_folder_sweep(parent);

    const char *base = parent ? parent : g_get_tmp_dir();
    const char *hint = parent ? "" : " (set TMPDIR to use another folder)";
    g_autofree char *pattern = g_strdup_printf("%s/" PREFIX "%s-XXXXXX", base, purpose);
    if (!g_mkdtemp(pattern)) {
        error_from_errno(error, "cannot make a folder in %s%s", base, hint);
        return NULL;
    }

    g_autoptr(TempFolder) folder = g_new(TempFolder, 1);
    *folder = (TempFolder){ real_path(pattern), -1 };
    if (!mark(folder)) {
        error_from_errno(error, "cannot write in %s%s", base, hint);
        return NULL;
    }
    return g_steal_pointer(&folder);
}

const char *temp_folder_path(const TempFolder *folder)
{
    return folder->path;
}

void temp_folder_free(TempFolder *folder)
{
    /* The user's command may have put a link in its place. */
    if (is_own_folder(folder->path))
        remove_marked(folder->path);
    else
        unlink(folder->path);
    if (folder->lock >= 0)
        close(folder->lock);
    g_free(folder->path);
    g_free(folder);
}
