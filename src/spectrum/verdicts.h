/*
 * The verdicts in JUnit XML reports, looked up by the names that coverage tools give to tests.
 *
 * Those seldom agree to the letter: the case "tests.test_io.Reader.test_eof[a]" is also known as
 * "tests/test_io.py::Reader::test_eof[a]", "test_io.Reader.test_eof" and "Reader_test_eof_a_".
 */
#pragma once

#include "base/input.h"
#include "spectrum/test_verdict.h"

typedef struct Verdicts Verdicts;

Verdicts *verdicts_new(void);
void verdicts_free(Verdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdicts, verdicts_free)

bool verdicts_read(Verdicts *verdicts, Input *input, Job *job, GError **error);

/* Unknown if @name fits no case, or fits several tests that ended differently. */
Verdict verdicts_find(Verdicts *verdicts, const char *name);

/* These lend a case's name, or give NULL: any case, and a failed one that was never found. */
const char *verdicts_example(const Verdicts *verdicts);
const char *verdicts_unfound_failure(const Verdicts *verdicts);
