#include "investigation/links.h"

#include "tests/unit/unit.h"

TEST(the_identifier_is_the_last_name_without_its_parameters)
{
    const TextCase cases[] = {
        { "src/a.c:frame_next", "frame_next" },
        { "a.cc:ring::Reader::next(std::string)", "next" },
        { "a.cc:ring::get<std::pair<int, int>>", "get" },
        { "p/A.java:A.parse", "parse" },
        { "a.py:outer.<lambda>", "" },
    };
    for (EACH(c, cases))
        assert_slice_eq(links_identifier(c->given), c->expected);
}

TEST(only_a_whole_identifier_names_a_function)
{
    ck_assert(links_text_names(slice_of("in frame_next: short"), "a.c:frame_next"));
    ck_assert(!links_text_names(slice_of("frame_next2 test_frame_next"), "a.c:frame_next"));
    ck_assert(!links_text_names(slice_of("frame_next.c:3: warning"), "frame_next.c:frame_next"));
}

TEST(a_plain_word_must_be_written_as_code)
{
    ck_assert(!links_text_names(slice_of("fatal error: no input"), "src/a.c:error"));
    ck_assert(links_text_names(slice_of("error() was called"), "src/a.c:error"));
    ck_assert(links_text_names(slice_of("#0 parse src/a.c:12"), "src/a.c:parse"));
    ck_assert(!links_text_names(slice_of("src/a.c:12: error: no such type"), "src/a.c:error"));
}

TEST(a_crash_names_the_function_of_its_own_file)
{
    g_autoptr(Highlights) log = highlights_new(0);
    CodePlace place = { g_strdup("/build/src/b.c"), 3, g_strdup("step") };
    g_array_append_val(highlights_add_crash(log, "log", 7, "SEGV"), place);
    g_autoptr(GArray) mentions = links_mentions(log, "src/b.c:step");
    ck_assert_uint_eq(mentions->len, 1);
    ck_assert_uint_eq(g_array_index(mentions, Mention, 0).line, 7);
    g_autoptr(GArray) of_namesake = links_mentions(log, "src/a.c:step");
    ck_assert_uint_eq(of_namesake->len, 0);
}
