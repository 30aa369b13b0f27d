#include "session/chunks.h"

#include "base/limits.h"
#include "base/reader.h"
#include "base/unpack.h"

#define CHUNK_TEXT_BYTES MEGABYTES(1)

static bool add_chunk(GPtrArray *chunks, GString *text, size_t *total, GError **error)
{
    GBytes *chunk = gzip_compress(slice_of_string(text), error);
    if (!chunk)
        return false;
    *total += g_bytes_get_size(chunk);
    g_ptr_array_add(chunks, chunk);
    g_string_truncate(text, 0);
    return true;
}

GPtrArray *chunks_pack(Input *input, SecretMasker *masker, Job *job, GError **error)
{
    g_autoptr(Reader) reader = reader_new(input, LIMIT_WHOLE_FILE_BYTES, error);
    if (!reader)
        return NULL;

    g_autoptr(GPtrArray) chunks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GString) text = g_string_new(NULL);
    size_t total = 0;
    for (Line line; total <= LIMIT_KEPT_BYTES && reader_next(reader, &line);) {
        if (masker)
            secret_masker_line(masker, line.text, text);
        else
            slice_append(text, line.text);
        g_string_append(text, line.is_ended ? "\n" : "");

        if (text->len >= CHUNK_TEXT_BYTES &&
            (!job_step(job, "Saving megabytes:", chunks->len, 0, error) ||
             !add_chunk(chunks, text, &total, error)))
            return NULL;
    }
    if (!reader_finish(reader, error) || (text->len && !add_chunk(chunks, text, &total, error)))
        return NULL;

    if (total > LIMIT_KEPT_BYTES) {
        job_notice(job, "%s is over %zu MB when compressed, so the session keeps no copy of it",
                   input->name, LIMIT_KEPT_BYTES >> 20);
        g_ptr_array_set_size(chunks, 0);
    }
    return g_steal_pointer(&chunks);
}

void chunks_store(Db *db, const char *digest, const GPtrArray *chunks)
{
    for (unsigned i = 0; i < chunks->len; i++) {
        Slice data;
        data.data = g_bytes_get_data(chunks->pdata[i], &data.len);
        db_run(db, "INSERT OR IGNORE INTO chunks VALUES (?, ?, ?)", "tib", digest, (int64_t)i,
               data);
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
