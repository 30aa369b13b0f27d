#include "base/decompress.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#define BLOCK_SIZE 131072
#define SIGNATURE_BYTES 6

/* Added to the size of the window, it asks zlib for gzip's framing. */
#define GZIP_FRAMING 16

#define BROKEN_DATA "its data is corrupt"

/* Joined files are one member after another. */
typedef struct {
    bool (*starts_member)(Slice head);
    void (*begin)(Decompressor *self);
    /* Expands some of what is waiting, and returns whether the member has ended. */
    bool (*step)(Decompressor *self);
    void (*end)(Decompressor *self);
} Codec;

struct Decompressor {
    const Input *input;
    const Codec *codec;
    uint64_t offset; /* in the input, of what is waiting */
    Slice waiting;
    size_t filled; /* of @text */
    bool is_in_member;
    const char *fault;
    union {
        z_stream gzip;
        lzma_stream xz;
        bz_stream bzip2;
        struct {
            ZSTD_DStream *stream;
            size_t wanted;
        } zstd;
    };
    char packed[BLOCK_SIZE], text[BLOCK_SIZE];
};

static void advance(Decompressor *self, size_t unread, size_t room)
{
    g_assert(unread <= self->waiting.len && room <= BLOCK_SIZE - self->filled);
    self->offset += self->waiting.len - unread;
    self->waiting = slice_skip(self->waiting, self->waiting.len - unread);
    self->filled = BLOCK_SIZE - room;
}

static bool gzip_starts_member(Slice head)
{
    return slice_starts(head, "\x1f\x8b");
}

static void gzip_begin(Decompressor *self)
{
    self->gzip = (z_stream){ 0 };
    inflateInit2(&self->gzip, MAX_WBITS + GZIP_FRAMING);
}

static bool gzip_step(Decompressor *self)
{
    z_stream *stream = &self->gzip;
    stream->next_in = (const Bytef *)self->waiting.data;
    stream->avail_in = (unsigned)self->waiting.len;
    stream->next_out = (Bytef *)self->text + self->filled;
    stream->avail_out = (unsigned)(BLOCK_SIZE - self->filled);
    int status = inflate(stream, Z_NO_FLUSH);
    advance(self, stream->avail_in, stream->avail_out);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        self->fault = stream->msg ? stream->msg : BROKEN_DATA;
    return status == Z_STREAM_END;
}

static void gzip_end(Decompressor *self)
{
    inflateEnd(&self->gzip);
}

static bool xz_starts_member(Slice head)
{
    return slice_starts(head, "\xfd\x37zXZ");
}

static void xz_begin(Decompressor *self)
{
    self->xz = (lzma_stream)LZMA_STREAM_INIT;
    if (lzma_stream_decoder(&self->xz, UINT64_MAX, 0) != LZMA_OK)
        self->fault = "there is no memory to expand it";
}

static bool xz_step(Decompressor *self)
{
    lzma_stream *stream = &self->xz;
    stream->next_in = (const uint8_t *)self->waiting.data;
    stream->avail_in = self->waiting.len;
    stream->next_out = (uint8_t *)self->text + self->filled;
    stream->avail_out = BLOCK_SIZE - self->filled;
    lzma_ret status = lzma_code(stream, LZMA_RUN);
    advance(self, stream->avail_in, stream->avail_out);
    if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR)
        self->fault = BROKEN_DATA;
    return status == LZMA_STREAM_END;
}

static void xz_end(Decompressor *self)
{
    lzma_end(&self->xz);
}

/* pzstd starts with a frame that is to be skipped, and there are sixteen kinds of those. */
static bool zstd_starts_member(Slice head)
{
    return slice_starts(head, "\x28\xb5\x2f\xfd") ||
           (head.len && (head.data[0] & 0xf0) == 0x50 &&
            slice_starts(slice_skip(head, 1), "\x2a\x4d\x18"));
}

static void zstd_begin(Decompressor *self)
{
    self->zstd.stream = ZSTD_createDStream();
    self->zstd.wanted = ZSTD_initDStream(self->zstd.stream);
}

