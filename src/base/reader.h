/* Reads the text of an input line by line. A reader belongs to one thread. */
#pragma once

#include "base/input.h"

typedef struct Reader Reader;

typedef struct {
    Slice text;      /* without its line feed; lent until the next line is read */
    size_t number;   /* from 1, counting line feeds only */
    uint64_t offset; /* of its first byte; in plain input, an offset in the file */
    bool is_cut;     /* it was longer than the reader's limit, and this is its start */
    bool is_ended;   /* by a line feed, as every line but perhaps the last is */
} Line;

Reader *reader_new(Input *input, size_t max_line, GError **error);
void reader_free(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

/* False at the end and on error: reader_finish() tells which. */
bool reader_next(Reader *reader, Line *line);
bool reader_finish(Reader *reader, GError **error);

/* The offset just past the last line that was read. */
uint64_t reader_offset(const Reader *reader);
