/* Reads the cases of a JUnit XML report, in any runner's dialect. Safe from any thread. */
#pragma once

#include "base/input.h"
#include "spectrum/test_outcome.h"

/* It owns its strings, none of which is NULL. */
typedef struct {
    char *suites; /* the names of the suites around it, outermost first, with dots between */
    char *group;  /* its classname, unless that only repeats its name */
    char *name;
    TestOutcome outcome;

    /* The rest is kept only of a case that failed. */
    char *type, *message; /* of its first failure or error */
    char *output;         /* the text of each of those, and then what it printed */
    char *file;
    uint32_t line;
} JUnitCase;

/* These give the cases in order, in an array that frees them; NULL if the XML is broken. */
GPtrArray *junit_read(Input *input, Job *job, GError **error);
GPtrArray *junit_read_text(Slice text);

/* Whether a file that starts with @head is a report. */
bool junit_is_report(Slice head);

/* "classname.name" */
char *junit_case_name(const JUnitCase *test);

/* The same after its suites, to tell it from a namesake in another. */
char *junit_case_long_name(const JUnitCase *test);
