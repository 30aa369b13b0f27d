/*
 * What the readers of other tools' formats share. Those formats spread a test over many files, or
 * a file over many tests, and keep outcomes apart; so tests are gathered first, and join the
 * spectrum at the end.
 */
#pragma once

#include "spectrum/project_files.h"
#include "spectrum/test_outcomes.h"

typedef struct {
    char *name;
    TestOutcome outcome;
    GArray *lines, *udcs; /* of uint32_t, as the spectrum numbers them */
} ImportedTest;

typedef struct {
    Spectrum *spectrum;
    TestOutcomes *outcomes; /* all are read before any coverage */
    ProjectFiles *files;
    Job *job;
    size_t line_number; /* of the line that import_lines() is handing over */
    bool has_told_of_odd_lines;
    GQueue gzoltar_spectra, gzoltar_tests; /* of Input: each waits for its matrix */
    bool has_contexts;                     /* coverage.py's, which may be incomplete */

    /* Private. */
    GPtrArray *tests;
    GHashTable *tests_by_key;
    bool needs_outcomes;  /* some test came without its own */
    const char *repeated; /* the first test that two reports listed */
} Import;

/* Borrows all three. */
Import *import_new(Spectrum *spectrum, const SpectrumProject *project, Job *job);
void import_free(Import *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Import, import_free)

/* What the name of the folder that holds @input says of its test. */
TestOutcome import_outcome_of_folder(const Input *input);

/* Lends the test that @input calls @name or, if that is empty, the one that it is named for. */
ImportedTest *import_test(Import *import, const Input *input, Slice name);

/*
 * Lends the test @name of a report that gives its @outcome too. Other reports' tests with this @key
 * are the same one, which has failed if it did in any.
 */
ImportedTest *import_judged_test(Import *import, const char *key, const char *name,
                                 TestOutcome outcome);

/* The spectrum's number for a line of @function, or ID_NONE if that is NULL. */
uint32_t import_line(Import *import, const ProjectFile *file, const char *function, uint32_t line);

/* The same, with the function that the source has there; ID_NONE if it has none. */
uint32_t import_source_line(Import *import, ProjectFile *file, uint32_t line);

/* Does nothing for ID_NONE. */
void import_cover(ImportedTest *test, uint32_t line);

/* Fails once the job is told to stop, or more was read than a spectrum holds. */
bool import_check(const Import *import, GError **error);

/* Hands each line of @input that is not blank to @take, trimmed; errors gain the file and line. */
typedef bool (*ImportLineFunc)(Slice text, void *data, GError **error);
bool import_lines(Import *import, Input *input, ImportLineFunc take, void *data, GError **error);

/* Whether @text is all digits, spaces aside; a number that is too large becomes the largest. */
bool import_number(Slice text, uint32_t *number);

/* Adds the tests that have an outcome to the spectrum, and tells of the others. */
bool import_finish(Import *import, GError **error);
