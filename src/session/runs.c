#include "session/runs.h"

#include "base/decode.h"
#include "base/limits.h"
#include "session/chunks.h"
#include "session/failures.h"
#include "session/origin.h"
#include "session/recordings.h"
#include "session/surroundings.h"

static const char *const kind_names[] = {
    [EVIDENCE_STACKS] = "stacks",         [EVIDENCE_FAILED_LOG] = "failed log",
    [EVIDENCE_PASSED_LOG] = "passed log", [EVIDENCE_FIXES] = "fixes",
    [EVIDENCE_REPORT] = "report",
};

const char *evidence_kind_name(EvidenceKind kind)
{
    return kind_names[kind];
}

static void evidence_clear(void *data)
{
    Evidence *evidence = data;
    g_clear_pointer(&evidence->input, input_unref);
    g_free(evidence->digest);
    g_free(evidence->loss);
}

Run *run_new(void)
{
    Run *run = g_atomic_rc_box_new0(Run);
    run->baselines = g_array_new(false, false, sizeof(int64_t));
    run->evidence = g_array_new(false, false, sizeof(Evidence));
    g_array_set_clear_func(run->evidence, evidence_clear);
    return run;
}

Run *run_ref(Run *run)
{
    return g_atomic_rc_box_acquire(run);
}

static void run_clear(void *data)
{
    Run *run = data;
    g_array_unref(run->baselines);
    g_array_unref(run->evidence);
    g_free(run->title);
    g_free(run->commit);
    g_free(run->command);
    g_free(run->folder);
    g_clear_pointer(&run->surroundings, surroundings_free);
    g_clear_pointer(&run->failures, failures_free);
}

void run_free(Run *run)
{
    g_atomic_rc_box_release_full(run, run_clear);
}

static void append_evidence(Run *run, Evidence evidence)
{
    run->kinds |= 1U << evidence.kind;
    g_array_append_val(run->evidence, evidence);
}

/* What is left of the failed logs of @from, or of the rest of its evidence. */
static void copy_evidence(Run *to, const Run *from, bool of_failed_logs)
{
    for (unsigned i = 0; i < from->evidence->len; i++) {
        const Evidence *old = run_evidence(from, i);
        if (old->input && (old->kind == EVIDENCE_FAILED_LOG) == of_failed_logs)
            append_evidence(to, (Evidence){ old->kind, old->continues, input_ref(old->input),
                                            g_strdup(old->digest) });
    }
}

Run *run_derive(const Run *run)
{
    Run *derived = run_new();
    derived->source = run->source;
    derived->commit = g_strdup(run->commit);
    derived->is_dirty = run->is_dirty;
    derived->failures = run->failures ? failures_ref(run->failures) : NULL;
    for (unsigned i = 0; i < run->evidence->len; i++) {
        const Evidence *old = run_evidence(run, i);
        if (old->input)
            append_evidence(derived, (Evidence){ old->kind, old->continues, input_ref(old->input),
                                                 g_strdup(old->digest) });
    }
    return derived;
}

void run_add_evidence(Run *run, EvidenceKind kind, Input *input)
{
    g_assert(!run->id);
    append_evidence(run, (Evidence){ .kind = kind, .input = input });
}

Run *run_copy(const Run *run, const Run *logs)
{
    Run *copy = run_new();
    copy->id = run->id;
    copy->source = run->source;
    copy->created = run->created;
    copy->title = g_strdup(run->title);
    copy->commit = g_strdup(run->commit);
    copy->is_dirty = run->is_dirty;
    copy->outcome = run->outcome;
    copy->status = run->status;
    copy->command = g_strdup(run->command);
    copy->folder = g_strdup(run->folder);
    copy->failures = run->failures ? failures_ref(run->failures) : NULL;
    g_array_append_vals(copy->baselines, run->baselines->data, run->baselines->len);
    copy_evidence(copy, logs, true);
    copy_evidence(copy, run, false);
    return copy;
}

