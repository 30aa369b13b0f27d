#include "base/sort.h"

#include "tests/unit/unit.h"

TEST(strings_are_ordered_by_their_bytes)
{
    static const char *const given[] = { "b", "\xc3\xa9", "ab", "", "Z", "a" };
    static const char *const sorted[] = { "", "Z", "a", "ab", "b", "\xc3\xa9" };
    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
        g_ptr_array_add(strings, (char *)given[i]);

    sort_strings(strings);
    for (size_t i = 0; i < G_N_ELEMENTS(sorted); i++)
        ck_assert_str_eq(strings->pdata[i], sorted[i]);
}
