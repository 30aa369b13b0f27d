/*
 * Each value gives a few needles: itself, its lines, and its encodings. A table of the first two
 * bytes that a printed needle can have passes over nearly all of a log. At the other places the
 * text is compared with the needle, decoding escapes and skipping what printing may have put in.
 */
#include "base/secret_values.h"

#include "base/pattern.h"
#include "base/secret_names.h"

#include <stdint.h>

/* A shorter line of a value, such as "  ]," in JSON, is as likely to be part of anything else. */
#define LEAST_LINE_BYTES 12

/* What may stand between two bytes of a needle, and what one may take on average. */
#define LONGEST_GAP 128
#define PRINTED_BYTES_PER_BYTE 32

#define ESCAPE_STARTS "\\%&+"
#define GAP_STARTS "\033^\\'\"\r\n"

struct SecretValues {
    GPtrArray *needles[256]; /* by their first byte */
    bool may_start[256][256];
    size_t longest;
};

SecretValues *secret_values_new(void)
{
    return g_new0(SecretValues, 1);
}

void secret_values_free(SecretValues *values)
{
    for (size_t i = 0; i < G_N_ELEMENTS(values->needles); i++)
        g_clear_pointer(&values->needles[i], g_ptr_array_unref);
    g_free(values);
}

static void add_needle(SecretValues *values, Slice text)
{
    g_assert(text.len >= 2);
    g_autofree char *needle = slice_dup(text);
    uint8_t first = (uint8_t)needle[0];
    if (!values->needles[first])
        values->needles[first] = g_ptr_array_new_with_free_func(g_free);
    if (g_ptr_array_find_with_equal_func(values->needles[first], needle, g_str_equal, NULL))
        return;

    values->may_start[first][(uint8_t)needle[1]] = true;
    values->may_start[first][0] = true;
    for (const char *next = ESCAPE_STARTS GAP_STARTS; *next; next++)
        values->may_start[first][(uint8_t)*next] = true;
    for (const char *start = "\\%&"; *start; start++)
        memset(values->may_start[(uint8_t)*start], true, sizeof values->may_start[0]);
    values->longest = MAX(values->longest, text.len);
    g_ptr_array_add(values->needles[first], g_steal_pointer(&needle));
}

/* Base64 takes three bytes at a time. The needles are the digits that depend on @value alone. */
static void add_base64(SecretValues *values, Slice value)
{
    for (size_t before = 0; before < 3; before++) {
        g_autofree guchar *bytes = g_malloc0(before + value.len);
        memcpy(bytes + before, value.data, value.len);
        g_autofree char *digits = g_base64_encode(bytes, before + value.len);
        size_t start = (before * 8 + 5) / 6, end = (before + value.len) * 8 / 6;
        Slice own = { digits + start, end - start };
        add_needle(values, own);
        g_strdelimit(g_strdelimit(digits, "+", '-'), "/", '_');
        add_needle(values, own);
    }
}

void secret_values_add(SecretValues *values, Slice value)
{
    value = slice_trim(value);
    if (secret_value_is_ordinary(value))
        return;

    g_autofree char *text = slice_dup(value);
    g_autofree char *encoded = g_uri_escape_string(text, NULL, false);
    add_needle(values, value);
    add_needle(values, slice_of(encoded));
    add_base64(values, value);

    /* A log may put a time before each line. The edges of a key stay, to tell what was there. */
    for (Slice rest = value; rest.len;) {
        Slice line = slice_trim(slice_cut(&rest, '\n'));
        if (line.len >= LEAST_LINE_BYTES && !slice_starts(line, "-----"))
            add_needle(values, line);
    }
}

void secret_values_add_environment(SecretValues *values, GStrv environment)
{
    g_autoptr(Pattern) password = pattern_builtin("://[^/\\s:@]*+:([^/\\s]+)@");
    for (char **entry = environment; *entry; entry++) {
        Slice value = slice_of(*entry), name = slice_cut(&value, '=');
        if (secret_name_rank(name) != SECRET_NAME_NONE)
            secret_values_add(values, value);
        if (pattern_find(password, value, 0)) {
            Slice found = pattern_capture(password);
            g_autofree char *decoded =
                g_uri_unescape_segment(found.data, found.data + found.len, NULL);
            secret_values_add(values, found);
            secret_values_add(values, slice_of(decoded ? decoded : ""));
        }
    }
}

size_t secret_values_reach(const SecretValues *values)
{
    return values->longest * PRINTED_BYTES_PER_BYTE;
}

/* One escape in the text, and the bytes that it stands for. */
typedef struct {
    size_t used; /* 0 if there is none */
    size_t length;
    char bytes[8];
} Escape;

/* The number in the @count digits at @at, or -1. */
static int number_at(Slice text, size_t at, size_t count, int base)
{
    int number = 0;
    for (size_t i = at; i < at + count; i++) {
        int digit = i < text.len ? g_ascii_xdigit_value(text.data[i]) : -1;
        if (digit < 0 || digit >= base)
            return -1;
        number = number * base + digit;
    }
    return number;
}