bool run_add_outputs(Run *run, const GPtrArray *failures, GError **error)
{
    for (unsigned i = 0, added = 0; i < failures->len && added < LIMIT_RANKED_OUTPUTS; i++) {
        const Failure *failure = failures->pdata[i];
        const char *text = failure->output ? failure->output : failure->message;
        if (!text)
            continue;

        g_autofree char *name = g_strconcat("output of ", failure->name, NULL);
        g_autoptr(Input) log = input_new_scratch(name, error);
        if (!log || !input_append(log, slice_of(text), error))
            return false;
        append_evidence(run, (Evidence){ EVIDENCE_FAILED_LOG, run_has(run, EVIDENCE_FAILED_LOG),
                                         g_steal_pointer(&log) });
        added++;
    }
    return true;
}

const char *run_request_line(const Run *run)
{
    g_autofree char *folder = run->folder ? g_strdup_printf("-C %s ", run->folder) : g_strdup("");
    return run->title + (g_str_has_prefix(run->title, folder) ? strlen(folder) : 0);
}

bool run_has(const Run *run, EvidenceKind kind)
{
    return run->kinds >> kind & 1;
}

GPtrArray *run_inputs(const Run *run, EvidenceKind kind)
{
    GPtrArray *inputs = g_ptr_array_new();
    for (unsigned i = 0; i < run->evidence->len; i++)
        if (run_evidence(run, i)->kind == kind && !run_evidence(run, i)->loss)
            g_ptr_array_add(inputs, run_evidence(run, i)->input);
    return inputs;
}

const char *run_log_digest(const Run *run, const char *name)
{
    for (unsigned i = 0; i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        if (evidence_is_log(evidence) && evidence->input &&
            g_str_equal(evidence->input->name, name))
            return evidence->digest;
    }
    return NULL;
}

Oid run_tested_commit(const Run *run)
{
    Oid commit;
    bool is_known = run->commit && !run->is_dirty && oid_parse(slice_of(run->commit), &commit);
    return is_known ? commit : (Oid){ 0 };
}

bool evidence_refuse_lost(const Run *run, const Evidence *evidence, GError **error)
{
    return error_set(error, ERROR_NOT_FOUND,
                     "%s since run %" G_GINT64_FORMAT "; name a log to rank it again",
                     evidence->loss, run->id);
}

static char *digest_of(Input *input, Job *job, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input, error);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    Slice block;
    for (size_t size = 0; decoder && decoder_next(decoder, &block, error); size += block.len) {
        if (!block.len)
            return g_strdup(g_checksum_get_string(sum));
        if (!job_step(job, "Checksumming megabytes:", size >> 20, 0, error))
            break;
        g_checksum_update(sum, (const unsigned char *)block.data, (gssize)block.len);
    }
    return NULL;
}

static bool needs_copy(const Evidence *evidence)
{
    return !evidence->input->path || !evidence_is_log(evidence);
}

/*
 * Fills in the digests, and gives the chunks of each piece of evidence, none where it needs no
 * copy. They are stored along with the run, or another process could prune them as no one's.
 */
static GPtrArray *pack_evidence(Run *run, Job *job, GError **error)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < run->evidence->len; i++) {
        Evidence *evidence = run_evidence(run, i);
        if (!evidence->digest)
            evidence->digest = digest_of(evidence->input, job, error);
        if (!evidence->digest)
            return NULL;

        GPtrArray *chunks =
            needs_copy(evidence)
                ? chunks_pack(evidence->input, evidence_is_log(evidence), NULL, job, error)
                : g_ptr_array_new();
        if (!chunks)
            return NULL;
        g_ptr_array_add(copies, chunks);
    }
    return g_steal_pointer(&copies);
}

static bool has_same_evidence(Db *db, int64_t id, const Run *run)
{
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT kind, path, digest FROM evidence WHERE run = ? ORDER BY id", "i", id);
    for (unsigned i = 0; i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        if (!db_next(row) || g_strcmp0(db_text(row, 0), kind_names[evidence->kind]) != 0 ||
            g_strcmp0(db_text(row, 1), evidence->input->path) != 0 ||
            g_strcmp0(db_text(row, 2), evidence->digest) != 0)
            return false;
    }
    return !db_next(row);
}

/* The newest run of its kind, if that is the same as @run; or 0. */
static int64_t find_same(Db *db, const Run *run)
{
    if (!run->evidence->len)
        return 0;
    int64_t id = db_run(db,
                        "SELECT max(run) FROM evidence JOIN runs ON runs.id = run"
                        "    WHERE kind = ? AND green IS NOT 1",
                        "t", kind_names[run_evidence(run, 0)->kind]);
    bool is_same = db_run(db, "SELECT 1 FROM runs WHERE id = ? AND commit_hash IS ? AND dirty = ?",
                          "iti", id, run->commit, (int64_t)run->is_dirty) &&
                   has_same_evidence(db, id, run);
    return is_same ? id : 0;
}

