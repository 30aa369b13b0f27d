/* What the tests of trailers and of sentences share. */
#pragma once

#include "tests/unit/unit.h"

/* In the message that @row gives, @find finds the hashes that it expects, parted by spaces. */
static inline void assert_hashes_eq(GArray *(*find)(Slice message), const TextCase *row)
{
    g_autoptr(GArray) hashes = find(slice_of(row->given));
    g_autoptr(GString) found = g_string_new(NULL);
    for (unsigned i = 0; i < hashes->len; i++) {
        g_string_append(found, i ? " " : "");
        slice_append(found, g_array_index(hashes, Slice, i));
    }
    ck_assert_msg(g_str_equal(found->str, row->expected), "found '%s' in '%s'", found->str,
                  row->given);
}
