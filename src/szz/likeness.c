#include "szz/likeness.h"

#include "base/idmap.h"

/* More than this would fill the fingerprint, and make all long lines alike. */
#define FINGERPRINT_BYTES 300

Fingerprint line_fingerprint(Slice line)
{
    Fingerprint print = { 0 };
    uint64_t previous = 0;
    line = slice_head(slice_trim(line), FINGERPRINT_BYTES);
    for (size_t i = 0; i < line.len; i++) {
        if (g_ascii_isspace(line.data[i]))
            continue;
        uint64_t byte = (unsigned char)g_ascii_tolower(line.data[i]);
        size_t bit = hash_mix(0, previous << 8 | byte) % (sizeof print.bits * 8);
        print.bits[bit / 64] |= UINT64_C(1) << bit % 64;
        previous = byte;
    }
    return print;
}

double fingerprint_likeness(const Fingerprint *a, const Fingerprint *b)
{
    int shared = 0, differing = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(a->bits); i++) {
        shared += __builtin_popcountll(a->bits[i] & b->bits[i]);
        differing += __builtin_popcountll(a->bits[i] ^ b->bits[i]);
    }
    return shared ? 2.0 * shared / (2 * shared + differing) : 0;
}

uint64_t line_hash(Slice line)
{
    uint64_t hash = 1, word = 0;
    for (size_t i = 0; i < line.len; i++) {
        if (g_ascii_isspace(line.data[i]))
            continue;
        if (word >> 56) {
            hash = hash_mix(hash, word);
            word = 0;
        }
        word = word << 8 | (unsigned char)line.data[i];
    }
    return hash_mix(hash, word);
}

unsigned line_weight(Slice line)
{
    unsigned weight = 0;
    for (size_t i = 0; i < line.len; i++)
        weight += g_ascii_isalnum(line.data[i]);
    return weight;
}
