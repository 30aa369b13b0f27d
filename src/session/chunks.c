#include "session/chunks.h"

#include "base/limits.h"
#include "base/reader.h"
#include "base/unpack.h"

#define CHUNK_TEXT_BYTES MEGABYTES(1)

typedef struct {
    GPtrArray *chunks;
    GArray *lines;   /* how many each chunk holds, as size_t */
    size_t bytes;    /* of all the chunks */
    unsigned start;  /* how many chunks make up the first half of the limit */
    size_t left_out; /* the lines that came between those and the rest */
} Packer;

static void packer_clear(Packer *packer)
{
    g_ptr_array_unref(packer->chunks);
    g_array_unref(packer->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packer, packer_clear)

static bool add_chunk(Packer *packer, GString *text, size_t lines, GError **error)
{
    GBytes *chunk = gzip_compress(slice_of_string(text), error);
    if (!chunk)
        return false;
    g_string_truncate(text, 0);
    g_ptr_array_add(packer->chunks, chunk);
    g_array_append_val(packer->lines, lines);
    packer->bytes += g_bytes_get_size(chunk);
    if (packer->bytes <= LIMIT_KEPT_BYTES / 2 && !packer->left_out)
        packer->start = packer->chunks->len;

    while (packer->bytes > LIMIT_KEPT_BYTES) {
        packer->bytes -= g_bytes_get_size(packer->chunks->pdata[packer->start]);
        packer->left_out += g_array_index(packer->lines, size_t, packer->start);
        g_ptr_array_remove_index(packer->chunks, packer->start);
        g_array_remove_index(packer->lines, packer->start);
    }
    return true;
}

/* Puts a line that says so, and then blank ones, in the place of those left out. */
static bool fill_gap(Packer *packer, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "[culprit kept no copy of the %zu lines from here]", packer->left_out);
    for (size_t left = packer->left_out, at = packer->start; left; at++) {
        for (; left && text->len < CHUNK_TEXT_BYTES; left--)
            g_string_append_c(text, '\n');
        GBytes *chunk = gzip_compress(slice_of_string(text), error);
        if (!chunk)
            return false;
        g_ptr_array_insert(packer->chunks, (int)at, chunk);
        g_string_truncate(text, 0);
    }
    return true;
}

static bool pack_lines(Packer *packer, Reader *reader, bool is_log, SecretMasker *masker, Job *job,
                       GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t lines = 0;
    for (Line line; (is_log || !packer->left_out) && reader_next(reader, &line);) {
        if (masker)
            secret_masker_line(masker, line.text, text);
        else
            slice_append(text, line.text);
        g_string_append(text, line.is_ended ? "\n" : "");
        lines++;
        if (text->len < CHUNK_TEXT_BYTES)
            continue;

        if (!job_step(job, "Saving megabytes:", line.offset >> 20, 0, error) ||
            !add_chunk(packer, text, lines, error))
            return false;
        lines = 0;
    }

    /* An empty text gets a chunk too, or it would look as if no copy were kept. */
    return reader_finish(reader, error) &&
           ((!text->len && packer->chunks->len) || add_chunk(packer, text, lines, error));
}

GPtrArray *chunks_pack(Input *input, bool is_log, SecretMasker *masker, Job *job, GError **error)
{
    g_auto(Packer) packer = {
        .chunks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
        .lines = g_array_new(false, false, sizeof(size_t)),
    };
    g_autoptr(Reader) reader = reader_new(input, LIMIT_WHOLE_FILE_BYTES, error);
    if (!reader || !pack_lines(&packer, reader, is_log, masker, job, error))
        return NULL;

    if (packer.left_out) {
        job_notice(job, "%s is over %zu MB when compressed, so the session keeps %s", input->name,
                   LIMIT_KEPT_BYTES >> 20, is_log ? "only its start and its end" : "no copy of it");
        if (!is_log)
            g_ptr_array_set_size(packer.chunks, 0);
        else if (!fill_gap(&packer, error))
            return NULL;
    }
    return g_ptr_array_ref(packer.chunks);
}

void chunks_store(Db *db, const char *digest, const GPtrArray *chunks)
{
    /* A copy that was masked, or cut, is split at other places, and the two must not be mixed. */
    if (db_run(db, "SELECT 1 FROM chunks WHERE digest = ? LIMIT 1", "t", digest))
        return;
    for (unsigned i = 0; i < chunks->len; i++) {
        Slice data;
        data.data = g_bytes_get_data(chunks->pdata[i], &data.len);
        db_run(db, "INSERT INTO chunks VALUES (?, ?, ?)", "tib", digest, (int64_t)i, data);
    }
}

Input *chunks_restore(Db *db, const char *digest, const char *name)
{
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT data FROM chunks WHERE digest = ? ORDER BY number", "t", digest);
    g_autoptr(Input) copy = NULL;
    while (db_next(row)) {
        GError *cause = NULL;
        copy = copy ? copy : input_new_scratch(name, &cause);
        if (!copy || !input_append(copy, db_blob(row, 0), &cause)) {
            db_fail(db, cause);
            return NULL;
        }
    }
    return g_steal_pointer(&copy);
}
