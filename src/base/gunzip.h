/*
 * Expands gzip with zlib. libarchive can too, but it drops the last 64 KB before a break, and the
 * end of a log that was cut off is the part that matters.
 */
#pragma once

#include "base/input.h"

typedef struct Gunzip Gunzip;

/* Borrows @input. */
Gunzip *gunzip_new(const Input *input);
void gunzip_free(Gunzip *gunzip);

/* The next @block, which is empty at the end. Returns NULL, or what is wrong with the data. */
const char *gunzip_next(Gunzip *gunzip, Slice *block);
