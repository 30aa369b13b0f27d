/* How much a function's name is like those of failing tests, which are named for what they test. */
#pragma once

#include "spectrum/spectrum.h"

/*
 * A number for each of @functions: the words of its name and of its file's name that a @failing
 * test's name has too, on average. A word counts nearly 1 if no other function has it, and nearly
 * 0 if all do. Free it with g_free().
 */
double *likeness_measure(const Names *functions, const GPtrArray *failing);
