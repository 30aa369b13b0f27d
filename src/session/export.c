/*
 * The export is filled row by row, so that no unmasked byte is ever written to it. Its evidence
 * has no paths, which would name other files on another machine. It keeps the digests of the
 * unmasked texts, by which notes know their logs.
 */
#include "session/export.h"

#include "base/decode.h"
#include "base/secret_spans.h"
#include "base/temp_folder.h"
#include "session/chunks.h"
#include "session/failures.h"
#include "session/marks.h"
#include "session/notes.h"
#include "session/runs.h"
#include "session/surroundings.h"
#include "spectrum/masked_copy.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

typedef struct {
    Session *from, *to;
    SecretMasker *masker;
    GStringChunk *strings; /* those of notes and marks, masked */
    Job *job;
} Export;

static char *masked(const Export *export, const char *text)
{
    return text ? secret_masker_text(export->masker, text) : NULL;
}

static const char *kept_masked(const Export *export, const char *text)
{
    g_autofree char *copy = masked(export, text);
    return copy ? g_string_chunk_insert(export->strings, copy) : NULL;
}

/* A recorded log may be named after its command. */
static void mask_anchor(const Export *export, Anchor *anchor)
{
    anchor->quote = kept_masked(export, anchor->quote);
    if (anchor->digest)
        anchor->path = kept_masked(export, anchor->path);
}

static void mask_json(const Export *export, json_t *json)
{
    if (json_is_string(json)) {
        g_autofree char *text = masked(export, json_string_value(json));
        json_string_set(json, text);
    }

    const char *key;
    size_t index;
    json_t *member;
    json_object_foreach(json, key, member) {
        if (secret_masker_hides_member(export->masker, key, member))
            json_string_set(member, SECRET_MASK);
        mask_json(export, member);
    }
    json_array_foreach(json, index, member)
        mask_json(export, member);
}

static char *masked_json(const Export *export, const char *text)
{
    g_autoptr(json_t) json = json_loads(text, JSON_ALLOW_NUL, NULL);
    if (!json)
        return NULL;
    mask_json(export, json);
    return json_to_line(json);
}

static void copy_rows(const Export *export)
{
    Db *from = export->from->db, *to = export->to->db;

    g_autoptr(DbQuery) state =
        db_query(from, "SELECT key, value FROM state WHERE key IN ('folder', 'created')", "");
    while (db_next(state))
        db_run(to, "INSERT OR REPLACE INTO state VALUES (?, ?)", "tt", db_text(state, 0),
               db_text(state, 1));

    g_autoptr(DbQuery) run = db_query(from,
                                      "SELECT id, created, command, commit_hash, dirty, status, "
                                      "green, cited, user_command, folder FROM runs",
                                      "");
    while (db_next(run)) {
        g_autofree char *command = masked(export, db_text(run, 2));
        g_autofree char *user_command = masked(export, db_text(run, 8));
        g_autofree char *folder = masked(export, db_text(run, 9));
        /* As text, a NULL stays NULL; the columns turn the rest back into numbers. */
        db_run(to, "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "iittittitt",
               db_integer(run, 0), db_integer(run, 1), command, db_text(run, 3), db_integer(run, 4),
               db_text(run, 5), db_text(run, 6), db_integer(run, 7), user_command, folder);
    }

    g_autoptr(DbQuery) evidence =
        db_query(from, "SELECT id, run, kind, continues, name, digest, baseline FROM evidence", "");
    while (db_next(evidence)) {
        g_autofree char *name = masked(export, db_text(evidence, 4));
        db_run(to, "INSERT INTO evidence VALUES (?, ?, ?, ?, ?, NULL, ?, ?)", "iitittt",
               db_integer(evidence, 0), db_integer(evidence, 1), db_text(evidence, 2),
               db_integer(evidence, 3), name, db_text(evidence, 5), db_text(evidence, 6));
    }

    g_autoptr(DbQuery) result =
        db_query(from, "SELECT id, run, command, created, request, answer FROM results", "");
    while (db_next(result)) {
        g_autofree char *request = masked_json(export, db_required_text(result, 4));
        g_autofree char *answer = masked_json(export, db_required_text(result, 5));
        if (!request || !answer) {
            job_notice(export->job,
                       "a result of run %" G_GINT64_FORMAT " is damaged, so the export lacks it",
                       db_integer(result, 1));
            continue;
        }
        db_run(to, "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)", "iititt", db_integer(result, 0),
               db_integer(result, 1), db_text(result, 2), db_integer(result, 3), request, answer);
    }
}

