#include "base/unpack.h"

#include "tests/unit/unit.h"

/* RFC 1952's header, a stored block that holds "abc", then its CRC-32 and its length. */
#define GZIP_ABC                                                                                   \
    "\x1f\x8b\x08\0\0\0\0\0\0\x03"                                                                 \
    "\x01\x03\0\xfc\xff"                                                                           \
    "abc"                                                                                          \
    "\xc2\x41\x24\x35\x03\0\0\0"

static char *unpack(Slice bytes, GError **error)
{
    g_autoptr(Input) input = unit_input(bytes);
    g_autoptr(Unpacker) unpacker = unpacker_new(input);
    g_autoptr(GString) text = g_string_new(NULL);
    for (Slice block; unpacker_next(unpacker, &block, error);) {
        if (!block.len)
            return g_strdup(text->str);
        slice_append(text, block);
    }
    return NULL;
}

TEST(gzip_is_known_by_its_content)
{
    assert_new_str_eq(unpack(BYTES(GZIP_ABC), NULL), "abc");
    assert_new_str_eq(unpack(BYTES("abc"), NULL), "abc");
}

TEST(gzip_members_end_to_end_are_one_stream)
{
    assert_new_str_eq(unpack(BYTES(GZIP_ABC GZIP_ABC), NULL), "abcabc");
}

TEST(what_is_compressed_comes_back)
{
    const char *const texts[] = { "", "one line\n" };
    for (EACH(text, texts)) {
        g_autoptr(GBytes) gzip = gzip_compress(slice_of(*text), NULL);
        Slice bytes = { g_bytes_get_data(gzip, NULL), g_bytes_get_size(gzip) };
        assert_new_str_eq(unpack(bytes, NULL), *text);
    }
}

TEST(a_stream_that_breaks_off_is_damaged)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(unpack(slice_head(BYTES(GZIP_ABC), 16), &error));
    ck_assert(error_is(error, ERROR_DAMAGED));
    assert_error_has(error, "sample is truncated");
}
