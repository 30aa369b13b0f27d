/*
 * The small steps that the shapes parse with. A take_*() function moves *@rest past what it
 * matched, and leaves it alone otherwise. A list of words ends in NULL. Everything is borrowed.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

#define DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdef"

static inline bool take(Slice *rest, const char *prefix)
{
    if (!slice_starts(*rest, prefix))
        return false;
    *rest = slice_skip(*rest, strlen(prefix));
    return true;
}

static inline bool ends_with(Slice text, const char *suffix)
{
    size_t len = strlen(suffix);
    return text.len >= len && slice_is(slice_skip(text, text.len - len), suffix);
}

/* Like take(), at the other end. */
static inline bool take_last(Slice *rest, const char *suffix)
{
    if (!ends_with(*rest, suffix))
        return false;
    rest->len -= strlen(suffix);
    return true;
}

/* Takes a run of the bytes in @set, and says how long it was. */
size_t take_run(Slice *rest, const char *set);

/* Takes up to nine digits. */
bool take_number(Slice *rest, uint32_t *number);

/* Takes ":12" from the end. */
bool take_last_number(Slice *rest, uint32_t *number);

/* Takes all up to and including the first @mark, or the last. @before may be NULL. */
bool take_through(Slice *rest, const char *mark, Slice *before);
bool take_through_last(Slice *rest, const char *mark, Slice *before);

/* What follows the last @mark, or all. */
Slice after_last(Slice text, const char *mark);

bool contains(Slice text, const char *word);
bool contains_any(Slice text, const char *const *words);
bool starts_with_any(Slice text, const char *const *words);
bool ends_with_any(Slice text, const char *const *words);
bool is_any(Slice text, const char *const *words);

/* Whether @text has only bytes of @set, and at least one. */
bool is_made_of(Slice text, const char *set);
