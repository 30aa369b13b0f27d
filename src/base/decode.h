/*
 * Turns bytes into text, with ICU. The decode_ functions are safe from any thread, and a Decoder
 * belongs to one.
 */
#pragma once

#include "base/input.h"

/*
 * Appends @bytes as valid UTF-8. @charset is what they are declared to be in; NULL, or a name that
 * is not known, stands for UTF-8. A byte that it does not allow is read as Windows-1252.
 */
void decode_append(GString *out, Slice bytes, const char *charset);
char *decode_text(Slice bytes, const char *charset);

/* Likewise for all the bytes of a file, which may have a byte-order mark or be UTF-16. */
char *decode_contents(Slice bytes);

/*
 * Streams an input: unpacked, without its byte-order mark, and with UTF-16 and UTF-32 turned into
 * UTF-8. Where only carriage returns end the lines, they become line feeds. Other bytes pass as
 * they are, so that an offset in the stream is one in the file.
 */
typedef struct Decoder Decoder;

/* Refuses a binary file. */
Decoder *decoder_new(Input *input, GError **error);
void decoder_free(Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

/* From now on, the other bytes are converted too, as by decode_append(). */
void decoder_require_utf8(Decoder *decoder);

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