static bool copy_tables(const Export *export, GError **error)
{
    db_begin(export->from->db, DB_READ);
    db_begin(export->to->db, DB_WRITE);
    copy_rows(export);
    surroundings_export(export->from->db, export->to->db, export->masker);
    bool is_written = db_end(export->to->db, error);
    return db_end(export->from->db, is_written ? error : NULL) && is_written;
}

/* A filter or a search in it may hold a secret. */
static bool copy_view(const Export *export, GError **error)
{
    g_autoptr(json_t) view = session_load_view(export->from);
    json_object_del(view, "unanswered");
    mask_json(export, view);
    return !view || session_save_view(export->to, view, error);
}

static bool copy_notes(const Export *export, GError **error)
{
    g_autoptr(Notes) notes = session_load_notes(export->from, error);
    for (unsigned i = 0; notes && i < notes->all->len; i++) {
        Note note = *notes_at(notes, i);
        note.text = kept_masked(export, note.text);
        mask_anchor(export, &note.anchor);
        if (!session_add_note(export->to, &note, error))
            return false;
    }
    return notes != NULL;
}

static bool copy_mark_list(const Export *export, const GArray *marks, GError **error)
{
    for (unsigned i = 0; i < marks->len; i++) {
        Mark mark = g_array_index(marks, Mark, i);
        mark.label = kept_masked(export, mark.label);
        mark.command = kept_masked(export, mark.command);
        mask_anchor(export, &mark.anchor);
        if (!session_set_mark(export->to, &mark, error))
            return false;
    }
    return true;
}

static bool copy_marks(const Export *export, GError **error)
{
    g_autoptr(Marks) marks = session_load_marks(export->from, error);
    return marks && copy_mark_list(export, marks->all, error) &&
           copy_mark_list(export, marks->pins, error);
}

/* It is JSON with the user's own fields, whose syntax masking by lines could break. */
static GPtrArray *pack_fixes(const Export *export, Input *list, GError **error)
{
    g_autoptr(GString) text = decode_all(list, error);
    if (!text)
        return NULL;
    g_autofree char *json = masked_json(export, text->str);
    if (!json)
        return chunks_pack(list, false, export->masker, export->job, error);

    g_autoptr(Input) copy = input_new_scratch(list->name, error);
    if (!copy || !input_append(copy, slice_of(json), error))
        return NULL;
    return chunks_pack(copy, false, NULL, export->job, error);
}

/* Of a log whose copy is damaged, that is what precedes the damage, with a notice. */
static GPtrArray *pack_readable(const Export *export, const Evidence *evidence, GError **error)
{
    if (evidence->kind == EVIDENCE_STACKS) {
        g_autoptr(Input) copy =
            masked_copy_new(evidence->input, export->masker, export->job, error);
        return copy ? chunks_pack(copy, false, NULL, export->job, error) : NULL;
    }

    if (evidence->kind == EVIDENCE_FIXES)
        return pack_fixes(export, evidence->input, error);

    SecretMasker *masker = export->masker;
    bool is_log = evidence_is_log(evidence);
    g_autoptr(GError) cause = NULL;
    GPtrArray *chunks = chunks_pack(evidence->input, is_log, masker, export->job, &cause);
    if (chunks)
        return chunks;
    if (!is_log || !error_is(cause, ERROR_DAMAGED)) {
        error_pass(error, &cause);
        return NULL;
    }
    g_autoptr(Input) start = decode_to_plain(evidence->input, export->job, error);
    return start ? chunks_pack(start, is_log, masker, export->job, error) : NULL;
}

static char *mask_failure_text(const char *text, void *export)
{
    return masked(export, text);
}

static bool copy_failures(const Export *export, const Run *run, GError **error)
{
    if (!run->failures)
        return true;
    g_autoptr(Failures) failures =
        failures_rewrite(run->failures, mask_failure_text, (Export *)export);
    db_begin(export->to->db, DB_WRITE);
    failures_store(export->to->db, run->id, failures);
    return db_end(export->to->db, error);
}

