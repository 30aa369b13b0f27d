#include "base/decode.h"

#include "base/limits.h"
#include "base/unpack.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#define BINARY_CHECK_BYTES 4096

#define CHUNK_UNITS 1024

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UConverter, ucnv_close)

struct Decoder {
    Unpacker *unpacker;
    Slice first; /* the block that was read to tell the encoding */
    size_t start;
    UConverter *converter; /* NULL where the bytes pass as they are */
    GString *converted;

    bool has_mac_lines; /* carriage returns end its lines, and become line feeds */
    GString *relined;
};

/* "UTF-16LE" or the like; NULL for 8-bit text. Takes a byte-order mark off *@text. */
static const char *detect_wide_charset(Slice *text)
{
    UErrorCode status = U_ZERO_ERROR;
    Slice head = slice_head(*text, BINARY_CHECK_BYTES);
    int32_t mark = 0;
    const char *name = ucnv_detectUnicodeSignature(head.data, (int32_t)head.len, &mark, &status);
    if (name && g_str_has_prefix(name, "UTF-") && !g_str_equal(name, "UTF-7")) {
        *text = slice_skip(*text, (size_t)mark);
        return g_str_equal(name, "UTF-8") ? NULL : name;
    }

    /* ICU's detector judges by 15 characters, and takes the output of find -print0 for UTF-16. */
    size_t nuls[2] = { 0, 0 };
    for (size_t i = 0; i < head.len; i++)
        nuls[i % 2] += head.data[i] == '\0';
    for (size_t side = 0; side < 2; side++)
        if (nuls[side] > head.len * 2 / 5 && nuls[!side] <= head.len / 100)
            return side ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

/*
 * Windows-1252 has all the letters of Latin-1. No detector is asked: a name or a line is too short
 * for statistics, and one log mixes the output of many programs.
 */
static void read_as_windows_1252(const void *context G_GNUC_UNUSED, UConverterToUnicodeArgs *args,
                                 const char *bytes, int32_t length, UConverterCallbackReason reason,
                                 UErrorCode *status)
{
    if (reason > UCNV_IRREGULAR)
        return;
    *status = U_ZERO_ERROR;
    g_autoptr(UConverter) windows = ucnv_open("windows-1252", status);
    UChar units[CHUNK_UNITS];
    int32_t count = ucnv_toUChars(windows, units, CHUNK_UNITS, bytes, length, status);
    ucnv_cbToUWriteUChars(args, units, count, 0, status);
}

/* Only a listed name is opened, since ICU would take any other for the name of a file. */
static UConverter *converter_new(const char *charset)
{
    UErrorCode status = U_ZERO_ERROR;
    bool is_known = charset && ucnv_countAliases(charset, &status);
    UConverter *converter = is_known ? ucnv_open(charset, &status) : NULL;
    status = U_ZERO_ERROR;
    if (!converter)
        converter = ucnv_open("UTF-8", &status);
    if (ucnv_getMinCharSize(converter) == 1)
        ucnv_setToUCallBack(converter, read_as_windows_1252, NULL, NULL, NULL, &status);
    g_assert(U_SUCCESS(status));
    return converter;
}

/* Here all bytes become text. Unless @is_last, the converter holds back half a character. */
static void convert(UConverter *from, Slice bytes, bool is_last, GString *out)
{
    UErrorCode status = U_ZERO_ERROR;
    g_autoptr(UConverter) to = ucnv_open("UTF-8", &status);
    UChar pivot[CHUNK_UNITS], *pivot_read = pivot, *pivot_written = pivot;
    const char *source = bytes.len ? bytes.data : "", *end = source + bytes.len;
    do {
        char chunk[CHUNK_UNITS], *target = chunk;
        status = U_ZERO_ERROR;
        ucnv_convertEx(to, from, &target, chunk + sizeof chunk, &source, end, pivot, &pivot_read,
                       &pivot_written, pivot + CHUNK_UNITS, false, (UBool)is_last, &status);
        g_string_append_len(out, chunk, target - chunk);
    } while (status == U_BUFFER_OVERFLOW_ERROR);
}

void decode_append(GString *out, Slice bytes, const char *charset)
{
    if (!charset && g_utf8_validate_len(bytes.data, bytes.len, NULL)) {
        slice_append(out, bytes);
        return;
    }
    g_autoptr(UConverter) converter = converter_new(charset);
    convert(converter, bytes, true, out);
}

char *decode_text(Slice bytes, const char *charset)
{
    GString *text = g_string_sized_new(bytes.len);
    decode_append(text, bytes, charset);
    return g_string_free(text, false);
}

char *decode_contents(Slice bytes)
{
    const char *charset = bytes.len ? detect_wide_charset(&bytes) : NULL;
    return decode_text(bytes, charset);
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
    decoder->converted = g_string_new(NULL);
    decoder->relined = g_string_new(NULL);
    decoder->unpacker = unpacker_new(input);
    if (!unpacker_next(decoder->unpacker, &decoder->first, error))
        return NULL;

    size_t size = decoder->first.len;
    const char *charset = size ? detect_wide_charset(&decoder->first) : NULL;
    decoder->start = size - decoder->first.len;
    if (charset)
        decoder->converter = converter_new(charset);
    else if (looks_binary(slice_head(decoder->first, BINARY_CHECK_BYTES)))
        return refuse_binary(input, error);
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
    g_clear_pointer(&decoder->converter, ucnv_close);
    g_clear_pointer(&decoder->unpacker, unpacker_free);
    g_string_free(decoder->converted, true);
    g_string_free(decoder->relined, true);
    g_free(decoder);
}

size_t decoder_start(const Decoder *decoder)
{
    return decoder->start;
}

void decoder_require_utf8(Decoder *decoder)
{
    if (!decoder->converter)
        decoder->converter = converter_new(NULL);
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
        if (!block->len || !decoder->converter)
            break;
        convert(decoder->converter, *block, false, g_string_truncate(decoder->converted, 0));
        *block = slice_of_string(decoder->converted);
    } while (!block->len);

    if (decoder->has_mac_lines)
        *block = convert_returns(decoder, *block);
    return true;
}

static bool changes_nothing(const Decoder *decoder)
{
    return unpacker_is_plain(decoder->unpacker) && !decoder->converter && !decoder->has_mac_lines;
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
        job_notice(job, "%s. Only the part before the damage was read", cause->message);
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
