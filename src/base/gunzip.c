#include "base/gunzip.h"

#include <zlib.h>

#define BLOCK_SIZE 131072

/* Added to the size of the window, it asks zlib for gzip's framing. */
#define GZIP_FRAMING 16
#define GZIP_FIRST_BYTE 0x1f

struct Gunzip {
    const Input *input;
    uint64_t offset;
    z_stream stream;
    int status;
    unsigned char packed[BLOCK_SIZE], text[BLOCK_SIZE];
};

Gunzip *gunzip_new(const Input *input)
{
    Gunzip *gunzip = g_new0(Gunzip, 1);
    gunzip->input = input;
    gunzip->status = inflateInit2(&gunzip->stream, MAX_WBITS + GZIP_FRAMING);
    return gunzip;
}

void gunzip_free(Gunzip *gunzip)
{
    inflateEnd(&gunzip->stream);
    g_free(gunzip);
}

/* Joined files are one stream after another. Anything else after a stream is padding. */
static bool can_go_on(Gunzip *gunzip)
{
    z_stream *stream = &gunzip->stream;
    if (!stream->avail_in) {
        gssize got = input_read(gunzip->input, gunzip->offset, gunzip->packed, BLOCK_SIZE, NULL);
        stream->next_in = gunzip->packed;
        stream->avail_in = (unsigned)MAX(got, 0);
        gunzip->offset += stream->avail_in;
    }
    if (gunzip->status == Z_STREAM_END && stream->avail_in && *stream->next_in == GZIP_FIRST_BYTE)
        gunzip->status = inflateReset(stream);
    return gunzip->status == Z_OK;
}

const char *gunzip_next(Gunzip *gunzip, Slice *block)
{
    z_stream *stream = &gunzip->stream;
    stream->next_out = gunzip->text;
    stream->avail_out = BLOCK_SIZE;
    while (stream->avail_out && can_go_on(gunzip))
        gunzip->status = inflate(stream, Z_NO_FLUSH);

    *block = (Slice){ (const char *)gunzip->text, BLOCK_SIZE - stream->avail_out };
    if (block->len || gunzip->status == Z_STREAM_END)
        return NULL;
    return stream->msg ? stream->msg : "it ends too soon";
}
