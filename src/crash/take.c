#include "crash/take.h"

#define MAX_DIGITS 9

size_t take_run(Slice *rest, const char *set)
{
    size_t len = 0;
    while (len < rest->len && rest->data[len] && strchr(set, rest->data[len]))
        len++;
    *rest = slice_skip(*rest, len);
    return len;
}

bool take_number(Slice *rest, uint32_t *number)
{
    size_t len = 0;
    uint32_t value = 0;
    for (; len < rest->len && g_ascii_isdigit(rest->data[len]); len++)
        value = value * 10 + (uint32_t)(rest->data[len] - '0');
    if (len == 0 || len > MAX_DIGITS)
        return false;
    *number = value;
    *rest = slice_skip(*rest, len);
    return true;
}

bool take_last_number(Slice *rest, uint32_t *number)
{
    size_t start = rest->len;
    while (start > 0 && g_ascii_isdigit(rest->data[start - 1]))
        start--;
    Slice digits = slice_skip(*rest, start);
    if (start == 0 || rest->data[start - 1] != ':' || !take_number(&digits, number))
        return false;
    rest->len = start - 1;
    return true;
}

static void split_at(Slice *rest, size_t at, const char *mark, Slice *before)
{
    if (before)
        *before = slice_head(*rest, at);
    *rest = slice_skip(*rest, at + strlen(mark));
}

bool take_through(Slice *rest, const char *mark, Slice *before)
{
    const char *at = rest->len ? memmem(rest->data, rest->len, mark, strlen(mark)) : NULL;
    if (at)
        split_at(rest, (size_t)(at - rest->data), mark, before);
    return at != NULL;
}

bool take_through_last(Slice *rest, const char *mark, Slice *before)
{
    for (size_t at = rest->len; at-- > 0;) {
        if (rest->data[at] == mark[0] && slice_starts(slice_skip(*rest, at), mark)) {
            split_at(rest, at, mark, before);
            return true;
        }
    }
    return false;
}

Slice after_last(Slice text, const char *mark)
{
    take_through_last(&text, mark, NULL);
    return text;
}

bool contains(Slice text, const char *word)
{
    return take_through(&text, word, NULL);
}

static bool holds_for_any(bool (*test)(Slice, const char *), Slice text, const char *const *words)
{
    for (; *words; words++) {
        if (test(text, *words))
            return true;
    }
    return false;
}

bool contains_any(Slice text, const char *const *words)
{
    return holds_for_any(contains, text, words);
}

bool starts_with_any(Slice text, const char *const *words)
{
    return holds_for_any(slice_starts, text, words);
}

bool ends_with_any(Slice text, const char *const *words)
{
    return holds_for_any(ends_with, text, words);
}

bool is_any(Slice text, const char *const *words)
{
    return holds_for_any(slice_is, text, words);
}

bool is_made_of(Slice text, const char *set)
{
    return take_run(&text, set) > 0 && text.len == 0;
}
