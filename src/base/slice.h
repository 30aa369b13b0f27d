/* A borrowed run of bytes, which may hold NULs and need not end in one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t len;
} Slice;

/* Orders two numbers for a sort: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* As strchr(), but never true of NUL, and with no call: for short sets in hot loops. */
static inline bool byte_is_one_of(char byte, const char *set)
{
    for (; *set; set++)
        if (*set == byte)
            return true;
    return false;
}

static inline Slice slice_of(const char *text)
{
    return (Slice){ text, strlen(text) };
}

static inline Slice slice_of_string(const GString *text)
{
    return (Slice){ text->str, text->len };
}

/* What is left after the first @count bytes. */
static inline Slice slice_skip(Slice slice, size_t count)
{
    count = MIN(count, slice.len);
    return (Slice){ slice.data + count, slice.len - count };
}

static inline Slice slice_head(Slice slice, size_t count)
{
    return (Slice){ slice.data, MIN(count, slice.len) };
}

static inline bool slice_equal(Slice a, Slice b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

static inline bool slice_is(Slice slice, const char *text)
{
    return slice_equal(slice, slice_of(text));
}

static inline bool slice_is_nocase(Slice slice, const char *text)
{
    return slice.len == strlen(text) && g_ascii_strncasecmp(slice.data, text, slice.len) == 0;
}

static inline bool slice_starts(Slice slice, const char *prefix)
{
    return slice_is(slice_head(slice, strlen(prefix)), prefix);
}

static inline Slice slice_trim_start(Slice slice)
{
    while (slice.len && g_ascii_isspace(slice.data[0]))
        slice = slice_skip(slice, 1);
    return slice;
}

static inline Slice slice_trim(Slice slice)
{
    while (slice.len && g_ascii_isspace(slice.data[slice.len - 1]))
        slice.len--;
    return slice_trim_start(slice);
}

/* Returns what precedes the first @separator, or all; *@rest becomes what follows it. */
static inline Slice slice_cut(Slice *rest, char separator)
{
    const char *at = rest->len ? memchr(rest->data, separator, rest->len) : NULL;
    Slice head = { rest->data, at ? (size_t)(at - rest->data) : rest->len };
    *rest = slice_skip(*rest, head.len + 1);
    return head;
}

static inline char *slice_dup(Slice slice)
{
    return g_strndup(slice.len ? slice.data : "", slice.len);
}

static inline void slice_append(GString *out, Slice slice)
{
    g_string_append_len(out, slice.data, (gssize)slice.len);
}
