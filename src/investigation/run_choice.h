/*
 * Which of a session's runs is meant. Each function takes the list of session_list_runs(), and
 * lends one of its runs or gives NULL. An interrupted run that follows a failure is never the
 * latest, and nor are files that were named after a red recording of the same tree.
 */
#pragma once

#include "session/runs.h"

typedef enum {
    LATEST_RECORDING,  /* of "culprit run" */
    LATEST_FAILURE,    /* with stacks or a failed log, recorded or named as files */
    LATEST_REGRESSION, /* a red recording whose command has a clean green one; else a failure */
    LATEST_TO_REPORT,  /* a recording or a failure, whichever is newer */
} LatestRun;

const Run *runs_find(const GPtrArray *runs, int64_t id);
const Run *runs_latest(const GPtrArray *runs, LatestRun which);

/* Where files were named after a red recording, and @run is one of the two, the other. */
const Run *runs_rival(const GPtrArray *runs, const Run *run);

/* The newest that has evidence of @kind: any that was not green, or only a red recording. */
const Run *runs_latest_with(const GPtrArray *runs, EvidenceKind kind);
const Run *runs_latest_red(const GPtrArray *runs, EvidenceKind kind);

const Run *runs_red_before(const GPtrArray *runs, const Run *run);

/* The last green recording of @run's command before it. */
const Run *runs_green_before(const GPtrArray *runs, const Run *run);

/*
 * The run with the evidence of @kind for @run's failure. Stacks and a log that were named as files
 * are a run each, and belong together if they came at one commit.
 */
const Run *runs_beside(const GPtrArray *runs, int64_t run, EvidenceKind kind);

/* Whether @other is a finished recording of @run's command, on a commit with no change. */
bool run_is_clean_repeat(const Run *other, const Run *run);

/* Of Oid, the latest first: where @run's command passed with no change. */
GArray *runs_green_commits(const GPtrArray *runs, const Run *run);

static inline int64_t run_id(const Run *run)
{
    return run ? run->id : 0;
}
