#include "ui/action.h"

#include "tests/unit/unit.h"

TEST(no_key_is_bound_twice)
{
    for (Action action = 0; action < ACTION_COUNT; action++) {
        g_auto(GStrv) keys = g_strsplit(action_spec(action)->keys, " ", -1);
        for (char **key = keys; *key; key++) {
            Action found;
            ck_assert_msg(action_for_key(*key, &found) && found == action, "%s is bound twice",
                          *key);
        }
    }
}

TEST(each_action_has_a_key_help_and_a_name_of_its_own)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const ActionSpec *spec = action_spec(action);
        ck_assert(spec->name && *spec->keys && *spec->help);
        ck_assert(g_hash_table_add(names, (char *)spec->name));
    }
}

TEST(part_of_a_keys_name_is_no_key)
{
    Action action;
    ck_assert(!action_for_key("Pg", &action));
    ck_assert(!action_for_key("", &action));
}
