#include "base/reader.h"

#include "base/decode.h"

struct Reader {
    Decoder *decoder;
    size_t max_line;
    Slice block;     /* what is left of the decoder's last block */
    GString *joined; /* a line that spans blocks */
    size_t number;
    uint64_t offset;
    GError *error;
};

Reader *reader_new(Input *input, size_t max_line, GError **error)
{
    Decoder *decoder = decoder_new(input, error);
    if (!decoder)
        return NULL;

    Reader *reader = g_new0(Reader, 1);
    reader->decoder = decoder;
    reader->max_line = max_line;
    reader->joined = g_string_new(NULL);
    reader->offset = decoder_start(decoder);
    return reader;
}

void reader_free(Reader *reader)
{
    decoder_free(reader->decoder);
    g_string_free(reader->joined, true);
    g_clear_error(&reader->error);
    g_free(reader);
}

static bool fill(Reader *reader)
{
    if (!reader->block.len && !reader->error)
        decoder_next(reader->decoder, &reader->block, &reader->error);
    return reader->block.len && !reader->error;
}

bool reader_next(Reader *reader, Line *line)
{
    size_t length = 0;
    *line = (Line){ .number = reader->number + 1, .offset = reader->offset };

    while (!line->is_ended && fill(reader)) {
        size_t available = reader->block.len;
        Slice piece = slice_cut(&reader->block, '\n');
        line->is_ended = piece.len < available;
        if (line->is_ended && length == 0) {
            line->text = slice_head(piece, reader->max_line);
        } else {
            g_string_truncate(reader->joined, length);
            slice_append(reader->joined, slice_head(piece, reader->max_line - reader->joined->len));
            line->text = slice_of_string(reader->joined);
        }
        length += piece.len;
    }
    if (reader->error || (!line->is_ended && length == 0))
        return false;

    line->is_cut = length > reader->max_line;
    reader->offset += length + line->is_ended;
    reader->number++;
    return true;
}

bool reader_finish(Reader *reader, GError **error)
{
    return !reader->error || error_pass(error, &reader->error);
}

uint64_t reader_offset(const Reader *reader)
{
    return reader->offset;
}
