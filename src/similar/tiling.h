/*
 * Wise's greedy string tiling, as JPlag uses it: the longest run that two strings share becomes a
 * tile, then the longest of what is left, and so on. It sees through code that was reordered.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A borrowed string of token kinds. */
typedef struct {
    const uint16_t *items;
    size_t count;
} Kinds;

/*
 * How many tokens of either string lie under tiles of at least @shortest, which is not 0. Each tile
 * costs up to the product of the lengths, so cut long strings first.
 */
size_t tiling_cover(Kinds left, Kinds right, size_t shortest);
