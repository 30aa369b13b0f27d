/*
 * Streams the bytes of an input with its compression (gzip, xz, zstd, bzip2) undone. The kind is
 * told by content, never by name. An unpacker belongs to one thread.
 */
#pragma once

#include "base/input.h"

typedef struct Unpacker Unpacker;

Unpacker *unpacker_new(Input *input, GError **error);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/* True when the stream is the input's own bytes. */
bool unpacker_is_plain(const Unpacker *unpacker);

/* Lends the next block, an empty one at the end. A stream that breaks off is ERROR_DAMAGED. */
bool unpacker_next(Unpacker *unpacker, Slice *block, GError **error);

/* Compresses @bytes as one gzip member. Members joined end to end are a gzip file. */
GBytes *gzip_compress(Slice bytes, GError **error);
