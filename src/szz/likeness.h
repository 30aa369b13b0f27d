/* How alike two lines of code are, whatever their white space. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

/* The pairs of neighbouring characters that a line has, as a set of hashed bits. */
typedef struct {
    uint64_t bits[16];
} Fingerprint;

Fingerprint line_fingerprint(Slice line);

/* Dice's coefficient: 1 for the same pairs, 0 for none in common. */
double fingerprint_likeness(const Fingerprint *a, const Fingerprint *b);

/* The same for lines that differ only in white space. */
uint64_t line_hash(Slice line);

/* The number of letters and digits: how unlikely it is that the line recurs by chance. */
unsigned line_weight(Slice line);
