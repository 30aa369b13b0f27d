#include "base/decode.h"

#include "base/limits.h"
#include "base/unpack.h"

#include <errno.h>

#define SNIFF_BYTES 4096

struct Decoder {
    Unpacker *unpacker;
    Slice first; /* the block that was read to tell the encoding */
    size_t start;

    bool is_utf16;
    GIConv from_utf16;
    GString *waiting; /* UTF-16 not yet converted: half a character at most, between calls */
    GString *converted;

    bool has_mac_lines; /* carriage returns end its lines, and become line feeds */
    GString *relined;
};

/* Without a mark, UTF-16 shows as a NUL in every other byte of mostly ASCII text. */
static const char *sniff_utf16(Slice head)
{
    if (slice_starts(head, "\xff\xfe"))
        return "UTF-16LE";
    if (slice_starts(head, "\xfe\xff"))
        return "UTF-16BE";

    size_t nuls[2] = { 0, 0 };
    for (size_t i = 0; i < head.len; i++)
        nuls[i % 2] += head.data[i] == '\0';
    for (size_t side = 0; side < 2; side++)
        if (nuls[side] > head.len * 2 / 5 && nuls[!side] <= head.len / 100)
            return side ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

/*
 * NUL bytes do not make a file binary: a log that was rotated in place starts with a run of
 * them. Other controls that no terminal output uses do, once they are one byte in twenty.
 */
static bool looks_binary(Slice head)
{
    size_t odd = 0, counted = 0;
    for (size_t i = 0; i < head.len; i++) {
        char byte = head.data[i];
        counted += byte != '\0';
        odd += byte && g_ascii_iscntrl(byte) && !strchr("\a\b\t\n\v\f\r\x0e\x0f\x1b", byte);
    }
    return odd > 2 && odd > counted / 20;
}

static void *refuse_binary(const Input *input, GError **error)
{
    error_set(error, ERROR_BINARY,
              "%s is a binary file; give text, plain or compressed with gzip, xz, zstd or bzip2",
              input->name);
    return NULL;
}

static Decoder *open_decoder(Input *input, GError **error)
{
    g_autoptr(Decoder) decoder = g_new0(Decoder, 1);
    decoder->waiting = g_string_new(NULL);
    decoder->converted = g_string_new(NULL);
    decoder->relined = g_string_new(NULL);
    decoder->unpacker = unpacker_new(input, error);
    if (!decoder->unpacker || !unpacker_next(decoder->unpacker, &decoder->first, error))
        return NULL;

    Slice head = slice_head(decoder->first, SNIFF_BYTES);
    if (slice_equal(slice_head(head, 4), (Slice){ "\xff\xfe\0\0", 4 }) ||
        slice_equal(slice_head(head, 4), (Slice){ "\0\0\xfe\xff", 4 })) {
        error_set(error, ERROR_FAILED, "%s is in UTF-32; save it as UTF-8", input->name);
        return NULL;
    }

    const char *utf16 = sniff_utf16(head);
    if (utf16) {
        decoder->is_utf16 = true;
        decoder->from_utf16 = g_iconv_open("UTF-8", utf16);
        if (slice_starts(head, "\xff\xfe") || slice_starts(head, "\xfe\xff"))
            decoder->start = 2;
    } else if (looks_binary(head)) {
        return refuse_binary(input, error);
    } else if (slice_starts(head, "\xef\xbb\xbf")) {
        decoder->start = 3;
    }
    decoder->first = slice_skip(decoder->first, decoder->start);
    return g_steal_pointer(&decoder);
}

/*
 * Among line feeds a carriage return redraws a line, and a progress bar may do so for long. So it
 * only ends lines in a text that has no line feed at all, but for one as its very last byte.
 */
static bool has_mac_lines(Input *input)
{
    g_autoptr(Decoder) scout = open_decoder(input, NULL);
    bool has_return = false;
    char last = '\0';
    for (Slice block; scout && decoder_next(scout, &block, NULL) && block.len;) {
        if (last == '\n' || memchr(block.data, '\n', block.len - 1))
            return false;
        last = block.data[block.len - 1];
        has_return |=
            memchr(block.data, '\r', block.len - 1 - (last == '\n' && block.len > 1)) != NULL;
    }
    return has_return;
}

Decoder *decoder_new(Input *input, GError **error)
{
    Decoder *decoder = open_decoder(input, error);
    if (decoder && memchr(decoder->first.data, '\r', decoder->first.len))
        decoder->has_mac_lines = has_mac_lines(input);
    return decoder;
}

void decoder_free(Decoder *decoder)
{
    if (decoder->is_utf16)
        g_iconv_close(decoder->from_utf16);
    g_clear_pointer(&decoder->unpacker, unpacker_free);
    g_string_free(decoder->waiting, true);
    g_string_free(decoder->converted, true);
    g_string_free(decoder->relined, true);
    g_free(decoder);
}

size_t decoder_start(const Decoder *decoder)
{
    return decoder->start;
}

static Slice convert_utf16(Decoder *decoder, Slice block)
{
    slice_append(decoder->waiting, block);
    char *in = decoder->waiting->str;
    size_t in_left = decoder->waiting->len;

    /* Two bytes of UTF-16 make at most three of UTF-8. */
    g_string_set_size(decoder->converted, in_left * 2);
    char *out = decoder->converted->str;
    size_t out_left = decoder->converted->len;

    while (g_iconv(decoder->from_utf16, &in, &in_left, &out, &out_left) == (size_t)-1 &&
           errno == EILSEQ) {
        in += 2;
        in_left -= 2;
        out_left -= 3;
        out += g_unichar_to_utf8(0xfffd, out);
    }
    g_string_erase(decoder->waiting, 0, in - decoder->waiting->str);
    return (Slice){ decoder->converted->str, (size_t)(out - decoder->converted->str) };
}

static Slice convert_returns(Decoder *decoder, Slice block)
{
    GString *text = g_string_truncate(decoder->relined, 0);
    slice_append(text, block);
    for (size_t i = 0; i < text->len; i++)
        if (text->str[i] == '\r')
            text->str[i] = '\n';
    return slice_of_string(text);
}

bool decoder_next(Decoder *decoder, Slice *block, GError **error)
{
    do {
        *block = decoder->first;
        decoder->first.len = 0;
        if (!block->len && !unpacker_next(decoder->unpacker, block, error))
            return false;
        if (!block->len)
            break;
        if (decoder->is_utf16)
            *block = convert_utf16(decoder, *block);
    } while (!block->len);

    if (decoder->has_mac_lines)
        *block = convert_returns(decoder, *block);
    return true;
}

static bool changes_nothing(const Decoder *decoder)
{
    return unpacker_is_plain(decoder->unpacker) && !decoder->is_utf16 && !decoder->has_mac_lines;
}

bool decode_is_plain(Input *input)
{
    g_autoptr(Decoder) decoder = decoder_new(input, NULL);
    return decoder && changes_nothing(decoder);
}

static bool copy_text(Decoder *decoder, Input *copy, Job *job, GError **error)
{
    Slice block;
    for (uint64_t size = 0; decoder_next(decoder, &block, error); size += block.len) {
        if (!block.len)
            return true;
        if (!job_step(job, "Unpacking megabytes:", size >> 20, 0, error) ||
            !input_append(copy, block, error))
            return false;
    }
    return false;
}

Input *decode_to_plain(Input *input, Job *job, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input, error);
    if (!decoder)
        return NULL;
    if (changes_nothing(decoder))
        return input_ref(input);

    g_autoptr(Input) copy = input_new_scratch(input->name, error);
    if (!copy)
        return NULL;
    copy->path = g_strdup(input->path);
    job_offer(job, input_ref(copy), (GDestroyNotify)input_unref);

    g_autoptr(GError) cause = NULL;
    if (!copy_text(decoder, copy, job, &cause)) {
        if (!error_is(cause, ERROR_DAMAGED) || !input_size(copy)) {
            error_pass(error, &cause);
            return NULL;
        }
        job_notice(job, "%s. Only what precedes the break was read", cause->message);
    }

    /* Binary data can start as UTF-16 does. Readers must find nothing more to decode. */
    return decode_is_plain(copy) ? g_steal_pointer(&copy) : refuse_binary(input, error);
}

GString *decode_all(Input *input, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input, error);
    g_autoptr(GString) text = g_string_new(NULL);
    Slice block;
    while (decoder && decoder_next(decoder, &block, error)) {
        if (!block.len)
            return g_steal_pointer(&text);
        if (text->len + block.len > LIMIT_WHOLE_FILE_BYTES) {
            error_set(error, ERROR_FAILED, "%s is larger than %zu MB; split it", input->name,
                      LIMIT_WHOLE_FILE_BYTES >> 20);
            break;
        }
        slice_append(text, block);
    }
    return NULL;
}
