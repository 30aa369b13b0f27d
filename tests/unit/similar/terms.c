#include "similar/terms.h"

#include "tests/unit/unit.h"

static void collect(Slice term, Slice word G_GNUC_UNUSED, void *text)
{
    slice_append(text, term);
    g_string_append_c(text, ' ');
}

TEST(text_gives_stems_parts_and_versions)
{
    static const char *const cases[][2] = {
        { "The copies were mapped", "copy map " },
        { "parseHTTPHeader2", "parsehttpheader2 pars http header2 " },
        { "\u2018checksum\u2019\u00a0\u201cframe\u201d\u2014ring\u2026", "checksum fram ring " },
        { "gr\u00f6\u00dfer cafe\u0301", "gr\u00f6\u00dfer cafe\u0301 " },
        { "__read_all", "readall read " },
        { "v 3.3.1. Status 404 at 12", "3.3.1 statu 404 " },
        { "0x7ffd1234abcd deadbeef12 1700000000", "" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        terms_each(slice_of(cases[i][0]), collect, text);
        ck_assert_str_eq(text->str, cases[i][1]);
    }
}

TEST(no_bytes_give_a_term_that_could_leave_its_quotes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 2000; round++) {
        char bytes[200];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)g_rand_int_range(random, 0, round % 2 ? 256 : 128);
        g_autoptr(GString) text = g_string_new(NULL);
        terms_each((Slice){ bytes, sizeof bytes }, collect, text);
        for (size_t i = 0; i < text->len; i++)
            ck_assert((unsigned char)text->str[i] >= 0x80 ||
                      (text->str[i] && strchr(G_CSET_a_2_z G_CSET_DIGITS ". ", text->str[i])));
    }
}
