#include "base/http.h"

#include "tests/unit/unit.h"

TEST(an_origin_is_the_same_for_all_addresses_of_a_server)
{
    static const TextCase cases[] = {
        { "http://127.0.0.1:8080/v1?key=1#top", "http://127.0.0.1:8080" },
        { "HTTPS://Example.Invalid:443/a", "https://example.invalid" },
        { "https://example.invalid:80", "https://example.invalid:80" },
        { "http://[::1]:81/", "http://[::1]:81" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(http_origin(row->given), row->expected);
}

TEST(only_plain_web_addresses_are_taken)
{
    static const char *const urls[] = { "",
                                        "localhost:8080",
                                        "file:///word",
                                        "ftp://example.invalid/word",
                                        "http:///word",
                                        "http://example.invalid/word\r\n",
                                        "http://me:word@example.invalid/" };
    for (EACH(url, urls)) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(http_parse_url(*url, &error));
        ck_assert(error_is(error, ERROR_USAGE));
        ck_assert_ptr_null(strstr(error->message, "example"));
    }
}

TEST(a_quotation_is_one_safe_line_without_the_key)
{
    assert_new_str_eq(http_quote("bad key k3y\n\033[2Jk3y\n", "k3y"),
                      "bad key ******** ^[[2J********");
    assert_new_str_eq(http_quote("busy", NULL), "busy");
}

TEST(a_cut_leaves_no_part_of_the_key)
{
    for (size_t length = 180; length < 220; length++) {
        g_autofree char *padding = g_strnfill(length, 'x');
        g_autofree char *words = g_strconcat(padding, "KKKKKKKKKKKK", NULL);
        g_autofree char *quoted = http_quote(words, "KKKKKKKKKKKK");
        ck_assert_ptr_null(strchr(quoted, 'K'));
        ck_assert_uint_le(strlen(quoted), 203);
    }
}
