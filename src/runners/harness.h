/*
 * What the rows of harnesses share, and the parsers of their files, which the recorder uses too.
 * Safe from any thread.
 */
#pragma once

#include "base/json.h"
#include "runners/runner.h"

/*
 * Notes how the program @name ended. Programs in different folders may share a name, so a failure
 * is never replaced. Lends the new failure, if any. It has the whole of @output, in which runner.c
 * looks for a framework's cases before it shortens it.
 */
Failure *harness_add(Failures *failures, Slice name, TestOutcome outcome, Slice output);

/* For a failure that the harness declared, and that the test's output therefore does not explain.
 */
void harness_explain(Failure *failure, const char *kind, Slice message);

/* What automake's .trs file says. An expected failure counts as skipped. */
TestOutcome automake_outcome(Slice trs);

/* One attempt at a test of CTest. Its slices lie in the text that was parsed, and may be empty. */
typedef struct {
    Slice name, number;
    TestOutcome outcome;
    Slice verdict; /* such as "Timeout", or the reason that the log gives */
    Slice output;
    Slice command; /* each word in double quotes, with nothing escaped; only the log has it */
    Slice folder;  /* the log has the test's, and the console the project's */
} CtestAttempt;

/* Of CtestAttempt. The log calls a test passed that was skipped by its status, or was not run. */
GArray *ctest_parse_log(Slice log);
GArray *ctest_parse_console(Slice text);

/* The test on one line of meson's testlog.json, without its environment; or NULL. */
json_t *meson_parse_test(Slice line);
TestOutcome meson_outcome(Slice result);
