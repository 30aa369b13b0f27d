#include "base/idmap.h"

#include "tests/unit/unit.h"

TEST(random_changes_agree_with_a_hash_table)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(IdMap) map = idmap_new();
    g_autoptr(GHashTable) model = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (uint32_t step = 0; step < 20000; step++) {
        /* Many keys differ in one half only, and many recur. */
        uint64_t key = (uint64_t)g_rand_int_range(random, 0, 80) << 32;
        key |= g_rand_int_range(random, 0, 80);
        void *value;
        bool is_known = g_hash_table_lookup_extended(model, &key, NULL, &value);
        ck_assert_uint_eq(idmap_get(map, key), is_known ? GPOINTER_TO_UINT(value) : ID_NONE);

        idmap_set(map, key, step);
        g_hash_table_insert(model, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(step));
    }
}

TEST(the_extreme_keys_and_values_are_ordinary)
{
    g_autoptr(IdMap) map = idmap_new();
    idmap_set(map, 0, ID_NONE - 1);
    idmap_set(map, UINT64_MAX, 0);
    ck_assert_uint_eq(idmap_get(map, 0), ID_NONE - 1);
    ck_assert_uint_eq(idmap_get(map, UINT64_MAX), 0);
}
