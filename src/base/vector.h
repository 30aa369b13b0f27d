/*
 * Tests sixteen bytes of text at once. These are the compiler's vector types, which become SSE2 or
 * NEON where the processor has that, and plain code elsewhere.
 */
#pragma once

#include "base/idmap.h"

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define VECTOR_BYTES 16

/* The bytes are signed, so those past ASCII are below 0. A comparison gives -1 or 0 in each. */
typedef signed char Vector __attribute__((vector_size(VECTOR_BYTES)));

/* How many NULs must follow a text for a vector to be loaded at its end, or just past it. */
#define VECTOR_PADDING 32

/* Copies @text to @to, and the padding after it. */
static inline Slice vector_pad(char *to, Slice text)
{
    if (text.len)
        memcpy(to, text.data, text.len);
    memset(to + text.len, 0, VECTOR_PADDING);
    return (Slice){ to, text.len };
}

static inline Vector vector_load(const char *from)
{
    Vector bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

/* The first @count of @bytes, and NULs for the rest. */
static inline Vector vector_head(Vector bytes, size_t count)
{
    static const char ones[2 * VECTOR_BYTES] = "\xff\xff\xff\xff\xff\xff\xff\xff"
                                               "\xff\xff\xff\xff\xff\xff\xff\xff";
    return bytes & vector_load(ones + VECTOR_BYTES - count);
}

/* Folds @bytes into a running @hash. */
static inline uint64_t vector_hash(uint64_t hash, Vector bytes)
{
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return hash_mix(hash_mix(hash, halves[0]), halves[1]);
}

/* Both bounds are ASCII, and count. */
static inline Vector vector_between(Vector bytes, signed char low, signed char high)
{
    /* Moving the range to the bottom leaves one comparison. */
    typedef unsigned char Unsigned __attribute__((vector_size(VECTOR_BYTES)));
    Vector moved = (Vector)((Unsigned)bytes + (unsigned char)(128 - low));
    return moved < (signed char)(high - low - 127);
}

static inline Vector vector_digits(Vector bytes)
{
    return vector_between(bytes, '0', '9');
}

static inline Vector vector_letters(Vector bytes)
{
    return vector_between(bytes | ' ', 'a', 'z');
}

/* As vector_bits(), on any processor: a product gathers the top bits of eight bytes in one. */
static inline unsigned vector_bits_portable(Vector found)
{
    uint64_t halves[2];
    memcpy(halves, &found, sizeof halves);
    unsigned bits = 0;
    for (unsigned i = 0; i < 2; i++) {
        uint64_t tops = GUINT64_FROM_LE(halves[i]) & UINT64_C(0x8080808080808080);
        bits |= (unsigned)(tops * UINT64_C(0x0002040810204081) >> 56) << 8 * i;
    }
    return bits;
}

/* A bit for each byte that a comparison @found. The first byte has the lowest. */
static inline unsigned vector_bits(Vector found)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)found);
#else
    return vector_bits_portable(found);
#endif
}

/* The place of the first byte that is in @bits, or VECTOR_BYTES. */
static inline unsigned bits_first(unsigned bits)
{
    return (unsigned)__builtin_ctz(bits | 1u << VECTOR_BYTES);
}

/* The place after the last byte that is in @bits, or 0. */
static inline unsigned bits_end(unsigned bits)
{
    return 31 - (unsigned)__builtin_clz(bits << 1 | 1);
}

/* Those of @bits that come before @place. */
static inline unsigned bits_before(unsigned bits, unsigned place)
{
    return bits & ((1u << place) - 1);
}
