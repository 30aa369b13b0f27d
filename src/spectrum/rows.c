#include "spectrum/rows.h"

#define REPLACEMENT "\xef\xbf\xbd"

struct Rows {
    const Input *input;
    Job *job;
    size_t most_bytes;
    Reader *reader;
    size_t cut;      /* the number of a line that was too long, or 0 */
    GString *mended; /* NULL until there is a NUL */
};

Rows *rows_new(Input *input, size_t most_bytes, Job *job, GError **error)
{
    Reader *reader = reader_new(input, most_bytes, error);
    if (!reader)
        return NULL;
    Rows *rows = g_new(Rows, 1);
    *rows = (Rows){ input, job, most_bytes, reader };
    return rows;
}

void rows_free(Rows *rows)
{
    reader_free(rows->reader);
    if (rows->mended)
        g_string_free(rows->mended, true);
    g_free(rows);
}

/* Names are kept as C strings, which a NUL would end. */
static void mend(Rows *rows, Line *line)
{
    if (!rows->mended) {
        rows->mended = g_string_new(NULL);
        job_notice(rows->job, "%s:%zu: the line holds a NUL byte, so the file may be damaged",
                   rows->input->name, line->number);
    }
    g_string_truncate(rows->mended, 0);
    for (size_t i = 0; i < line->text.len; i++) {
        if (line->text.data[i])
            g_string_append_c(rows->mended, line->text.data[i]);
        else
            g_string_append(rows->mended, REPLACEMENT);
    }
    line->text = slice_of_string(rows->mended);
}

bool rows_next(Rows *rows, Line *line)
{
    do {
        if (job_is_cancelled(rows->job) || !reader_next(rows->reader, line))
            return false;
        if (line->is_cut) {
            rows->cut = line->number;
            return false;
        }
    } while (!slice_trim_start(line->text).len);

    if (memchr(line->text.data, '\0', line->text.len))
        mend(rows, line);
    return true;
}

bool rows_finish(Rows *rows, GError **error)
{
    bool is_small = rows->most_bytes >> 20 == 0;
    if (rows->cut)
        return error_set(error, ERROR_FAILED, "%s:%zu: the line is longer than %zu %s; shorten it",
                         rows->input->name, rows->cut, rows->most_bytes >> (is_small ? 10 : 20),
                         is_small ? "KB" : "MB");
    return job_check(rows->job, error) && reader_finish(rows->reader, error);
}

Slice rows_cut(Slice *text)
{
    Slice line = slice_trim(slice_cut(text, '\n'));
    *text = slice_trim_start(*text);
    return line;
}