static bool copy_evidence(const Export *export, int64_t id, GError **error)
{
    g_autoptr(Run) run = session_load_run(export->from, id, export->job, error);
    for (unsigned i = 0; run && i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        if (evidence->loss) {
            job_notice(export->job, "%s since run %" G_GINT64_FORMAT ", so the export lacks it",
                       evidence->loss, id);
            continue;
        }

        g_autoptr(GError) cause = NULL;
        g_autoptr(GPtrArray) chunks = pack_readable(export, evidence, &cause);
        if (error_is(cause, ERROR_DAMAGED) || error_is(cause, ERROR_BINARY)) {
            job_notice(export->job,
                       "the copy of %s in run %" G_GINT64_FORMAT
                       " is damaged, so the export lacks it",
                       evidence->input->name, id);
            continue;
        }
        if (!chunks)
            return error_pass(error, &cause);

        db_begin(export->to->db, DB_WRITE);
        chunks_store(export->to->db, evidence->digest, chunks);
        if (!db_end(export->to->db, error))
            return false;
    }
    return run && copy_failures(export, run, error);
}

/* SQLite does not notice that the last page of a long text is wiped. */
static bool tell_of_wiped_outputs(Db *db, Job *job, GError **error)
{
    db_begin(db, DB_READ);
    g_autoptr(DbQuery) row = db_query(
        db, "SELECT DISTINCT run FROM failures WHERE instr(CAST(output AS BLOB), x'00')", "");
    while (db_next(row))
        job_notice(job, "a test's output in run %s is damaged, so the export lacks its end",
                   db_text(row, 0));
    return db_end(db, error);
}

static bool fill(Session *session, const char *path, Job *job, GError **error)
{
    g_autoptr(Session) copy = session_open(path, "", error);
    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    Export export = { session, copy, masker, strings, job };

    /* Notes and marks go first, so that adding them cites no run anew. */
    if (!copy || !copy_notes(&export, error) || !copy_marks(&export, error) ||
        !copy_tables(&export, error) || !copy_view(&export, error) ||
        !tell_of_wiped_outputs(session->db, job, error))
        return false;

    g_autoptr(GPtrArray) runs = session_list_runs(copy, error);
    for (unsigned i = 0; runs && i < runs->len; i++)
        if (!copy_evidence(&export, ((const Run *)runs->pdata[i])->id, error))
            return false;
    return runs != NULL;
}

bool session_export(Session *session, const char *path, Job *job, GError **error)
{
    if (!session_check(session, error) || !db_check_new_name(path, error))
        return false;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_from_errno(error, "cannot export to %s, which must be a new file", path);
    close(fd);

    /* It gets its name only when it is whole, so that a killed export cannot pass for one. */
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(TempFolder) folder = temp_folder_new(parent, "export", error);
    g_autofree char *draft =
        folder ? g_build_filename(temp_folder_path(folder), "draft", NULL) : NULL;
    bool ok = draft && fill(session, draft, job, error) &&
              (g_rename(draft, path) == 0 || error_from_errno(error, "cannot write %s", path));
    if (!ok)
        g_unlink(path);
    return ok;
}

/* Most tables are named for what the user knows them as. */
static const char *contents_of(const char *table)
{
    static const char *const names[][2] = {
        { "state", "the workbench's view" },
        { "evidence", "runs' lists of logs and stacks" },
        { "chunks", "copies of logs and stacks" },
        { "surroundings", "runs' tools, packages and variables" },
        { "trials", "bisections' trials" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(table, names[i][0]))
            return names[i][1];
    return table;
}

static bool tell_of_gaps(Db *db, Job *job, GError **error)
{
    db_begin(db, DB_READ);
    g_autoptr(DbQuery) row =
        db_query(db,
                 "SELECT name, run FROM evidence WHERE digest IN ("
                 "    SELECT digest FROM chunks GROUP BY digest HAVING count(*) <= max(number))",
                 "");
    while (db_next(row))
        job_notice(job,
                   "a part of %s in run %" G_GINT64_FORMAT
                   " is lost, so its later lines have lower numbers",
                   db_required_text(row, 0), db_integer(row, 1));
    return db_end(db, error);
}

char *session_export_damaged(const char *damaged, const char *path, Job *job, GError **error)
{
    g_autoptr(TempFolder) folder = temp_folder_new(NULL, "salvage", error);
    if (!folder)
        return NULL;
    g_autofree char *file = g_build_filename(temp_folder_path(folder), "session", NULL);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Session) session = session_salvage(damaged, file, tables, error);
    if (!session || !tell_of_gaps(session->db, job, error) ||
        !session_export(session, path, job, error))
        return NULL;

    GString *losses = g_string_new(NULL);
    for (unsigned i = 0; i < tables->len; i++)
        g_string_append_printf(losses, "%s%s", i ? ", " : "", contents_of(tables->pdata[i]));
    return g_string_free(losses, false);
}
