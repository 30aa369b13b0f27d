/*
 * Streams the bytes of an input with its compression (gzip, xz, zstd, bzip2) undone. The kind is
 * told by content, never by name. An unpacker belongs to one thread.
 */
#pragma once

#include "base/input.h"

typedef struct Unpacker Unpacker;

Unpacker *unpacker_new(Input *input);

/* NULL unless @input is a zip or tar archive, compressed or not. Its members come one by one. */
Unpacker *unpacker_new_archive(Input *input);

void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/* True when the stream is the input's own bytes. */
bool unpacker_is_plain(const Unpacker *unpacker);

/* Lends the next block, an empty one at the end. A stream that breaks off is ERROR_DAMAGED. */
bool unpacker_next(Unpacker *unpacker, Slice *block, GError **error);

/* Moves on to the next regular file, and lends its path; NULL at the end, and on error. */
const char *unpacker_next_member(Unpacker *unpacker, GError **error);

/* Whether parts of the archive so far were no members, and have been passed over. */
bool unpacker_has_skipped(const Unpacker *unpacker);

/* How many bytes @input may expand to, and the error for one that goes past that. */
uint64_t unpack_allowance(const Input *input);
bool unpack_refuse_expansion(const char *name, GError **error);

/* Compresses @bytes as one gzip member. Members joined end to end are a gzip file. */
GBytes *gzip_compress(Slice bytes, GError **error);
