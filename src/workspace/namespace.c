/*
 * A process with threads cannot enter a user namespace. So a child, the keeper, makes it and waits
 * on a socket that closes however we end, and each mount is made by a child that enters it.
 */
#include "workspace/namespace.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

struct Namespace {
    pid_t keeper;
    int line;   /* to the keeper */
    int users;  /* the user namespace, or -1 if none was needed */
    int mounts; /* the mount namespace */
    ino_t identity;
};

/* What a child tells of its work. */
typedef struct {
    int cause; /* an errno, or 0 */
    bool has_own_users;
} Reply;

typedef struct {
    const char *from, *over;
    const char *upper, *work; /* for an overlay; else NULL */
    bool is_read_only;
} Mount;

static bool write_text(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, text, strlen(text)) > 0 && close(fd) == 0;
}

static _Noreturn void keep(int line, const char *user_map, const char *group_map)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    dup2(line, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);

    Reply reply = { .has_own_users = unshare(CLONE_NEWNS) != 0 };
    if ((reply.has_own_users && (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 ||
                                 !write_text("/proc/self/setgroups", "deny") ||
                                 !write_text("/proc/self/uid_map", user_map) ||
                                 !write_text("/proc/self/gid_map", group_map))) ||
        mount("none", "/", NULL, MS_REC | MS_SLAVE, NULL) != 0 || chdir("/") != 0)
        reply.cause = errno;

    char end;
    _exit(write(STDIN_FILENO, &reply, sizeof reply) < 0 || read(STDIN_FILENO, &end, 1) < 0);
}

/* Not by the child's status, which is lost where SIGCHLD is ignored. */
static Reply await_reply(int line)
{
    Reply reply;
    if (TEMP_FAILURE_RETRY(read(line, &reply, sizeof reply)) != sizeof reply)
        return (Reply){ .cause = ECHILD };
    return reply;
}

static int open_kind(pid_t keeper, const char *kind)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/ns/%s", keeper, kind);
    return open(path, O_RDONLY | O_CLOEXEC);
}

Namespace *namespace_new(void)
{
    g_autofree char *user_map = g_strdup_printf("%u %u 1", geteuid(), geteuid());
    g_autofree char *group_map = g_strdup_printf("%u %u 1", getegid(), getegid());
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    pid_t keeper = fork();
    if (keeper == 0)
        keep(ends[1], user_map, group_map);
    close(ends[1]);

    Namespace *space = g_new(Namespace, 1);
    *space = (Namespace){ keeper, ends[0], -1, -1 };
    Reply reply = await_reply(space->line);
    struct stat status;
    if (reply.cause || (reply.has_own_users && (space->users = open_kind(keeper, "user")) < 0) ||
        (space->mounts = open_kind(keeper, "mnt")) < 0 || fstat(space->mounts, &status) != 0) {
        int cause = reply.cause ? reply.cause : errno;
        namespace_free(space);
        errno = cause;
        return NULL;
    }
    space->identity = status.st_ino;
    return space;
}

void namespace_free(Namespace *space)
{
    if (space->users >= 0)
        close(space->users);
    if (space->mounts >= 0)
        close(space->mounts);
    shutdown(space->line, SHUT_RDWR);
    close(space->line);
    if (space->keeper > 0)
        TEMP_FAILURE_RETRY(waitpid(space->keeper, NULL, 0));
    g_free(space);
}

bool namespace_maps_everyone(const Namespace *space)
{
    return space->users < 0;
}

char *namespace_reach(const Namespace *space, const char *path)
{
    return g_strdup_printf("/proc/%d/root%s", space->keeper, path);
}

bool namespace_enter(const Namespace *space)
{
    return (space->users < 0 || setns(space->users, CLONE_NEWUSER) == 0) &&
           setns(space->mounts, CLONE_NEWNS) == 0;
}

bool namespace_holds(const Namespace *space, int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/ns/mnt", pid);
    struct stat status;
    return pid != space->keeper && stat(path, &status) == 0 && status.st_ino == space->identity;
}

static bool open_as(const char *path, int number)
{
    int fd = open(path, O_PATH | O_DIRECTORY);
    return fd >= 0 && dup2(fd, number) == number;
}

/*
 * The folders are named by descriptors, since a comma or colon in a path would end it. Unless it is
 * volatile, an overlay's end waits for the whole file system to be written to disk.
 */
static bool mount_overlay(const Mount *wanted)
{
    return open_as(wanted->from, 100) && open_as(wanted->upper, 101) &&
           open_as(wanted->work, 102) &&
           mount("overlay", wanted->over, "overlay", 0,
                 "lowerdir=/proc/self/fd/100,upperdir=/proc/self/fd/101,"
                 "workdir=/proc/self/fd/102,userxattr,volatile") == 0;
}

/* Without privilege, the limits that the mount already has must be repeated. */
static bool make_read_only(const char *path)
{
    G_STATIC_ASSERT((int)ST_NOSUID == MS_NOSUID && (int)ST_NODEV == MS_NODEV &&
                    (int)ST_NOEXEC == MS_NOEXEC);
    struct statvfs status;
    return statvfs(path, &status) == 0 &&
           mount("none", path, NULL,
                 MS_REMOUNT | MS_BIND | MS_RDONLY |
                     (status.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC)),
                 NULL) == 0;
}

static bool mount_here(const Mount *wanted)
{
    if (wanted->upper)
        return mount_overlay(wanted);
    return mount(wanted->from, wanted->over, NULL, MS_BIND | MS_REC, NULL) == 0 &&
           (!wanted->is_read_only || make_read_only(wanted->over));
}

static bool mount_inside(const Namespace *space, const Mount *wanted)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        Reply reply = { 0 };
        bool has_entered = dup2(ends[1], STDIN_FILENO) == STDIN_FILENO && namespace_enter(space);
        if (!has_entered || !mount_here(wanted))
            reply.cause = errno;
        _exit(write(STDIN_FILENO, &reply, sizeof reply) < 0);
    }
    close(ends[1]);
    Reply reply = await_reply(ends[0]);
    close(ends[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    errno = reply.cause;
    return !reply.cause;
}

bool namespace_bind(Namespace *space, const char *from, const char *over)
{
    return mount_inside(space, &(Mount){ from, over });
}

bool namespace_bind_read_only(Namespace *space, const char *from, const char *over)
{
    return mount_inside(space, &(Mount){ from, over, .is_read_only = true });
}

bool namespace_overlay(Namespace *space, const char *folder, const char *upper, const char *work)
{
    return mount_inside(space, &(Mount){ folder, folder, upper, work });
}
