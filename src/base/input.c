#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_BLOCK 65536
#define CANCEL_CHECK_MS 100

static Input *input_new(const char *name, int fd)
{
    Input *input = g_atomic_rc_box_new0(Input);
    input->name = g_strdup(name);
    input->fd = fd;
    return input;
}

static void input_clear(void *data)
{
    Input *input = data;
    close(input->fd);
    g_free(input->name);
    g_free(input->path);
}

Input *input_ref(Input *input)
{
    return g_atomic_rc_box_acquire(input);
}

void input_unref(Input *input)
{
    g_atomic_rc_box_release_full(input, input_clear);
}

Input *input_new_scratch(const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "culprit-XXXXXX", NULL);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0) {
        error_from_errno(error,
                         "cannot make a scratch file in %s (set TMPDIR to use another folder)",
                         g_get_tmp_dir());
        return NULL;
    }
    unlink(path);
    return input_new(name, fd);
}

bool input_append(Input *input, Slice bytes, GError **error)
{
    while (bytes.len) {
        ssize_t written = write(input->fd, bytes.data, bytes.len);
        if (written < 0 && errno != EINTR)
            return error_from_errno(error,
                                    "cannot copy %s to %s (set TMPDIR to use another folder)",
                                    input->name, g_get_tmp_dir());
        bytes = slice_skip(bytes, (size_t)MAX(written, 0));
    }
    return true;
}

/* Copies @from to the end of @input until its writer closes it. */
static bool drain_pipe(const Input *from, Input *input, Job *job, GError **error)
{
    g_autofree char *block = g_malloc(PIPE_BLOCK);
    while (job_step(job, "Waiting for input", 0, 0, error)) {
        struct pollfd watch = { .fd = from->fd, .events = POLLIN };
        if (poll(&watch, 1, CANCEL_CHECK_MS) <= 0)
            continue;

        ssize_t got = read(from->fd, block, PIPE_BLOCK);
        if (got == 0)
            return job_check(job, error);
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            return error_from_errno(error, "cannot read %s", input->name);
        if (got > 0 && !input_append(input, (Slice){ block, (size_t)got }, error))
            return false;
    }
    return false;
}

Input *input_open(const char *path, Job *job, GError **error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;

    /* Without O_NONBLOCK, opening a named pipe would wait where no one can cancel it. */
    int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 && errno == ENOENT) {
        error_set(error, ERROR_NOT_FOUND, "cannot open %s: No such file; check its name and folder",
                  name);
        return NULL;
    }
    if (fd < 0) {
        error_from_errno(error, "cannot open %s", name);
        return NULL;
    }

    g_autoptr(Input) input = input_new(name, fd);
    struct stat status;
    if (fstat(fd, &status) < 0) {
        error_from_errno(error, "cannot read %s", name);
        return NULL;
    }
    if (S_ISDIR(status.st_mode)) {
        error_set(error, ERROR_FAILED, "%s is a folder; name a file in it", name);
        return NULL;
    }
    if (S_ISREG(status.st_mode)) {
        input->path = is_stdin ? NULL : g_canonicalize_filename(path, NULL);
        return g_steal_pointer(&input);
    }

    /* /dev/null is an empty file, but /dev/zero or a disk would fill the scratch folder. */
    char byte;
    if ((S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) && !isatty(fd) &&
        read(fd, &byte, 1) > 0) {
        error_set(error, ERROR_FAILED, "%s is a device; name a file", name);
        return NULL;
    }

    g_autoptr(Input) copy = input_new_scratch(name, error);
    if (!copy)
        return NULL;
    job_offer(job, input_ref(copy), (GDestroyNotify)input_unref);
    return drain_pipe(input, copy, job, error) ? g_steal_pointer(&copy) : NULL;
}

uint64_t input_size(const Input *input)
{
    struct stat status;
    return fstat(input->fd, &status) == 0 ? (uint64_t)status.st_size : 0;
}

gssize input_read(const Input *input, uint64_t offset, void *buffer, size_t size, GError **error)
{
    size_t filled = 0;
    while (filled < size) {
        ssize_t got =
            pread(input->fd, (char *)buffer + filled, size - filled, (off_t)(offset + filled));
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR) {
            error_from_errno(error, "cannot read %s", input->name);
            return -1;
        }
        filled += (size_t)MAX(got, 0);
    }
    return (gssize)filled;
}

bool input_is_replaced(const Input *input)
{
    /* A scratch copy has no name, and so was never the file at its path. */
    struct stat opened, named;
    return input->path && fstat(input->fd, &opened) == 0 && stat(input->path, &named) == 0 &&
           opened.st_nlink > 0 && (opened.st_dev != named.st_dev || opened.st_ino != named.st_ino);
}
