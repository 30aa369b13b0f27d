/* The failures of a run that did not store them, and a run that is narrowed to some failures. */
#pragma once

#include "session/runs.h"
#include "spectrum/spectrum.h"

/* Reads them from @run's failed logs and from @spectrum, which may be NULL. @root may be too. */
Failures *run_failures_read(const Run *run, const char *root, const Spectrum *spectrum, Job *job,
                            GError **error);

/*
 * Those of @failures that @names, which is of strings, ask for: by the name that the runner prints
 * or by the one in @spectrum, which may be NULL; else by an ending that only one test's name has,
 * which takes all of that test's cases.
 */
Failures *run_failures_choose(const Failures *failures, const Spectrum *spectrum,
                              const GPtrArray *names, GError **error);

/*
 * The names in @spectrum of the tests that @names ask for in the same way. One with no stacks of
 * its own has those of the test that holds it, with a notice, and a name that stands for no failure
 * is left as it is. Fails for a name that is ambiguous, or if none of the tests has stacks.
 */
GPtrArray *run_failures_recorded_names(const Failures *failures, const Spectrum *spectrum,
                                       const GPtrArray *names, Job *job, GError **error);

/* A copy of @run with only @failures. Their own outputs, if they have any, are its failed logs. */
Run *run_failures_narrow(const Run *run, Failures *failures, GError **error);
