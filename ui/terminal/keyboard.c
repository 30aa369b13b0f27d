#include "ui/terminal/keyboard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* An ESC that nothing follows for this long is the key. A slow link may split a sequence. */
#define ESCAPE_DELAY_MS 50
#define SEQUENCE_DELAY_MS 500

/* A paste whose end was lost must not take the keyboard for good. */
#define LONGEST_PASTE_PAUSE_US (3 * G_TIME_SPAN_SECOND)

struct Keyboard {
    int fd;
    char bytes[1024];
    size_t count;
    gint64 last_read;
    bool is_gone;
    bool is_pasting;
    bool has_pasted; /* this paste has given some text */
    bool owes_space; /* for a line break or a tab in it, if more text follows */
};

Keyboard *keyboard_open(GError **error)
{
    int fd = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (fd < 0 && isatty(STDIN_FILENO))
        fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    if (fd < 0) {
        error_from_errno(error, "cannot read keys from the terminal (--format text needs none)");
        return NULL;
    }

    Keyboard *keyboard = g_new0(Keyboard, 1);
    keyboard->fd = fd;
    return keyboard;
}

void keyboard_close(Keyboard *keyboard)
{
    close(keyboard->fd);
    g_free(keyboard);
}

int keyboard_descriptor(const Keyboard *keyboard)
{
    return keyboard->fd;
}

bool keyboard_is_gone(const Keyboard *keyboard)
{
    return keyboard->is_gone;
}

static bool is_readable(const Keyboard *keyboard, int patience_ms)
{
    int ready;
    do {
        ready = poll(&(struct pollfd){ .fd = keyboard->fd, .events = POLLIN }, 1, patience_ms);
    } while (ready < 0 && errno == EINTR);
    return ready > 0;
}

bool keyboard_has_key(const Keyboard *keyboard)
{
    return keyboard->count || is_readable(keyboard, 0);
}

/* Returns whether more bytes came. */
static bool fill(Keyboard *keyboard, int patience_ms)
{
    size_t room = sizeof keyboard->bytes - keyboard->count;
    if (!room || !is_readable(keyboard, patience_ms))
        return false;

    ssize_t got = read(keyboard->fd, keyboard->bytes + keyboard->count, room);
    if (got <= 0) {
        keyboard->is_gone = got == 0 || (errno != EINTR && errno != EAGAIN);
        return false;
    }

    gint64 now = g_get_monotonic_time();
    keyboard->is_pasting &= now - keyboard->last_read < LONGEST_PASTE_PAUSE_US;
    keyboard->last_read = now;
    keyboard->count += (size_t)got;
    return true;
}

/* Reads the first key without taking it, and lends its bytes. */
static Slice peek(Keyboard *keyboard, Key *key)
{
    size_t length = 0;
    for (bool is_final = false; !length;) {
        length = keystroke_read((Slice){ keyboard->bytes, keyboard->count }, is_final, key);
        bool may_be_escape = keyboard->count == 1 && !keyboard->is_pasting;
        is_final = !length && !fill(keyboard, may_be_escape ? ESCAPE_DELAY_MS : SEQUENCE_DELAY_MS);
    }
    return (Slice){ keyboard->bytes, length };
}

static void take(Keyboard *keyboard, size_t length)
{
    keyboard->count -= length;
    memmove(keyboard->bytes, keyboard->bytes + length, keyboard->count);
}

/* A paste gives one line of text: breaks and tabs become a space, and other controls nothing. */
static bool take_pasted(Keyboard *keyboard, Slice bytes, Key *key)
{
    if (key->is_text && keyboard->owes_space) {
        *key = (Key){ "Space", .is_text = true };
        keyboard->owes_space = false;
    } else {
        keyboard->owes_space |=
            keyboard->has_pasted && !key->is_text && g_ascii_isspace(*bytes.data);
        take(keyboard, bytes.len);
    }
    keyboard->has_pasted |= key->is_text;
    key->is_pasted = true;
    return key->is_text;
}

bool keyboard_read(Keyboard *keyboard, Key *key)
{
    while (keyboard->count || fill(keyboard, 0)) {
        Slice bytes = peek(keyboard, key);
        bool starts_paste = slice_equal(bytes, slice_of(PASTE_START));
        if (starts_paste || slice_equal(bytes, slice_of(PASTE_END))) {
            keyboard->is_pasting = starts_paste;
            keyboard->has_pasted = keyboard->owes_space = false;
            take(keyboard, bytes.len);
        } else if (!keyboard->is_pasting) {
            take(keyboard, bytes.len);
            return true;
        } else if (take_pasted(keyboard, bytes, key)) {
            return true;
        }
    }
    return false;
}
