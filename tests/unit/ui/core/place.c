#include "ui/core/place.h"

#include "tests/unit/unit.h"

static void assert_related(Place one, Place other, bool expected)
{
    ck_assert_int_eq(places_are_related(&one, &other), expected);
    ck_assert_int_eq(places_are_related(&other, &one), expected);
}

TEST(a_function_is_related_to_its_file_but_not_to_its_neighbours)
{
    Place function = { .path = "a.c", .function = "f" };
    assert_related(function, function, true);
    assert_related(function, (Place){ .path = "a.c", .line = 7 }, true);
    assert_related(function, (Place){ .path = "a.c", .function = "g" }, false);
    assert_related(function, (Place){ .path = "b.c", .function = "f" }, false);
}

TEST(the_version_of_a_function_does_not_relate_it_to_that_commit)
{
    Place commit = { 0 };
    ck_assert(oid_parse(slice_of("0123456789012345678901234567890123456789"), &commit.commit));
    assert_related(commit, commit, true);
    assert_related(commit, (Place){ .commit = commit.commit, .path = "a.c", .function = "f" },
                   false);
    assert_related((Place){ 0 }, (Place){ 0 }, false);
}

TEST(lines_of_one_log_are_related_where_they_overlap)
{
    Place range = { .log = "bad", .line = 10, .last_line = 12 };
    assert_related(range, (Place){ .log = "bad", .line = 12 }, true);
    assert_related(range, (Place){ .log = "bad", .line = 13 }, false);
    assert_related(range, (Place){ .log = "good", .line = 12 }, false);
}
