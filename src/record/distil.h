/* Reduces the calls of each case to the unique deepest stacks of the product's own functions. */
#pragma once

#include "record/framework.h"
#include "spectrum/spectrum.h"

/* Adds those of @cases that passed or failed to @spectrum. */
void distil_cases(const Episodes *episodes, const GPtrArray *cases, Spectrum *spectrum);
