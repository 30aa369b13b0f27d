/*
 * Streams an input as text: unpacked, without its byte-order mark, and with UTF-16 turned into
 * UTF-8. Where only carriage returns end the lines, they become line feeds. Other bytes pass as
 * they are. A decoder belongs to one thread.
 */
#pragma once

#include "base/input.h"

typedef struct Decoder Decoder;

/* Refuses a binary file. */
Decoder *decoder_new(Input *input, GError **error);
void decoder_free(Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

/* Lends the next block, an empty one at the end. */
bool decoder_next(Decoder *decoder, Slice *block, GError **error);

/* Where in the input's own bytes the text starts: past a byte-order mark. */
size_t decoder_start(const Decoder *decoder);

/* Whether the input's own bytes, so far as it has any, are text. */
bool decode_is_plain(Input *input);

/*
 * An input whose own bytes are the text: @input itself if it is plain, or else a scratch copy.
 * Of a stream that breaks off it keeps what can be read, and says so in a notice.
 */
Input *decode_to_plain(Input *input, Job *job, GError **error);

/* All the text of a small file, such as a list or a theme. */
GString *decode_all(Input *input, GError **error);
