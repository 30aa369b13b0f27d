/* What tests print of their own results. */
#pragma once

#include "base/input.h"
#include "spectrum/test_outcome.h"
#include "workspace/workspace.h"

/* How a home-made harness says that a test failed, as a regular expression. */
#define RESULTS_FAILURE_WORDS "(?i:(?:\\b|\\dm)fail(?:ed|ure)?\\b|\\bnot ok\\b)"

/* The lines of @output in which a framework or TAP may state a result, without their colours. */
GRefString *results_of_text(Slice output);
GRefString *results_of_input(Input *output);

/* NULL if @path, which is relative to @folder, is no file that can be read. */
GRefString *results_of_file(const Workspace *workspace, const char *folder, const char *path);

typedef struct {
    char *name; /* NULL once a case has taken it */
    TestOutcome outcome;
} Result;

/* The results that GoogleTest and cmocka print: "[  FAILED  ] name", TAP or cmocka's XML. */
GArray *results_parse(const char *results);
