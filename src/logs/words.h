/*
 * Walks through the runs of ASCII letters and digits in the start of a line. It finds where they
 * begin and end for 64 bytes at once, since this is done for every word of every new line.
 */
#pragma once

#include "base/idmap.h"
#include "base/vector.h"

/* What a line is about shows within this much of it. The rest is arguments or data. */
#define WORDS_READ_BYTES 600

#define WORDS_BLOCK_BYTES 64

typedef struct {
    Slice line;       /* lies in @copy, as the words do */
    size_t block_end; /* of the block that @edges is about */
    uint64_t edges;   /* the starts and ends in it that are still to come */
    bool ends_in_word;
    char copy[WORDS_READ_BYTES + WORDS_BLOCK_BYTES];
} Words;

static inline void words_start(Words *words, Slice line)
{
    words->line = vector_pad(words->copy, slice_head(line, WORDS_READ_BYTES));
    memset(words->copy + words->line.len, 0, WORDS_BLOCK_BYTES);
    words->block_end = 0;
    words->edges = 0;
    words->ends_in_word = false;
}

/* Moves on to the next block that has an edge, if there is one. */
static inline bool words_fill(Words *words)
{
    while (!words->edges && words->block_end <= words->line.len) {
        uint64_t inside = 0;
        for (unsigned at = 0; at < WORDS_BLOCK_BYTES; at += VECTOR_BYTES) {
            Vector bytes = vector_load(words->copy + words->block_end + at);
            inside |= (uint64_t)vector_bits(vector_letters(bytes) | vector_digits(bytes)) << at;
        }
        words->edges = inside ^ (inside << 1 | words->ends_in_word);
        words->ends_in_word = inside >> (WORDS_BLOCK_BYTES - 1);
        words->block_end += WORDS_BLOCK_BYTES;
    }
    return words->edges;
}

static inline size_t words_next_edge(Words *words)
{
    if (!words->edges && !words_fill(words))
        return words->line.len;
    size_t place = words->block_end - WORDS_BLOCK_BYTES + (size_t)__builtin_ctzll(words->edges);
    words->edges &= words->edges - 1;
    return place;
}

/* Empty at the end. */
static inline Slice words_next(Words *words)
{
    size_t start = words_next_edge(words);
    return (Slice){ words->copy + start, words_next_edge(words) - start };
}

/* Both hashes take a word from words_next(). */
static inline uint64_t word_hash(Slice word)
{
    if (word.len > VECTOR_BYTES)
        return hash_slice(word);
    return vector_hash(1, vector_head(vector_load(word.data), word.len));
}

/* Only a vector's worth of the word counts. */
static inline uint64_t word_hash_in_lower_case(Slice word)
{
    return vector_hash(1, vector_head(vector_load(word.data) | ' ', MIN(word.len, VECTOR_BYTES)));
}
