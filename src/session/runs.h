/*
 * The runs of a session, and the evidence of each.
 *
 * A log on disk is kept by its path and digest. Everything else, which is either small or would
 * be lost, is kept as a copy.
 */
#pragma once

#include "base/input.h"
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

typedef struct {
    int64_t id;     /* 0 until it is stored */
    int64_t source; /* the stored run that its evidence was taken from, or 0 */
    int64_t created;
    char *command; /* the command line that brought its evidence */
    char *commit;  /* HEAD at that time, or NULL outside a repository */
    bool is_dirty;
    GArray *evidence; /* of Evidence */
} Run;

Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Takes @input. */
void run_add_evidence(Run *run, EvidenceKind kind, Input *input);

bool run_has(const Run *run, EvidenceKind kind);

static inline Evidence *run_evidence(const Run *run, size_t index)
{
    return &g_array_index(run->evidence, Evidence, index);
}

static inline bool evidence_is_log(const Evidence *evidence)
{
    return evidence->kind == EVIDENCE_FAILED_LOG || evidence->kind == EVIDENCE_PASSED_LOG;
}

/* Stores @run and fills in its id and digests. The same evidence at the same commit is one run. */
bool session_add_run(Session *session, Run *run, Job *job, GError **error);

/*
 * Stores @run as a new recording that ended with @status, and fills in its id. A red one gets its
 * baselines, which show once it is loaded. Old recordings are pruned.
 */
bool session_add_recording(Session *session, Run *run, int status, bool is_green, Job *job,
                           GError **error);

/* Sets *@id to the newest run that has evidence of @kind and was not green, or to 0. */
bool session_newest_run(Session *session, EvidenceKind kind, int64_t *id, GError **error);

/* Sets *@id to the newest red recording that has evidence of @kind, or to 0. */
bool session_newest_red(Session *session, EvidenceKind kind, int64_t *id, GError **error);

/* The newest run that has evidence with @digest, or 0. */
int64_t session_run_with_digest(Session *session, const char *digest);

/*
 * A run with its evidence open. A log that has changed since is opened as it is now, unless the run
 * came with a copied file (origin.h).
 */
Run *session_load_run(Session *session, int64_t id, Job *job, GError **error);

/* Every run without its evidence, oldest first, as a list for "culprit session runs". */
json_t *session_list_runs(Session *session, GError **error);

/* The name under which a session stores @kind: "failed log". */
const char *evidence_kind_name(EvidenceKind kind);
