/* For targets whose input is several files. Each starts with a line "=== NAME". */
#pragma once

#include "tests/fuzz/fuzz.h"

#define PART_MARK "\n=== "

/* Cuts off what precedes the next file; *@rest then starts at that file's name. */
static inline Slice fuzz_take_part(Slice *rest)
{
    const char *mark = memmem(rest->data, rest->len, PART_MARK, strlen(PART_MARK));
    Slice part = slice_head(*rest, mark ? (size_t)(mark - rest->data) + 1 : rest->len);
    *rest = slice_skip(*rest, part.len + strlen(PART_MARK) - 1);
    return part;
}