/* A call that fails gives nothing, so each gets no more than the one block that it asks for. */
static bool zstd_step(Decompressor *self)
{
    ZSTD_inBuffer in = { self->waiting.data, MIN(self->waiting.len, self->zstd.wanted), 0 };
    ZSTD_outBuffer out = { self->text, BLOCK_SIZE, self->filled };
    self->zstd.wanted = ZSTD_decompressStream(self->zstd.stream, &out, &in);
    advance(self, self->waiting.len - in.pos, BLOCK_SIZE - out.pos);
    if (ZSTD_isError(self->zstd.wanted))
        self->fault = ZSTD_getErrorName(self->zstd.wanted);
    return self->zstd.wanted == 0;
}

static void zstd_end(Decompressor *self)
{
    ZSTD_freeDStream(self->zstd.stream);
}

static bool bzip2_starts_member(Slice head)
{
    return slice_starts(head, "BZh") && head.len > 3 && g_ascii_isdigit(head.data[3]);
}

static void bzip2_begin(Decompressor *self)
{
    self->bzip2 = (bz_stream){ 0 };
    BZ2_bzDecompressInit(&self->bzip2, 0, 0);
}

static bool bzip2_step(Decompressor *self)
{
    bz_stream *stream = &self->bzip2;
    stream->next_in = (char *)self->waiting.data;
    stream->avail_in = (unsigned)self->waiting.len;
    stream->next_out = self->text + self->filled;
    stream->avail_out = (unsigned)(BLOCK_SIZE - self->filled);
    int status = BZ2_bzDecompress(stream);
    advance(self, stream->avail_in, stream->avail_out);
    if (status != BZ_OK && status != BZ_STREAM_END)
        self->fault = BROKEN_DATA;
    return status == BZ_STREAM_END;
}

static void bzip2_end(Decompressor *self)
{
    BZ2_bzDecompressEnd(&self->bzip2);
}

static const Codec codecs[] = {
    { gzip_starts_member, gzip_begin, gzip_step, gzip_end },
    { xz_starts_member, xz_begin, xz_step, xz_end },
    { zstd_starts_member, zstd_begin, zstd_step, zstd_end },
    { bzip2_starts_member, bzip2_begin, bzip2_step, bzip2_end },
};

static const Codec *codec_at(const Input *input, uint64_t offset)
{
    char head[SIGNATURE_BYTES];
    gssize got = input_read(input, offset, head, sizeof head, NULL);
    for (size_t i = 0; got > 0 && i < G_N_ELEMENTS(codecs); i++)
        if (codecs[i].starts_member((Slice){ head, (size_t)got }))
            return &codecs[i];
    return NULL;
}

Decompressor *decompressor_new(const Input *input)
{
    if (!codec_at(input, 0))
        return NULL;
    Decompressor *self = g_new0(Decompressor, 1);
    self->input = input;
    return self;
}

void decompressor_free(Decompressor *self)
{
    if (self->is_in_member)
        self->codec->end(self);
    g_free(self);
}

/* Returns whether anything is waiting. */
static bool refill(Decompressor *self)
{
    if (!self->waiting.len) {
        gssize got = input_read(self->input, self->offset, self->packed, BLOCK_SIZE, NULL);
        self->waiting = (Slice){ self->packed, (size_t)MAX(got, 0) };
        if (got < 0)
            self->fault = "read error";
    }
    return self->waiting.len > 0;
}

/* NULs between members and after the last are padding. Anything else may have been text. */
static bool begin_member(Decompressor *self)
{
    while (refill(self) && !self->waiting.data[0])
        advance(self, self->waiting.len - 1, BLOCK_SIZE - self->filled);
    if (!self->waiting.len)
        return false;

    self->codec = codec_at(self->input, self->offset);
    if (!self->codec) {
        self->fault = "other bytes follow the compressed data";
        return false;
    }
    self->codec->begin(self);
    self->is_in_member = true;
    return true;
}

static void expand_some(Decompressor *self)
{
    uint64_t offset = self->offset;
    size_t filled = self->filled;
    refill(self);
    if (self->codec->step(self)) {
        self->codec->end(self);
        self->is_in_member = false;
    } else if (!self->fault && self->offset == offset && self->filled == filled) {
        self->fault = "it ends too soon";
    }
}

const char *decompressor_next(Decompressor *self, Slice *block)
{
    self->filled = 0;
    while (self->filled < BLOCK_SIZE && !self->fault && (self->is_in_member || begin_member(self)))
        expand_some(self);
    *block = (Slice){ self->text, self->filled };
    return self->filled ? NULL : self->fault;
}
