#include "base/names.h"

#include "tests/unit/unit.h"

TEST(random_names_are_numbered_as_a_hash_table_numbers_them)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Names) names = names_new();
    g_autoptr(GHashTable) model = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int step = 0; step < 10000; step++) {
        char name[16] = "";
        for (int i = g_rand_int_range(random, 0, sizeof name); i-- > 0;)
            name[i] = g_rand_boolean(random) ? 'a' : 'b';

        void *known;
        bool is_known = g_hash_table_lookup_extended(model, name, NULL, &known);
        uint32_t id = is_known ? GPOINTER_TO_UINT(known) : g_hash_table_size(model);
        g_hash_table_insert(model, g_strdup(name), GUINT_TO_POINTER(id));

        ck_assert_uint_eq(names_find(names, slice_of(name)), is_known ? id : ID_NONE);
        ck_assert_uint_eq(names_add(names, slice_of(name)), id);
        ck_assert_str_eq(names_get(names, id).data, name);
    }
    ck_assert_uint_eq(names_count(names), g_hash_table_size(model));
}

TEST(a_nul_does_not_end_a_name)
{
    g_autoptr(Names) names = names_new();
    ck_assert_uint_eq(names_add(names, BYTES("a\0b")), 0);
    ck_assert_uint_eq(names_add(names, BYTES("a\0c")), 1);
    ck_assert(slice_equal(names_get(names, 1), BYTES("a\0c")));
}
