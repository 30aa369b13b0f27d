/* The stacks of some tests that pass through one function, merged into a tree. */
#pragma once

#include "spectrum/spectrum.h"

typedef struct {
    uint32_t function;
    unsigned depth; /* 0 for an outermost frame */
    unsigned tests; /* how many have it on a stack */
    const Test
        *test; /* one of them, lent by the spectrum: one that crashed within it, if any did */
    bool is_on_crash; /* a crash stack holds it */
    bool is_crash;    /* and ends in it */
    bool is_exit;     /* an exit stack ends in it */
} CallFrame;

/*
 * A GArray of CallFrame, each followed by those that it calls: the way to a crash first, then in
 * the order of the recording. @tests is of Test. Hits alone say nothing of calls, so they are left
 * out.
 */
GArray *call_tree_through(const Spectrum *spectrum, const GPtrArray *tests, uint32_t function);
