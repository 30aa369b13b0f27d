/* Parts a run's failures into groups, each of which is likely to have a cause of its own. */
#pragma once

#include "runners/failures.h"
#include "spectrum/spectrum.h"

/*
 * Numbers the groups from 1, the largest first. Failures are in one if they have one signature and,
 * where @spectrum has their stacks, ran much the same code. @spectrum may be NULL.
 */
void groups_number(Failures *failures, const Spectrum *spectrum);

/*
 * Joins what a recorder saw with what the runners said. A failing test that only @spectrum knows is
 * added, and the stack of a crash gives a failure the site that its output lacks.
 */
void groups_take_recorded(Failures *failures, const Spectrum *spectrum);

/* The failing test of @spectrum that each failure is, by the failure's name. Both are borrowed. */
GHashTable *groups_match_tests(const Failures *failures, const Spectrum *spectrum);
