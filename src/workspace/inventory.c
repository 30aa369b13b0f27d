#include "workspace/inventory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define BLOCK_BYTES 4096
#define CHUNK_BYTES ((size_t)64 << 20) /* between two looks at whether to stop */

typedef struct {
    Inventory *inventory;
    GString *path;
    dev_t device;
    uid_t user;
    gid_t group;
    Job *job;
} Walk;

static void note(Walk *walk, const struct stat *status)
{
    Inventory *inventory = walk->inventory;
    InventoryItem item = { g_strdup(walk->path->str), status->st_mode, status->st_size,
                           status->st_mtim, status->st_ctim };
    g_array_append_val(inventory->items, item);
    inventory->bytes += ((uint64_t)status->st_size + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    inventory->has_foreign |= status->st_uid != walk->user || status->st_gid != walk->group;
    inventory->has_mount |= S_ISDIR(status->st_mode) && status->st_dev != walk->device;
}

/* Takes @fd, which is -1 for a folder that cannot be read. */
static bool walk_folder(Walk *walk, int fd, GError **error)
{
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing)
        return true;
    size_t length = walk->path->len;
    bool ok = job_step(walk->job, "Listing files:", walk->inventory->items->len, 0, error);
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        struct stat status;
        if (g_str_equal(name, ".") || g_str_equal(name, "..") ||
            (!length && g_str_equal(name, ".git")) ||
            fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode)))
            continue;
        g_string_append(g_string_truncate(walk->path, length), name);
        note(walk, &status);
        g_string_append_c(walk->path, '/');
        if (S_ISDIR(status.st_mode))
            ok = walk_folder(walk, openat(fd, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC), error);
    }
    closedir(listing);
    return ok;
}

static void item_clear(void *item)
{
    g_free(((InventoryItem *)item)->path);
}

Inventory *inventory_take(const char *folder, Job *job, GError **error)
{
    struct stat status;
    int fd = stat(folder, &status) == 0 ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0) {
        error_from_errno(error, "cannot read %s", folder);
        return NULL;
    }

    g_autoptr(Inventory) inventory = g_new(Inventory, 1);
    *inventory = (Inventory){ g_strdup(folder), g_array_new(false, false, sizeof(InventoryItem)) };
    g_array_set_clear_func(inventory->items, item_clear);
    g_autoptr(GString) path = g_string_new(NULL);
    Walk walk = { inventory, path, status.st_dev, geteuid(), getegid(), job };
    return walk_folder(&walk, fd, error) ? g_steal_pointer(&inventory) : NULL;
}

void inventory_free(Inventory *inventory)
{
    g_free(inventory->folder);
    g_array_unref(inventory->items);
    g_free(inventory);
}

static bool check_room(const Inventory *inventory, const char *to, GError **error)
{
    struct statvfs disk;
    if (statvfs(to, &disk) != 0 || !disk.f_blocks)
        return true;
    uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;
    g_autofree char *needed = g_format_size(inventory->bytes), *left = g_format_size(room);
    if (room < inventory->bytes)
        return error_set(error, ERROR_FAILED,
                         "a copy of %s needs %s, but %s has %s free; set TMPDIR to a folder with "
                         "more room",
                         inventory->folder, needed, g_get_tmp_dir(), left);
    if (disk.f_files && disk.f_favail < inventory->items->len)
        return error_set(error, ERROR_FAILED,
                         "a copy of %s needs %u files, but %s has room for %ju; set TMPDIR to a "
                         "folder with more room",
                         inventory->folder, inventory->items->len, g_get_tmp_dir(),
                         (uintmax_t)disk.f_favail);
    return true;
}

/* The first call shares the blocks where it can, but works only within one file system. */
static bool copy_bytes(int from, int to, const Job *job)
{
    ssize_t moved;
    while ((moved = copy_file_range(from, NULL, to, NULL, CHUNK_BYTES, 0)) > 0 &&
           !job_is_cancelled(job))
        continue;
    while (moved && (moved = sendfile(to, from, NULL, CHUNK_BYTES)) > 0 && !job_is_cancelled(job))
        continue;
    return moved >= 0;
}

static bool copy_regular(const char *from, const char *to, mode_t mode, Job *job)
{
    int source = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (source < 0) {
        if (errno != ENOENT)
            job_notice(job, "%s cannot be read, so the copy lacks it", from);
        return true;
    }
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool ok = copy >= 0 && copy_bytes(source, copy, job) && fchmod(copy, mode & ACCESSPERMS) == 0;
    close(source);
    return copy >= 0 && close(copy) == 0 && ok;
}

static bool copy_item(const InventoryItem *item, const char *from, const char *to, Job *job)
{
    if (S_ISDIR(item->mode))
        return mkdir(to, S_IRWXU) == 0 && chmod(to, (item->mode & ACCESSPERMS) | S_IRWXU) == 0;
    if (S_ISREG(item->mode))
        return copy_regular(from, to, item->mode, job);
    g_autofree char *target = g_file_read_link(from, NULL);
    return !target || symlink(target, to) == 0;
}

bool inventory_copy(const Inventory *inventory, const char *to, Job *job, GError **error)
{
    if (!check_room(inventory, to, error))
        return false;
    const GArray *items = inventory->items;
    for (unsigned i = 0; i < items->len; i++) {
        const InventoryItem *item = &g_array_index(items, InventoryItem, i);
        g_autofree char *from = g_build_filename(inventory->folder, item->path, NULL);
        g_autofree char *copy = g_build_filename(to, item->path, NULL);
        if (!job_step(job, "Copying files", i, items->len, error))
            return false;
        if (!copy_item(item, from, copy, job))
            return error_from_errno(
                error, "cannot copy %s to %s (set TMPDIR to use another folder)", from, to);
    }

    /* Only now, since filling a folder changes its time. */
    for (unsigned i = 0; i < items->len; i++) {
        const InventoryItem *item = &g_array_index(items, InventoryItem, i);
        g_autofree char *copy = g_build_filename(to, item->path, NULL);
        struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, item->modified };
        utimensat(AT_FDCWD, copy, times, AT_SYMLINK_NOFOLLOW);
    }
    return job_check(job, error);
}

const char *inventory_difference(const Inventory *before, const Inventory *after)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < before->items->len; i++) {
        InventoryItem *item = &g_array_index(before->items, InventoryItem, i);
        g_hash_table_insert(earlier, item->path, item);
    }
    for (unsigned i = 0; i < after->items->len; i++) {
        const InventoryItem *item = &g_array_index(after->items, InventoryItem, i);
        const InventoryItem *old = g_hash_table_lookup(earlier, item->path);
        if (!old || old->mode != item->mode)
            return item->path;
        if (!S_ISDIR(item->mode) &&
            (old->size != item->size || old->changed.tv_sec != item->changed.tv_sec ||
             old->changed.tv_nsec != item->changed.tv_nsec))
            return item->path;
        g_hash_table_remove(earlier, item->path);
    }

    GHashTableIter removed;
    void *path = NULL;
    g_hash_table_iter_init(&removed, earlier);
    g_hash_table_iter_next(&removed, &path, NULL);
    return path;
}
