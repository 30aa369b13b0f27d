/*
 * One verdict from the engines' results for a run: what the machine did, the best function, commit,
 * log line and similar fix, what agrees, what is missing, and what to do next. It holds facts, and
 * src/report/ puts them into words. Any thread may read one.
 */
#pragma once

#include "investigation/investigation.h"
#include "investigation/links.h"
#include "investigation/machine.h"

/* Why an engine has no row to show. */
typedef enum {
    LACK_NONE,
    LACK_EVIDENCE, /* it had nothing to work on */
    LACK_FAILED,
    LACK_UNRELATED, /* the failure points to none of the repository's files */
    LACK_RULED_OUT,
    LACK_WEAK,
    LACK_SETTLED, /* experiments have answered in its place */
} Lack;

/* An engine's best row. */
typedef struct {
    size_t rank; /* from 1; 0 for none, and for a confirmed commit that is not ranked */
    bool is_confirmed;
    Lack lack;
    GError *error; /* with LACK_FAILED */
} BestRow;

/* A commit that a mark confirms, between the run's good commit and its own. */
typedef struct {
    Oid commit; /* not set if there is none */
    char *subject;
    bool is_bisected;          /* or else the user marked it */
    const char *other_command; /* what that bisection ran, unless it was the run's command */
} Confirmation;

typedef enum {
    NEXT_RECORD,       /* nothing is recorded */
    NEXT_KEEP_RUNNING, /* the run was green */
    NEXT_OLDER_RED,
    NEXT_SHOW_COMMIT,
    NEXT_RETRY, /* the machine may be at fault */
    NEXT_SHOW_CHANGES,
    NEXT_UNSHALLOW,
    NEXT_PROVE,
    NEXT_RESUME,
    NEXT_OPEN,
} NextStep;

/* A place in the project; its path is interned, and NULL if there is no such place. */
typedef struct {
    const char *path;
    uint32_t line;
} ProjectPlace;

typedef struct {
    Run *run;           /* NULL if there is none */
    Run *stacks, *log;  /* the runs with that evidence of its failure, or NULL */
    int64_t older_red;  /* for a green run, the last red one before it */
    Oid green;          /* where its command last passed with no change; may not be set */
    GPtrArray *machine; /* of MachineFault */
    Marks *marks;       /* NULL without a session */
    Notes *notes;       /* likewise */

    Failures *failures; /* NULL if they cannot be read */

    Causes *causes; /* what experiments with its command found; may be NULL */
    CommitBook *cause_commits;

    /* Each is NULL if its engine has no result. */
    Suspects *suspects;
    SuspectCommits *commits;
    Highlights *highlights;
    Similar *similar;

    BestRow best[ENGINE_COUNT];
    Confirmation confirmed;
    Oid commit;            /* the one that is picked or confirmed */
    ProjectPlace function; /* of the picked function */
    ProjectPlace crash;    /* of the crash at the picked log line */

    size_t mentioned; /* the rank of the first of the best suspects that the log names, or 0 */
    Mention mention;
    bool commit_wrote_function;

    NextStep next;
} Verdict;

/* @investigation is NULL if there is no run, and @session if there is no session. */
Verdict *verdict_reach(const Project *project, Session *session, Investigation *investigation,
                       Job *job, GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

/* What a similar bug is marked by: its address or, in a history that has none, its fix. */
const char *verdict_bug_key(const Bug *bug);
