/*
 * Finds a 1-minimal set of hunks whose reversal makes the tests pass: without any one of them, they
 * do not. It knows the hunks only by number, the most likely first.
 */
#pragma once

#include "proof/bisection.h"

/*
 * Tries @set, a GArray of unsigned in rising order, and sets *@result to TESTED_GOOD if the tests
 * pass. @left hunks are still in question. Returning false stops the reduction.
 */
typedef bool (*TrySet)(const GArray *set, unsigned left, Tested *result, void *data);

/*
 * The least set that passed, which is empty if none did. It is 1-minimal unless @try stopped it. No
 * set is tried twice, and that of all @count hunks only if no smaller one passes.
 */
GArray *reduction_run(unsigned count, TrySet try, void *data);
