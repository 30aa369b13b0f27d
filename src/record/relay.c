#include "record/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define BLOCK_BYTES 65536

/* More than pipes hold: past it, what arrives is from a process that the command left behind. */
#define MOST_LAST_BYTES ((size_t)4 << 20)

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* The real terminal turns line feeds into what it needs, so this one must not. */
static bool open_terminal(Channel *channel)
{
    struct termios modes;
    char name[64];
    if (tcgetattr(channel->to, &modes) != 0)
        return false;

    channel->from = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->from >= 0 && unlockpt(channel->from) == 0 &&
        ptsname_r(channel->from, name, sizeof name) == 0)
        channel->into = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->into < 0) {
        close_end(&channel->from);
        return false;
    }
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(channel->into, TCSANOW, &modes);
    return true;
}

static bool open_channel(Channel *channel, GError **error)
{
    int ends[2];
    if (!open_terminal(channel)) {
        if (pipe2(ends, O_CLOEXEC) != 0)
            return error_from_errno(error, "cannot make a pipe");
        *channel = (Channel){ ends[0], ends[1], channel->to };
    }
    fcntl(channel->from, F_SETFL, O_NONBLOCK);
    return true;
}

static bool is_same_place(int left, int right)
{
    struct stat a, b;
    return left == right || (fstat(left, &a) == 0 && fstat(right, &b) == 0 &&
                             a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

void relay_resize(const Relay *relay)
{
    struct winsize size;
    for (size_t i = 0; i < relay->count; i++)
        if (ioctl(relay->channels[i].to, TIOCGWINSZ, &size) == 0)
            ioctl(relay->channels[i].from, TIOCSWINSZ, &size);
}

void relay_hand_over(Relay *relay)
{
    for (size_t i = 0; i < relay->count; i++)
        close_end(&relay->channels[i].into);
}

bool relay_open(Relay *relay, int output, int errors, Input *log, GError **error)
{
    *relay = (Relay){ { { -1, -1, output }, { -1, -1, errors } },
                      is_same_place(output, errors) ? 1 : 2,
                      log };
    for (size_t i = 0; i < relay->count; i++)
        if (!open_channel(&relay->channels[i], error))
            return false;
    relay_resize(relay);
    return true;
}

void relay_close(Relay *relay)
{
    relay_hand_over(relay);
    for (size_t i = 0; i < relay->count; i++)
        close_end(&relay->channels[i].from);
    g_clear_error(&relay->loss);
}

void relay_enter(const Relay *relay)
{
    dup2(relay->channels[0].into, STDOUT_FILENO);
    dup2(relay->channels[relay->count - 1].into, STDERR_FILENO);
}

static bool write_all(int fd, Slice bytes)
{
    while (bytes.len) {
        ssize_t written = write(fd, bytes.data, bytes.len);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){ fd, POLLOUT, 0 }, 1, -1);
        else if (written < 0 && errno != EINTR)
            return false;
        bytes = slice_skip(bytes, (size_t)MAX(written, 0));
    }
    return true;
}

static size_t pump(Relay *relay, Channel *channel)
{
    char block[BLOCK_BYTES];
    ssize_t got = read(channel->from, block, sizeof block);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        close_end(&channel->from);
    if (got <= 0)
        return 0;

    Slice bytes = { block, (size_t)got };
    if (!relay->loss)
        input_append(relay->log, bytes, &relay->loss);

    if (channel->to < 0 || write_all(channel->to, bytes))
        return bytes.len;

    /* When our reader has gone, the command's has: it gets the SIGPIPE that it would have got. */
    if (errno == EPIPE) {
        close_end(&channel->from);
        relay->has_lost_reader = true;
    } else {
        relay->output_errno = errno;
    }
    return bytes.len;
}

size_t relay_pump(Relay *relay)
{
    size_t moved = 0;
    for (size_t i = 0; i < relay->count; i++)
        moved += relay->channels[i].from >= 0 ? pump(relay, &relay->channels[i]) : 0;
    return moved;
}

void relay_drain(Relay *relay)
{
    for (size_t moved = 1, total = 0; moved && total < MOST_LAST_BYTES; total += moved)
        moved = relay_pump(relay);
}

/* The keys and the hang-up of the terminal are for the process that writes, not for its carrier. */
static void leave_session(void *data G_GNUC_UNUSED)
{
    setsid();
}

void relay_bequeath(Relay *relay)
{
    for (size_t i = 0; i < relay->count; i++) {
        const Channel *channel = &relay->channels[i];
        if (channel->from < 0)
            continue;
        GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL |
                            (channel->to < 0 ? G_SPAWN_STDOUT_TO_DEV_NULL : 0);
        int output =
            channel->to == STDOUT_FILENO ? -1 : channel->to; /* GLib would close that one */
        fcntl(channel->from, F_SETFL, 0);
        g_spawn_async_with_fds("/", (char *[]){ (char[]){ "cat" }, NULL }, NULL, flags,
                               leave_session, NULL, NULL, channel->from, output, -1, NULL);
    }
}
