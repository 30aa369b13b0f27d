/*
 * One verdict from the engines' results for a run: what failed, what the machine did, the change,
 * function and commit that are blamed and how surely, and what to do next. It holds facts, and
 * src/report/ puts them into words. Any thread may read one.
 */
#pragma once

#include "git/remote.h"
#include "investigation/investigation.h"
#include "investigation/links.h"
#include "investigation/machine.h"

/* So many of the largest groups of failures are told of. */
#define VERDICT_GROUPS 3

/* Why an engine has no row to show. */
typedef enum {
    LACK_NONE,
    LACK_EVIDENCE, /* it had nothing to work on */
    LACK_FAILED,
    LACK_UNRELATED, /* the failure points to none of the repository's files */
    LACK_RULED_OUT,
    LACK_WEAK,
    LACK_SIGNAL,  /* nothing of the failure tells its rows apart */
    LACK_SETTLED, /* experiments have answered in its place */
} Lack;

/* An engine's best row. */
typedef struct {
    size_t rank; /* from 1; 0 for none, and for a pick that the engine does not rank */
    bool is_confirmed;
    Lack lack;
    GError *error; /* with LACK_FAILED */
} BestRow;

/* A commit that a mark confirms, between the run's good commit and its own. */
typedef struct {
    Oid commit;                /* not set if there is none */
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
    char *name;           /* "path:function"; NULL if none is blamed */
    const char *own_name; /* its end, without the path */
    ProjectPlace place;
    bool is_foreign; /* the repository has no file at that place */
    Certainty certainty;
    const SuspectFunction *ranked; /* its row in the joint ranking; may be NULL */
    bool has_crashed;              /* a test crashed in it */
    bool holds_change;
    SuspectCommits *writers; /* of its lines; may be NULL */
} BlamedFunction;

/* How another clone gets to the code that was tested. */
typedef struct {
    Oid green;      /* where the command last passed, of the commits that a clone has; or not set */
    Oid merged[2];  /* if only this clone made the tested merge, its parents; else not set */
    bool is_cloned; /* a clone has the tested commit or, of such a merge, the second parent */
    Forge *forge;   /* NULL if none is known */
    bool shows_tested; /* the forge has the tested commit, and no file was changed since */
    bool shows_blamed; /* it has the blamed commit */
} Sharing;

typedef struct {
    Run *run;           /* NULL if there is none */
    Run *stacks, *log;  /* the runs with that evidence of its failure, or NULL */
    int64_t older_red;  /* for a green run, the last red one before it */
    GPtrArray *machine; /* of MachineFault */
    Marks *marks;       /* NULL without a session */
    Notes *notes;       /* likewise */

    Failures *failures; /* NULL if they cannot be read */
    GHashTable *files;  /* private: see verdict_file_of() */

    Causes *causes;   /* what experiments with its command found; may be NULL */
    CommitBook *book; /* their commits, and the blamed one */

    /* Each is NULL if its engine has no result. */
    Suspects *suspects;
    SuspectCommits *commits;
    Highlights *highlights;
    Similar *similar;

    BestRow best[ENGINE_COUNT];
    Confirmation confirmed;
    Oid commit; /* the one that is blamed; may not be set */
    Certainty commit_certainty;

    /* That commit's most suspect hunk, until experiments have found any; or NULL. */
    const SuspectHunk *change;
    Certainty change_certainty;
    GArray *commit_hunks; /* private: it may hold the change */

    BlamedFunction function;
    ProjectPlace crash; /* of the crash at the picked log line */

    size_t mentioned; /* the rank of the first of the best suspects that the log names, or 0 */
    Mention mention;
    bool commit_wrote_function;

    Sharing sharing;
    NextStep next;
} Verdict;

/* @investigation is NULL if there is no run, and @session if there is no session. */
Verdict *verdict_reach(const Project *project, Session *session, Investigation *investigation,
                       Job *job, GError **error);

/* Only what failed and what is blamed for it, which is quicker. Its run is red. */
Verdict *verdict_reach_blame(Investigation *investigation, Job *job, GError **error);

void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

/* What a similar bug is marked by: its address or, in a history that has none, its fix. */
const char *verdict_bug_key(const Bug *bug);

/* The first failure that is a crash, which a leak is not; or NULL. */
const Failure *verdict_crashed(const Verdict *verdict);

/*
 * The project's name for the file in which @failure arose, if that is the first of its group or
 * crashed. NULL if it has no place, or the repository has no such file.
 */
const char *verdict_file_of(const Verdict *verdict, const Failure *failure);
