/*
 * Tells the lines of an object that was printed over many. They say one thing between them, so the
 * paper sets them aside.
 */
#pragma once

#include "base/slice.h"

/* Starts as all zeros. */
typedef struct {
    bool is_open;
    size_t indentation; /* of the line that opened it */
} Dump;

/* Takes each message in turn. The line that opens a dump is not in it, and the closing one is. */
bool dump_holds(Dump *dump, Slice message);
