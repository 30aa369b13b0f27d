/* Runs of addresses, and finding an address in an array that is sorted by them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t start, end;
} Span;

static inline bool span_holds(Span span, uint64_t address)
{
    return span.start <= address && address < span.end;
}

static inline void *last_up_to(const GArray *array, size_t size, size_t offset, uint64_t address)
{
    size_t low = 0;
    for (size_t high = array->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint64_t key;
        memcpy(&key, array->data + middle * size + offset, sizeof key);
        if (key <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? array->data + (low - 1) * size : NULL;
}

/* The last element of @array whose 64-bit @field, by which it is sorted, is at most @address. */
#define LAST_UP_TO(array, Type, field, address)                                                    \
    ((Type *)last_up_to(array, sizeof(Type), offsetof(Type, field), address))
