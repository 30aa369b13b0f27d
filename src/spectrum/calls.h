/*
 * Scores the calls that functions make. A faulty function often runs in every test, but takes a
 * branch in the failing ones that leads to a call which few others make.
 *
 * An edge is a function and its callee, where calling nothing is a callee too. A context is an
 * edge and the function's caller.
 */
#pragma once

#include "spectrum/spectrum.h"

typedef struct {
    double best_edge, best_context; /* by Ochiai; 0 if no failing test ran the function */
    unsigned callees;               /* distinct, in any test; counted only if one did */
} Calls;

/* One for each function, given the @failing tests that count. Free it with g_free(). */
Calls *calls_measure(const Spectrum *spectrum, const GPtrArray *failing);
