#include "logs/clean.h"

#include "base/decode.h"
#include "base/vector.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define ESC '\x1b'
#define CONCEAL "\x1b[8m"

static bool in_range(char byte, char low, char high)
{
    return byte >= low && byte <= high;
}

/* The length of the ECMA-48 escape sequence that starts @text. */
static size_t escape_length(Slice text)
{
    size_t at = 2;
    if (text.len < at)
        return text.len;

    /* Jenkins conceals its console notes, up to the next sequence. */
    const char *next =
        slice_starts(text, CONCEAL) ? memchr(text.data + 1, ESC, text.len - 1) : NULL;
    if (next)
        return (size_t)(next - text.data);

    if (text.data[1] == '[') {
        while (at < text.len && in_range(text.data[at], ' ', '?'))
            at++;
        return at + (at < text.len && in_range(text.data[at], '@', '~'));
    }
    if (text.data[1] && strchr("]PX^_", text.data[1])) {
        for (; at < text.len; at++) {
            if (text.data[at] == '\a')
                return at + 1;
            if (text.data[at] == ESC)
                return slice_starts(slice_skip(text, at + 1), "\\") ? at + 2 : at;
        }
        return 2; /* never closed: keep the words */
    }

    for (at = 1; at < text.len && in_range(text.data[at], ' ', '/');)
        at++;
    return at + (at < text.len && in_range(text.data[at], '0', '~'));
}

/* Appends the bytes past ASCII that start @text, and returns their count. */
static size_t append_wide(GString *out, Slice text)
{
    /* A byte-order mark lands amid a log when files are joined. */
    size_t length = 0;
    while (length < text.len && (unsigned char)text.data[length] >= 0x80 &&
           !slice_starts(slice_skip(text, length), BYTE_ORDER_MARK))
        length++;
    decode_append(out, slice_head(text, length), NULL);
    return length ? length : strlen(BYTE_ORDER_MARK);
}

static unsigned odd_bytes(const char *from)
{
    Vector bytes = vector_load(from);
    return vector_bits(~(vector_between(bytes, ' ', '~') | (bytes == '\t')));
}

static size_t plain_length(Slice text)
{
    /* The last vector overlaps the one before it. */
    for (size_t next = 0; text.len >= VECTOR_BYTES; next += VECTOR_BYTES) {
        size_t last = text.len - VECTOR_BYTES, start = MIN(next, last);
        unsigned odd = odd_bytes(text.data + start);
        if (odd || start == last)
            return start + bits_first(odd);
    }

    size_t at = 0;
    while (at < text.len && (in_range(text.data[at], ' ', '~') || text.data[at] == '\t'))
        at++;
    return at;
}

static Slice rewrite(Slice raw, GString *out)
{
    size_t stale = 0;
    g_string_truncate(out, 0);
    for (size_t used; raw.len; raw = slice_skip(raw, used)) {
        char byte = raw.data[0];
        used = byte == ESC ? escape_length(raw) : 1;
        if (byte == '\r')
            stale = out->len;
        if (byte == ESC || byte == '\r' || byte == '\0')
            continue;

        size_t start = out->len;
        if ((unsigned char)byte >= 0x80) {
            used = append_wide(out, raw);
        } else {
            used = MAX(plain_length(raw), 1);
            slice_append(out, slice_head(raw, used));
        }

        /* A bar that was wiped with spaces and nothing more keeps its last state. */
        if (stale && slice_trim(slice_skip(slice_of_string(out), start)).len) {
            g_string_erase(out, 0, (gssize)stale);
            stale = 0;
        }
    }
    return slice_of_string(out);
}

static Slice trim_end(Slice text)
{
    while (text.len && g_ascii_isspace(text.data[text.len - 1]))
        text.len--;
    return text;
}

Slice clean_line(Slice raw, GString *scratch)
{
    raw = trim_end(raw);
    return plain_length(raw) == raw.len ? raw : trim_end(rewrite(raw, scratch));
}
