/* A verdict in words: the rows that every format prints and the Verdict pane shows. */
#pragma once

#include "investigation/verdict.h"

/* In the order in which a verdict has them. */
typedef enum {
    FINDING_FAILURE,
    FINDING_SUCCESS,
    FINDING_MACHINE,
    FINDING_OUTSIDE, /* in JSON, a machine finding with a cause of its own */
    FINDING_TEST,    /* a group of failures */
    FINDING_CRASH,
    FINDING_LOG,
    FINDING_CHANGE, /* a hunk that broke it or, with no group, is only ranked first */
    FINDING_FUNCTION,
    FINDING_COMMIT,
    FINDING_SIMILAR,
    FINDING_AGREEMENT,
    FINDING_MISSING,
    FINDING_NEXT,
} FindingKind;

/* What does not apply is NULL or 0. It owns its title, why and tests, and borrows the rest. */
typedef struct {
    FindingKind kind;
    char *title;   /* may be empty, or other people's text; likely secrets are masked */
    char *why;     /* a sentence or a few */
    bool is_aside; /* it repeats another, or changes nothing for the reader: only JSON has it */

    const char *path, *function;
    uint32_t line;
    bool is_foreign; /* the repository has no file at that path */
    const char *log, *digest, *quote;
    uint32_t log_line;
    Oid commit;
    const char *url, *key; /* of a similar bug */
    size_t rank;
    bool is_confirmed;
    const char *certainty; /* of what blames something */
    double probability;    /* under a flaky test */
    const char *diff, *author;
    const char *cause; /* of the machine */
    unsigned group;    /* of failures or of causes, from 1 */
    GPtrArray *tests;
    const GArray *differences; /* of Difference */
    const char *engine;        /* the command whose answer is missing */
} Finding;

/* What to type, from where the report was asked for, to reach its session and its repository. */
typedef struct {
    const char *culprit, *git;
} Programs;

/* Of Finding: the story, and what is left aside from it. They borrow from @verdict. */
GArray *findings_of(const Verdict *verdict, const Programs *programs);
GArray *findings_aside(const Verdict *verdict);

/* The change, function and commit alone. */
GArray *findings_of_blame(const Verdict *verdict);

/* Lends the new finding until the next is added. @title may be NULL. */
Finding *findings_add(GArray *findings, FindingKind kind, const char *title, const char *why, ...)
    G_GNUC_PRINTF(4, 5);

/* "failure", as JSON has it, and "Failed". */
const char *finding_kind_name(FindingKind kind);
const char *finding_kind_label(FindingKind kind);

/* @path may be NULL. */
static inline bool finding_path_is_in_project(const char *path)
{
    return path && *path && *path != '/' && !g_str_has_prefix(path, "../");
}