static int64_t insert_run(Db *db, const Run *run, const GPtrArray *copies)
{
    origin_claim_runs(db);
    int64_t id =
        db_run(db,
               "INSERT INTO runs (created, command, commit_hash, dirty) VALUES (?, ?, ?, ?)"
               "    RETURNING id",
               "itti", run->created, run->title, run->commit, (int64_t)run->is_dirty);
    for (unsigned i = 0; i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        db_run(db,
               "INSERT INTO evidence (run, kind, name, path, digest, continues)"
               "    VALUES (?, ?, ?, ?, ?, ?)",
               "itttti", id, kind_names[evidence->kind], evidence->input->name,
               evidence->input->path, evidence->digest, (int64_t)evidence->continues);
        chunks_store(db, evidence->digest, copies->pdata[i]);
    }
    if (run->failures)
        failures_store(db, id, run->failures);
    return id;
}

bool session_add_run(Session *session, Run *run, Job *job, GError **error)
{
    g_autoptr(GPtrArray) copies = pack_evidence(run, job, error);
    if (!copies)
        return false;

    db_begin(session->db, DB_WRITE);
    int64_t id = find_same(session->db, run);
    id = id ? id : insert_run(session->db, run, copies);
    if (!db_end(session->db, error))
        return false;
    run->id = id;
    return true;
}

bool session_add_recording(Session *session, Run *run, Job *job, GError **error)
{
    g_assert(run->outcome != RUN_OF_FILES && run->command);
    g_autoptr(GPtrArray) copies = pack_evidence(run, job, error);
    if (!copies)
        return false;

    Db *db = session->db;
    db_begin(db, DB_WRITE);
    int64_t id = insert_run(db, run, copies);
    db_run(db, "UPDATE runs SET status = ?, green = ?, user_command = ?, folder = ? WHERE id = ?",
           "iitti", (int64_t)run->status, (int64_t)(run->outcome == RUN_GREEN), run->command,
           run->folder, id);
    if (run->outcome == RUN_INTERRUPTED)
        db_run(db, "UPDATE runs SET green = NULL WHERE id = ?", "i", id);
    if (run->surroundings)
        surroundings_store(db, id, run->surroundings);
    if (run->outcome != RUN_GREEN)
        recordings_add_baselines(db, id);
    recordings_prune(db);
    if (!db_end(db, error))
        return false;
    run->id = id;
    return true;
}

int64_t session_run_with_digest(Session *session, const char *digest)
{
    db_begin(session->db, DB_READ);
    int64_t id = db_run(session->db, "SELECT max(run) FROM evidence WHERE digest = ?", "t", digest);
    return db_end(session->db, NULL) ? id : 0;
}

static void open_original(Evidence *evidence, const char *path, const char *name)
{
    g_autoptr(GError) cause = NULL;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        evidence->input = input_open(path, NULL, &cause);
    if (!evidence->input) {
        evidence->loss = cause ? g_strdup(cause->message) : g_strdup_printf("%s is gone", name);
        return;
    }
    g_free(evidence->input->name);
    evidence->input->name = g_strdup(name);
}

static EvidenceKind kind_called(const char *name)
{
    EvidenceKind kind = 0;
    while (kind + 1 < G_N_ELEMENTS(kind_names) && g_strcmp0(kind_names[kind], name) != 0)
        kind++;
    return kind;
}

static void read_evidence(Db *db, Run *run)
{
    g_autoptr(DbQuery) row = db_query(db,
                                      "SELECT kind, name, path, digest, continues FROM evidence"
                                      "    WHERE run = ? ORDER BY id",
                                      "i", run->id);
    while (db_next(row)) {
        Evidence evidence = { kind_called(db_text(row, 0)), db_integer(row, 4) };
        const char *name = db_required_text(row, 1);
        evidence.digest = g_strdup(db_required_text(row, 3));
        evidence.input = chunks_restore(db, evidence.digest, name);
        if (!evidence.input)
            open_original(&evidence, db_text(row, 2), name);
        append_evidence(run, evidence);
    }
}