static Escape byte_escape(size_t used, int byte)
{
    return byte < 0 ? (Escape){ 0 } : (Escape){ used, 1, { (char)byte } };
}

static Escape read_unicode(Slice text)
{
    int code = number_at(text, 2, 4, 16);
    Escape escape = { .used = code < 0 ? 0 : 6 };
    int low = slice_starts(slice_skip(text, 6), "\\u") ? number_at(text, 8, 4, 16) : -1;
    if (code >= 0xD800 && code < 0xDC00 && low >= 0xDC00) {
        code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        escape.used = 12;
    }
    if (escape.used)
        escape.length = (size_t)g_unichar_to_utf8((gunichar)code, escape.bytes);
    return escape;
}

static Escape read_backslash(Slice text)
{
    switch (text.len > 1 ? text.data[1] : 0) {
    case 'n':
        return byte_escape(2, '\n');
    case 'r':
        return byte_escape(2, '\r');
    case 't':
        return byte_escape(2, '\t');
    case 'x':
        return byte_escape(4, number_at(text, 2, 2, 16));
    case 'u':
        return read_unicode(text);
    default:
        return byte_escape(4, number_at(text, 1, 3, 8));
    }
}

static Escape read_entity(Slice text)
{
    static const struct {
        const char *entity;
        char byte;
    } entities[] = { { "&amp;", '&' },   { "&lt;", '<' },   { "&gt;", '>' },
                     { "&quot;", '"' },  { "&#34;", '"' },  { "&apos;", '\'' },
                     { "&#x27;", '\'' }, { "&#39;", '\'' }, { "&#10;", '\n' } };
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++)
        if (slice_starts(text, entities[i].entity))
            return byte_escape(strlen(entities[i].entity), entities[i].byte);
    return (Escape){ 0 };
}

static Escape read_escape(Slice text)
{
    switch (text.data[0]) {
    case '\\':
        return read_backslash(text);
    case '%':
        return byte_escape(3, number_at(text, 1, 2, 16));
    case '&':
        return read_entity(text);
    case '+':
        return byte_escape(1, ' ');
    default:
        return (Escape){ 0 };
    }
}

/* The length of what starts @text, if printing may have put that inside a value after @last. */
static size_t gap_length(Slice text, char last)
{
    size_t length = secret_unseen_length(text);
    if (length)
        return length;

    if (text.data[0] == '\n') {
        for (length = 1;
             length < text.len && (text.data[length] == ' ' || text.data[length] == '\t');)
            length++;
        return length;
    }
    if (last != '\\' && (slice_starts(text, "\\n") || slice_starts(text, "\\r")))
        return 2;
    return strchr("\\'\"\r", text.data[0]) != NULL;
}

/* How many bytes at the start of @text spell @needle from @wanted on, or 0. */
static size_t printed_length(Slice text, const char *needle, const char *wanted)
{
    size_t at = 0, gap = 0;
    while (*wanted) {
        Slice rest = slice_skip(text, at);
        if (!rest.len || gap > LONGEST_GAP)
            return 0;

        Escape escape = read_escape(rest);
        bool is_escaped =
            escape.used && escape.bytes[0] && strncmp(wanted, escape.bytes, escape.length) == 0;

        /* Where the needle has "%25" too, the text's may stand for it or for its "%" alone. */
        if (is_escaped && strncmp(wanted, rest.data, escape.used) == 0) {
            size_t tail =
                printed_length(slice_skip(rest, escape.used), needle, wanted + escape.length);
            if (tail)
                return at + escape.used + tail;
            is_escaped = false;
        }
        if (is_escaped || rest.data[0] == *wanted) {
            at += is_escaped ? escape.used : 1;
            wanted += is_escaped ? escape.length : 1;
            gap = 0;
            continue;
        }

        size_t skipped = wanted > needle ? gap_length(rest, wanted[-1]) : 0;
        if (!skipped)
            return 0;
        at += skipped;
        gap += skipped;
    }
    return at;
}

static void try_needles(const GPtrArray *needles, Slice text, size_t at, GArray *spans)
{
    for (unsigned i = 0; needles && i < needles->len; i++) {
        const char *needle = needles->pdata[i];
        size_t length = printed_length(slice_skip(text, at), needle, needle);
        if (length)
            secret_spans_add(spans, at, at + length);
    }
}

void secret_values_find(const SecretValues *values, Slice text, GArray *spans)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    for (size_t at = 0; values->longest && at + 1 < text.len; at++) {
        if (G_LIKELY(!values->may_start[bytes[at]][bytes[at + 1]]))
            continue;

        try_needles(values->needles[bytes[at]], text, at, spans);
        Escape escape = read_escape(slice_skip(text, at));
        if (escape.used)
            try_needles(values->needles[(uint8_t)escape.bytes[0]], text, at, spans);
    }
}

char *secret_values_hide(const SecretValues *values, Slice text)
{
    g_autoptr(GArray) spans = secret_spans_new();
    secret_values_find(values, text, spans);
    secret_spans_merge(spans);
    GString *out = g_string_new(NULL);
    secret_spans_hide(spans, text, out);
    return g_string_free(out, false);
}
