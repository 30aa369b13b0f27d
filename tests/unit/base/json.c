#include "base/json.h"

#include "tests/unit/unit.h"

TEST(any_bytes_make_a_valid_string)
{
    g_autoptr(json_t) json = json_slice(BYTES("a\xffz\0\n"));
    assert_new_str_eq(json_to_line(json), "\"a\ufffdz\ufffd\\n\"");
    ck_assert(json_is_null(json_text(NULL)));
}

TEST(an_absent_or_mistyped_member_reads_as_empty)
{
    g_autoptr(json_t) json = json_pack("{s:i, s:s}", "number", 3, "text", "x");
    ck_assert_str_eq(json_get_text(json, "number"), "");
    ck_assert_str_eq(json_get_text(json, "absent"), "");
    ck_assert_int_eq(json_get_integer(json, "text"), 0);
    ck_assert_double_eq(json_get_number(json, "number"), 3);
}

TEST(a_file_name_survives_a_round_trip_byte_for_byte)
{
    const char *const names[] = { "", "logs/a b.txt", "caf\xe9", "café", "100%41", "a\n\"b" };
    for (EACH(name, names)) {
        g_autoptr(json_t) json = json_from_bytes(*name);
        g_autofree char *line = json_to_line(json);
        g_autoptr(json_t) parsed = json_loads(line, JSON_DECODE_ANY, NULL);
        assert_new_str_eq(json_to_bytes(parsed), *name);
    }
}
