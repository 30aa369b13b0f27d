/*
 * What failed in a run, and how: its failing tests, or else its build or the command itself. One
 * thread fills a Failures; after that any may read it. It is reference counted.
 */
#pragma once

#include "base/slice.h"
#include "spectrum/test_outcome.h"

#include <stdint.h>

typedef enum {
    FAILURE_TEST,
    FAILURE_BUILD,   /* a compiler or a linker failed before any test did */
    FAILURE_COMMAND, /* it failed, and no more is known than its output and its status */
} FailureScope;

/* It owns its strings. Any but the name may be NULL. */
typedef struct {
    FailureScope scope;
    char *name; /* of a test, as its runner prints it; no two are alike */

    char *runner; /* the row that can select it; for a case within a test, that test's row */
    char *id;     /* what that row selects it by, where that is not the name */

    char *command; /* the words that a harness ran, a line each; a session does not keep it */

    char *message; /* one line, with the values */
    char *path;    /* where it failed: from the project's root, if it is in the project */
    uint32_t line;

    /* The signature, which has no line number or value, and so stays the same across commits. */
    char *kind; /* "KeyError", "SIGSEGV", "assertion", or a compiler's diagnostic */
    char *site; /* the product's function, or else file, in which it arose; NULL within a test */

    char *output;     /* the test's own */
    char *hidden_log; /* the file that has that output, if the runner does not print it */
    unsigned group;   /* from 1 */

    bool has_crashed; /* the path, line and site, as far as known, are of a crashing frame */
} Failure;

typedef struct {
    GPtrArray *all; /* of Failure, in the order in which they were first reported */

    /* Of the tests that did not fail, with those that a runner counts but does not name. */
    unsigned passed, skipped;
    unsigned left_out; /* of a subset: the other tests that failed */

    /* A runner stopped early or could not load some tests, so one that it omits may not have run.
     */
    bool is_cut_short;

    char *only_failing; /* a line for a shell that runs them and no others; or NULL */

    GPtrArray *runners; /* the interned names of the rows that ran */
    GHashTable *tests;  /* private */
} Failures;

Failures *failures_new(void);
Failures *failures_ref(Failures *failures);
void failures_free(Failures *failures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Failures, failures_free)

/*
 * These note how the test @name ended, in place of what was noted of it before, as by an earlier
 * attempt. The first lends the new failure, which has the start and the end of @output.
 */
Failure *failures_add(Failures *failures, Slice name, Slice output);
void failures_pass(Failures *failures, Slice name);
void failures_skip(Failures *failures, Slice name);

/* TEST_UNKNOWN if no runner named it. */
TestOutcome failures_outcome(const Failures *failures, const char *name);
Failure *failures_find(const Failures *failures, const char *name);

/* The names of all the tests, however they ended, in a list that borrows them. */
GList *failures_test_names(const Failures *failures);

/* Forgets the tests that failed. */
void failures_drop_failed(Failures *failures);

/* Adds all of @other, with @prefix before each name. @other is left with no failure. */
void failures_absorb(Failures *failures, Failures *other, const char *prefix);

/* The failures of @names, which is of strings and names each once, as a set of its own. */
Failures *failures_subset(const Failures *failures, const GPtrArray *names);

/* A copy in which each text is what @rewrite makes of it. */
typedef char *(*FailureRewrite)(const char *text, void *data);
Failures *failures_rewrite(const Failures *failures, FailureRewrite rewrite, void *data);

static inline Failure *failures_at(const Failures *failures, size_t index)
{
    return failures->all->pdata[index];
}

static inline bool failures_has_tests(const Failures *failures)
{
    return failures->all->len && failures_at(failures, 0)->scope == FAILURE_TEST;
}

/* Replaces one of a failure's strings with @value, trimmed; with NULL if that is empty. */
void failure_set(char **field, Slice value);

/* Whether a sanitizer found a leak, whose place is then where the memory was allocated. */
bool failure_is_leak(const Failure *failure);

/* Whether the function @name, which may be NULL, is named like a wrapper of malloc(). */
bool function_is_allocator(const char *name);

bool failure_same_signature(const Failure *one, const Failure *other);

/* "KeyError in parse" */
char *failure_signature(const Failure *failure);
