/*
 * The outcomes in JUnit XML reports, looked up by the names that coverage tools give to tests.
 *
 * Those seldom agree to the letter: the case "tests.test_io.Reader.test_eof[a]" is also known as
 * "tests/test_io.py::Reader::test_eof[a]", "test_io.Reader.test_eof" and "Reader_test_eof_a_".
 */
#pragma once

#include "base/input.h"
#include "spectrum/test_outcome.h"

typedef struct TestOutcomes TestOutcomes;

TestOutcomes *test_outcomes_new(void);
void test_outcomes_free(TestOutcomes *outcomes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestOutcomes, test_outcomes_free)

bool test_outcomes_read(TestOutcomes *outcomes, Input *input, Job *job, GError **error);

/* Unknown if @name fits no case, or fits several tests that ended differently. */
TestOutcome test_outcomes_find(TestOutcomes *outcomes, const char *name);

/* How many cases passed or failed, and were never found. */
unsigned test_outcomes_count_unfound(const TestOutcomes *outcomes);

/* These lend a case's name, or give NULL: any case, and a failed one that was never found. */
const char *test_outcomes_example(const TestOutcomes *outcomes);
const char *test_outcomes_unfound_failure(const TestOutcomes *outcomes);
