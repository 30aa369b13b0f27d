/* Makes failures of the cases of JUnit XML, for the rows that read it. Safe from any thread. */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"
#include "spectrum/junit.h"

/*
 * The cases in the file at @path, which the run wrote. NULL if it is no report; also if it is a
 * broken one, which marks @failures as cut short.
 */
GPtrArray *junit_cases_read(const RunOutput *output, const char *path, Failures *failures);

/*
 * Notes how @test ended, as @name. Lends the failure if it made one. Of cases with one name, the
 * first that failed counts, unless the command succeeded: then they were attempts, and the last
 * does.
 */
Failure *junit_cases_note(const JUnitCase *test, const char *name, const RunOutput *output,
                          Failures *failures);

/* Sets the message to @text, on one line. */
void junit_cases_set_message(Failure *failure, Slice text);
