/*
 * Tells the journal what this process is and how it ends. An event is one write() to a file opened
 * for appending, so those of different processes never mix.
 */
#include "probe.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* musl's loader refuses a library that needs what only glibc has. Under it, we do nothing. */
#pragma weak on_exit
/* NOLINTNEXTLINE(bugprone-reserved-identifier): what glibc's pthread_atfork() calls */
extern int __register_atfork(void (*)(void), void (*)(void), void (*)(void), void *)
    __attribute__((weak));

#define FOLDER_BYTES 512
#define NAME_BYTES 64
#define ARGUMENT_BYTES 8192

/* A copy, since the process may clear its environment. */
static char folder[FOLDER_BYTES];

int journal_open_beside(const char *name, int flags)
{
    char path[FOLDER_BYTES + NAME_BYTES];
    char *end = stpcpy(path, folder);
    *end++ = '/';
    return *folder && memccpy(end, name, '\0', NAME_BYTES) ? system_open(path, flags) : -1;
}

/* Safe in a signal handler, where shells reap their children. */
void journal_add(EventKind kind, int pid, int value, const char *texts, size_t size)
{
    int saved = errno;
    Event event = { (uint32_t)(sizeof event + size), kind, pid, value, system_now() };
    struct iovec parts[] = { { &event, sizeof event }, { (char *)texts, size } };

    FileFacts facts;
    int fd = journal_open_beside(JOURNAL_NAME, O_WRONLY | O_APPEND);
    if (fd >= 0 && system_examine(fd, &facts) && system_allows_size(2 * (facts.size + event.size)))
        syscall(SYS_writev, fd, parts, COUNT_OF(parts));
    system_close(fd);
    errno = saved;
}

static void announce_exec(void)
{
    static char texts[2 * PATH_BYTES + ARGUMENT_BYTES + 1];
    system_read_link("/proc/self/cwd", texts, PATH_BYTES);
    char *end = strchr(texts, '\0') + 1;
    system_read_link("/proc/self/fd/1", end, PATH_BYTES);
    end = strchr(end, '\0') + 1;

    int fd = system_open("/proc/self/cmdline", O_RDONLY);
    long length = syscall(SYS_read, fd, end, ARGUMENT_BYTES);
    system_close(fd);
    end += length > 0 ? length : 0;
    end += end[-1] != '\0';
    journal_add(EVENT_EXEC, getpid(), getppid(), texts, (size_t)(end - texts));
}

/* Taken before the fork, since the parent may be gone by the time that the child runs. */
static pid_t forking_pid;

static void before_fork(void)
{
    forking_pid = getpid();
    tree_note_progress();
}

static void in_child(void)
{
    journal_add(EVENT_FORK, getpid(), forking_pid, NULL, 0);
    hooks_after_fork();
}

static void at_exit(int status, void *data)
{
    (void)data;
    journal_add(EVENT_EXIT, getpid(), status, NULL, 0);
}

bool journal_can_start(void)
{
    return *folder || environ;
}

/* Other libraries' constructors may run before ours, so the first hook calls this too. */
bool journal_start(void)
{
    if (*folder)
        return true;
    const char *named = getenv(RECORDING_VARIABLE);
    if (!on_exit || !named || !*named || strlen(named) >= sizeof folder)
        return false;

    memcpy(folder, named, strlen(named) + 1);
    announce_exec();
    __register_atfork(before_fork, NULL, in_child, NULL);
    on_exit(at_exit, NULL);
    return true;
}

/* glibc gives constructors the arguments of main(). */
__attribute__((constructor)) static void start(int argc, char **argv)
{
    int saved = errno;
    if (journal_start()) {
        compiler_add_hooks(argc, argv);
        installers_confine(argc, argv);
    }
    errno = saved;
}
