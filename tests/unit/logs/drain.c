#include "logs/drain.h"

#include "tests/unit/unit.h"

static uint32_t add(Drain *drain, const char *line)
{
    return drain_add(drain, slice_of(line));
}

TEST(like_lines_share_a_template_with_wildcards_where_they_differ)
{
    g_autoptr(Drain) drain = drain_new();
    ck_assert_uint_eq(add(drain, "user ann logged in"), 0);
    assert_new_str_eq(drain_text(drain, 0), "user ann logged in");
    ck_assert_uint_eq(add(drain, "user bob logged in"), 0);
    ck_assert_uint_eq(add(drain, "user eve logged out"), 1);
    assert_new_str_eq(drain_text(drain, 0), "user <*> logged in");
}

TEST(shared_values_do_not_make_two_messages_alike)
{
    g_autoptr(Drain) drain = drain_new();
    ck_assert_uint_eq(add(drain, "<*> <*> <*> - <*> <*> <*> node is up"), 0);
    ck_assert_uint_eq(add(drain, "<*> <*> <*> - <*> <*> <*> node lost power"), 1);
}

TEST(another_length_or_first_word_or_too_few_shared_words_make_a_new_template)
{
    g_autoptr(Drain) drain = drain_new();
    ck_assert_uint_eq(add(drain, "user ann logged in"), 0);
    ck_assert_uint_eq(add(drain, "user ann logged in again"), 1);
    ck_assert_uint_eq(add(drain, "admin ann logged in"), 2);
    ck_assert_uint_eq(add(drain, "user table is full"), 3);
    ck_assert_uint_eq(drain_count(drain), 4);
}

TEST(a_line_joins_the_most_similar_template_and_not_the_latest)
{
    g_autoptr(Drain) drain = drain_new();
    ck_assert_uint_eq(add(drain, "a b c d e f"), 0);
    ck_assert_uint_eq(add(drain, "a b w x y z"), 1);
    ck_assert_uint_eq(add(drain, "a b c d e z"), 0);
    ck_assert_uint_eq(add(drain, "a b w x y z"), 1);
}

TEST(all_that_stands_between_two_words_is_one_token)
{
    g_autoptr(Drain) drain = drain_new();
    ck_assert_uint_eq(add(drain, "[req-<*> <*> -] sent the list <*> <*> to a.example"), 0);
    assert_new_str_eq(drain_text(drain, 0), "[req-<*> <*> -] sent the list <*> <*> to a.example");
    ck_assert_uint_eq(add(drain, "[-] sent the list <*> <*> to b.example"), 0);
    assert_new_str_eq(drain_text(drain, 0), "<*> sent the list <*> <*> to <*>");
}

TEST(a_sentence_with_no_spaces_is_a_word_though_it_holds_a_value)
{
    g_autoptr(Drain) drain = drain_new();
    ck_assert_uint_eq(add(drain, "shop 读取了<*>行数据"), 0);
    ck_assert_uint_eq(add(drain, "shop 订单<*>保存失败"), 1);
}