#define RUN_COLUMNS "id, created, command, commit_hash, dirty, green, status, user_command, folder"

static Run *run_of_row(Db *db, DbQuery *row)
{
    Run *run = run_new();
    run->id = run->source = db_integer(row, 0);
    run->created = db_integer(row, 1);
    run->title = g_strdup(db_required_text(row, 2));
    run->commit = g_strdup(db_text(row, 3));
    run->is_dirty = db_integer(row, 4);
    if (db_text(row, 6)) {
        run->outcome = db_integer(row, 5) ? RUN_GREEN : RUN_RED;
        if (!db_text(row, 5))
            run->outcome = RUN_INTERRUPTED; /* it has a status, and is neither */
        run->status = (int)db_integer(row, 6);
        run->command = g_strdup(db_required_text(row, 7));
        run->folder = g_strdup(db_text(row, 8));
    }

    g_autoptr(DbQuery) piece = db_query(
        db, "SELECT DISTINCT kind, baseline FROM evidence WHERE run = ? ORDER BY 2", "i", run->id);
    while (db_next(piece)) {
        int64_t baseline = db_integer(piece, 1);
        run->kinds |= 1U << kind_called(db_text(piece, 0));
        if (baseline)
            g_array_append_val(run->baselines, baseline);
    }
    return run;
}

static Run *read_run(Db *db, int64_t id)
{
    g_autoptr(DbQuery) row = db_query(db, "SELECT " RUN_COLUMNS " FROM runs WHERE id = ?", "i", id);
    if (!db_next(row)) {
        db_fail(db, g_error_new(CULPRIT_ERROR, ERROR_NOT_FOUND,
                                "the session has no such run; culprit session runs lists them"));
        return NULL;
    }
    Run *run = run_of_row(db, row);
    read_evidence(db, run);
    run->failures = failures_restore(db, id);
    return run;
}

/*
 * Compares a log that was kept by its path with its digest. A stranger could have named any file,
 * so unless the run @is_own, only the very text that its author had is given out. Nor is a file of
 * no size read for them, since those of the kernel look so.
 */
static bool verify(Evidence *evidence, bool is_own, Job *job, GError **error)
{
    g_autoptr(Input) packed = evidence->input;
    evidence->input = is_own || input_size(packed) ? decode_to_plain(packed, job, NULL) : NULL;
    g_autofree char *was = evidence->digest;
    evidence->digest = evidence->input ? digest_of(evidence->input, job, NULL) : NULL;
    if (g_strcmp0(evidence->digest, was) != 0)
        evidence->loss = g_strdup_printf("%s has changed", packed->name);
    if (evidence->loss && !is_own) {
        g_clear_pointer(&evidence->input, input_unref);
        g_clear_pointer(&evidence->digest, g_free);
    }
    return job_check(job, error);
}

Run *session_load_run(Session *session, int64_t id, Job *job, GError **error)
{
    db_begin(session->db, DB_READ);
    g_autoptr(Run) run = read_run(session->db, id);
    g_array_append_val(session->opened, id);
    bool is_own = origin_owns_run(session->db, id);
    bool ok = db_end(session->db, error) && run;

    for (unsigned i = 0; ok && i < run->evidence->len; i++) {
        Evidence *evidence = run_evidence(run, i);
        ok = !evidence->input || !evidence->input->path || verify(evidence, is_own, job, error);
    }
    if (!ok) {
        g_prefix_error(error, "run %" G_GINT64_FORMAT ": ", id);
        return NULL;
    }
    return g_steal_pointer(&run);
}

bool session_owns_run(Session *session, int64_t id)
{
    db_begin(session->db, DB_READ);
    bool is_own = origin_owns_run(session->db, id);
    return db_end(session->db, NULL) && is_own;
}

static void list_runs(Db *db, GPtrArray *runs)
{
    g_autoptr(DbQuery) row = db_query(db, "SELECT " RUN_COLUMNS " FROM runs ORDER BY id", "");
    while (db_next(row))
        g_ptr_array_add(runs, run_of_row(db, row));
}

GPtrArray *session_list_runs(Session *session, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    db_begin(session->db, DB_READ);
    list_runs(session->db, runs);
    return db_end(session->db, error) ? g_steal_pointer(&runs) : NULL;
}
