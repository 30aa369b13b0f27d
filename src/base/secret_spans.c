#include "base/secret_spans.h"

#define ESC '\033'

GArray *secret_spans_new(void)
{
    return g_array_new(false, false, sizeof(SecretSpan));
}

void secret_spans_add(GArray *spans, size_t start, size_t end)
{
    g_assert(start < end);
    SecretSpan span = { start, end };
    g_array_append_val(spans, span);
}

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const SecretSpan *)a)->start, ((const SecretSpan *)b)->start);
}

void secret_spans_merge(GArray *spans)
{
    g_array_sort(spans, compare_starts);
    SecretSpan *all = (SecretSpan *)(void *)spans->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < spans->len; i++) {
        if (kept && all[i].start < all[kept - 1].end)
            all[kept - 1].end = MAX(all[kept - 1].end, all[i].end);
        else
            all[kept++] = all[i];
    }
    g_array_set_size(spans, kept);
}

static size_t introducer_length(Slice text)
{
    static const char *const spellings[] = { "\033", "\\u001b", "\\x1b", "\\033", "\\e", "^[" };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (slice_is_nocase(slice_head(text, strlen(spellings[i])), spellings[i]))
            return strlen(spellings[i]);
    return 0;
}

/* A link or a title: ESC ], any text, and then BEL or ESC \. */
static size_t command_length(Slice text)
{
    for (size_t at = 2; at < text.len && text.data[at] != '\n'; at++) {
        if (text.data[at] == '\a')
            return at + 1;
        if (text.data[at] == ESC)
            return slice_starts(slice_skip(text, at + 1), "\\") ? at + 2 : 0;
    }
    return 0;
}

size_t secret_unseen_length(Slice text)
{
    if (!text.len || !text.data[0])
        return MIN(text.len, 1);
    if (text.data[0] != ESC && text.data[0] != '\\' && text.data[0] != '^')
        return 0;

    if (slice_starts(text, "\033]"))
        return command_length(text);

    size_t at = introducer_length(text);
    if (!at || at + 1 >= text.len)
        return 0;
    if (text.data[at] == '(')
        return text.data[at + 1] == 'B' ? at + 2 : 0;
    if (text.data[at++] != '[')
        return 0;
    while (at < text.len && text.data[at] >= '0' && text.data[at] <= '?')
        at++;
    return at < text.len && g_ascii_isalpha(text.data[at]) ? at + 1 : 0;
}

bool secret_unseen_may_be_in(Slice text)
{
    static const char starts[] = { ESC, '\\', '^', 0 };
    for (size_t i = 0; text.len && i < sizeof starts; i++)
        if (memchr(text.data, starts[i], text.len))
            return true;
    return false;
}

static void append_mask(Slice secret, GString *out)
{
    g_string_append(out, SECRET_MASK);
    while (secret.len) {
        /* A link goes, as its address may repeat the secret. */
        bool is_colour = secret.data[0] == ESC && !slice_starts(secret, "\033]");
        size_t kept = is_colour ? secret_unseen_length(secret) : secret.data[0] == '\n';
        slice_append(out, slice_head(secret, kept));
        secret = slice_skip(secret, MAX(kept, 1));
    }
}

void secret_spans_hide(const GArray *spans, Slice text, GString *out)
{
    size_t copied = 0;
    for (unsigned i = 0; i < spans->len; i++) {
        SecretSpan span = g_array_index(spans, SecretSpan, i);
        g_assert(copied <= span.start && span.end <= text.len);
        slice_append(out, slice_skip(slice_head(text, span.start), copied));
        append_mask(slice_skip(slice_head(text, span.end), span.start), out);
        copied = span.end;
    }
    slice_append(out, slice_skip(text, copied));
}
