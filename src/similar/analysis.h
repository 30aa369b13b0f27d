/*
 * The table of CrossFix's pluggable analyses. Each says of every match, from 0 to 1, how much it
 * has of one thing that makes a bug worth reading. None can fail: what it cannot read counts as 0.
 */
#pragma once

#include "git/repo.h"
#include "similar/codebase.h"
#include "similar/similar.h"

/* The bug at hand, and the project that has it. It borrows all that it points to. */
typedef struct {
    Repo *repo; /* may be NULL */
    const char *title, *body;
    const GPtrArray *suspects; /* "path:function", best first; may be NULL */

    /* For bugs with no fix on this machine. It may be NULL, and may give NULL. */
    BugDetails *(*fetch)(Bug *bug, void *data, Job *job);
    void *data;
} Subject;

typedef enum {
    ANALYSIS_CODE,
    ANALYSIS_DEPENDENCIES,
    ANALYSIS_LIBRARIES,
    ANALYSIS_PERMISSIONS,
    ANALYSIS_UI,
    ANALYSIS_FIXED,
    ANALYSIS_LENGTH,
    ANALYSIS_COMMENTS,
    ANALYSIS_COUNT,
} AnalysisKind;

/* What an analysis says of one match. */
typedef struct {
    const Match *match;
    bool is_own; /* it is of the project under study, whose code and manifests it shares anyway */

    bool applies; /* there was something to measure */
    double value;
    char *detail;
} Assessment;

typedef struct {
    const Subject *subject;
    const Codebase *codebase; /* the subject's; NULL if it has none, or no match needs it */
    Assessment *assessments;  /* to fill in */
    size_t count;
    Job *job;
} Study;

typedef struct {
    const char *name, *meaning;
    void (*measure)(const Study *study);
    bool (*reads)(const char *path); /* the manifests that it needs; may be NULL */
} Analysis;

const Analysis *analysis_get(AnalysisKind kind);

/* Whether any analysis reads the file at @path, from a project's root. */
bool manifest_is_wanted(const char *path);
