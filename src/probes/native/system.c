/* System calls that no mock, sanitizer or thread cancellation can get in the way of. */
#include "probe.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

uint64_t system_now(void)
{
    struct timespec now = { 0 };
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

int system_open(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600);
}

void system_close(int fd)
{
    if (fd >= 0)
        syscall(SYS_close, fd);
}

bool system_examine(int fd, FileFacts *facts)
{
    struct statx status = { 0 };
    if (syscall(SYS_statx, fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status) != 0)
        return false;
    *facts =
        (FileFacts){ (uint64_t)status.stx_dev_major << 32 | status.stx_dev_minor, status.stx_ino,
                     status.stx_size, status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec };
    return true;
}

bool system_allows_size(uint64_t size)
{
    struct rlimit64 limit = { 0 };
    return syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit) == 0 && size <= limit.rlim_cur;
}

void system_read_link(const char *link, char *target, size_t size)
{
    long length = syscall(SYS_readlinkat, AT_FDCWD, link, target, size - 1);
    target[length > 0 ? length : 0] = '\0';
}
