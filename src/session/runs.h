/*
 * The runs of a session, and the evidence of each.
 *
 * A log on disk is kept by its path and digest. Everything else, which is either small or would
 * be lost, is kept as a copy.
 */
#pragma once

#include "base/input.h"
#include "git/oid.h"
#include "record/surroundings.h"
#include "runners/failures.h"
#include "session/session.h"

typedef enum {
    EVIDENCE_STACKS,
    EVIDENCE_FAILED_LOG,
    EVIDENCE_PASSED_LOG,
    EVIDENCE_FIXES,
    EVIDENCE_REPORT,
} EvidenceKind;

typedef struct {
    EvidenceKind kind;
    bool continues; /* it came in one folder or archive with the evidence before it */
    Input *input;   /* NULL for a log that is gone */
    char *digest;   /* the SHA-256 of its text; NULL until a session has seen it */
    char *loss;     /* set for a log that has changed or gone since its run, to say so */
} Evidence;

typedef enum {
    RUN_OF_FILES, /* the user named its evidence; the others are recordings of "culprit run" */
    RUN_GREEN,
    RUN_RED,
    RUN_INTERRUPTED, /* it has a failed log, but says nothing of its commit */
} RunOutcome;

/* Reference counted. Once it is stored nothing changes it, and any thread may read it. */
typedef struct {
    int64_t id;     /* 0 until it is stored */
    int64_t source; /* the stored run that its evidence was taken from, or 0 */
    int64_t created;
    char *title;  /* culprit's own command line, which brought its evidence */
    char *commit; /* HEAD at that time, or NULL outside a repository */
    bool is_dirty;

    RunOutcome outcome;
    int status;        /* of a recording, as a shell gives it */
    char *command;     /* of a recording: the user's, quoted for a shell */
    char *folder;      /* where that ran, from the project's root; NULL at the root */
    GArray *baselines; /* of int64_t: the green runs whose logs it has */

    Failures *failures; /* NULL where they are to be read from its logs, and in a list of runs */

    /* Of a new recording; see session/surroundings.h for a stored one. */
    Surroundings *surroundings;

    unsigned kinds;   /* a bit for each kind of evidence that it has */
    GArray *evidence; /* of Evidence; empty in a list of runs */
} Run;

Run *run_new(void);
Run *run_ref(Run *run);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* A run that is not yet stored, with the commit of @run and what is left of its evidence. */
Run *run_derive(const Run *run);

/* The same run, whose failed logs are those of @logs. */
Run *run_copy(const Run *run, const Run *logs);

/* Adds the output of each of @failures, which is of Failure, as a failed log. */
bool run_add_outputs(Run *run, const GPtrArray *failures, GError **error);

/* Takes @input. */
void run_add_evidence(Run *run, EvidenceKind kind, Input *input);

/* Its title without the folder: "run --scratch -- make check". */
const char *run_request_line(const Run *run);

bool run_has(const Run *run, EvidenceKind kind);

/* Of Input, which it borrows: the evidence of @kind that is still what it was. */
GPtrArray *run_inputs(const Run *run, EvidenceKind kind);

/* The digest of the log called @name, failed or passing; or NULL. */
const char *run_log_digest(const Run *run, const char *name);

/* The commit that was tested; not set if that was the work tree. */
Oid run_tested_commit(const Run *run);

static inline Evidence *run_evidence(const Run *run, size_t index)
{
    return &g_array_index(run->evidence, Evidence, index);
}

static inline bool evidence_is_log(const Evidence *evidence)
{
    return evidence->kind == EVIDENCE_FAILED_LOG || evidence->kind == EVIDENCE_PASSED_LOG;
}

/* Fails, saying that @evidence of @run is gone and what to do. */
bool evidence_refuse_lost(const Run *run, const Evidence *evidence, GError **error);

/* Stores @run and fills in its id and digests. The same evidence at the same commit is one run. */
bool session_add_run(Session *session, Run *run, Job *job, GError **error);

/*
 * Stores @run as a new recording, and fills in its id. A red one gets its baselines, which show
 * once it is loaded. Old recordings are pruned.
 */
bool session_add_recording(Session *session, Run *run, Job *job, GError **error);

/* Sets *@id to the newest red recording that has evidence of @kind, or to 0. */
bool session_newest_red(Session *session, EvidenceKind kind, int64_t *id, GError **error);

/* The newest run that has evidence with @digest, or 0. */
int64_t session_run_with_digest(Session *session, const char *digest);

/*
 * A run with its evidence open. A log that has changed since is opened as it is now, unless the run
 * came with a copied file (origin.h).
 */
Run *session_load_run(Session *session, int64_t id, Job *job, GError **error);

/* Whether the run @id was added to this very file, and did not come with a copy (origin.h). */
bool session_owns_run(Session *session, int64_t id);

/* Of Run, oldest first, without their evidence. */
GPtrArray *session_list_runs(Session *session, GError **error);

/* The name under which a session stores @kind: "failed log". */
const char *evidence_kind_name(EvidenceKind kind);
