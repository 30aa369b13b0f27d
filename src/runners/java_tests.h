/*
 * What Surefire's row and Gradle's share. A test is named "package.Class.method", with what its
 * runner puts after the method for one case of it; a class that failed as a whole has its own name.
 * Safe from any thread.
 */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"

/*
 * Adds the tests in the reports that the run wrote at paths that @where matches; its group 1 is the
 * folder of the report's module. Returns whether there was a report that could be read.
 */
bool java_tests_read_reports(RunOutput *output, const char *where, bool is_output_hidden,
                             Failures *failures);

/*
 * Notes that the test @test of @class failed with the stack trace @trace, unless it has failed
 * already. Lends the failure, or NULL. Its id is "package.Class#method[case]" or "package.Class".
 */
Failure *java_tests_add(Failures *failures, Slice class, Slice test, Slice trace);

char *java_tests_name(Slice class, Slice test);

/* False for the id of a class that is known only by a display name. */
bool java_tests_can_select(const char *id);
