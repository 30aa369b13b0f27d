#include "record/watchdog.h"

#include "probes/native/layout.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define NANOSECONDS 1000000000

Watchdog watchdog_new(const char *folder, unsigned seconds)
{
    return (Watchdog){ folder, seconds, 0, 0,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
}

void watchdog_clear(Watchdog *watchdog)
{
    g_hash_table_unref(watchdog->ended);
}

static bool read_header(const char *folder, const char *name, TreeHeader *header)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = fd >= 0 && read(fd, header, sizeof *header) == sizeof *header && header->pid > 0;
    if (fd >= 0)
        close(fd);
    return is_read;
}

/* The number may be another process's by now, or the process another program. */
static bool still_writes(int pid, const char *tree)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    g_autofree char *maps = NULL;
    return g_file_get_contents(path, &maps, NULL, NULL) && strstr(maps, tree);
}

/*
 * A parent that waits for a hung child is overdue too,
 * by a moment more. So only the process that is least overdue is killed, and only when none is
 * about to be: reaping it restarts the parent's clock.
 */
bool watchdog_check(Watchdog *watchdog)
{
    uint64_t before = watchdog->latest;
    int64_t due = g_get_monotonic_time() * 1000 - (int64_t)watchdog->seconds * NANOSECONDS;
    TreeHeader header, victim = { .since = 0 };

    g_autoptr(GDir) folder = g_dir_open(watchdog->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, TREE_PREFIX) || g_hash_table_contains(watchdog->ended, name) ||
            !read_header(watchdog->folder, name, &header))
            continue;
        watchdog->latest = MAX(watchdog->latest, header.since);
        if ((int64_t)header.since > due + NANOSECONDS / 10)
            continue;
        if (!still_writes(header.pid, name)) {
            g_hash_table_add(watchdog->ended, g_strdup(name));
        } else if (header.since > victim.since) {
            victim.since = header.since;
            victim.pid = header.pid;
        }
    }
    if (victim.pid && (int64_t)victim.since <= due && kill(victim.pid, SIGKILL) == 0)
        watchdog->killed++;
    return watchdog->latest != before;
}
