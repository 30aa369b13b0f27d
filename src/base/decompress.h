/*
 * Expands gzip, xz, zstd and bzip2 with their own libraries. libarchive can too, but it drops the
 * last 64 KB before a break, and the end of a log that was cut off is the part that matters. A
 * decompressor belongs to one thread.
 */
#pragma once

#include "base/input.h"

typedef struct Decompressor Decompressor;

/* Borrows @input. NULL if it is not compressed. */
Decompressor *decompressor_new(const Input *input);
void decompressor_free(Decompressor *decompressor);

/*
 * The next @block, which is empty at the end. Returns NULL or, once all that precedes it has been
 * given, what is wrong with the data.
 */
const char *decompressor_next(Decompressor *decompressor, Slice *block);
