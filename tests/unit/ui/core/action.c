#include "ui/core/action.h"

#include "tests/unit/unit.h"

TEST(each_action_has_a_key_help_and_a_name_of_its_own)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const ActionSpec *spec = action_spec(action);
        ck_assert(spec->name && *spec->keys && *spec->help);
        ck_assert(g_hash_table_add(names, (char *)spec->name));
    }
}
