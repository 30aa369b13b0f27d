#include "logs/log_line.h"

#include "logs/clean.h"

#define LONG_FOLDERS_BYTES 16

/* A line is put together from no more of the parts that CRI made of it. */
#define MAX_PARTS 256

LogLine log_line_read(LineIndex *index, uint32_t line)
{
    return log_line_read_named(index, line, NULL);
}

static Slice raw_line(LineIndex *index, uint32_t line)
{
    Slice raw = line_index_get(index, line);
    return raw.data ? raw : slice_of("");
}

/* Makes @record that of the whole, if @line is the last part of one that CRI split. */
static void join_earlier_parts(LineIndex *index, uint32_t line, Record *record, Parts *parts)
{
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    uint32_t first = line;
    while (first > 0 && line - first < MAX_PARTS &&
           record_parse(clean_line(raw_line(index, first - 1), cleaned), decoded).is_continued)
        first--;

    for (; first < line; first++) {
        Slice raw = raw_line(index, first);
        Record earlier = record_parse(clean_line(raw, cleaned), decoded);
        record_join(&earlier, raw, parts);
    }
    record_join(record, slice_of(""), parts);
}

LogLine log_line_read_named(LineIndex *index, uint32_t line, const FieldNames *names)
{
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    Slice raw = line_index_get(index, line);
    Slice text = clean_line(raw.data ? raw : slice_of(""), cleaned);
    Record record = record_parse_named(text, decoded, names);
    record_read_hidden_time(&record, raw);

    /* Reading other lines takes back the bytes that the index lent. */
    g_autoptr(GString) kept = g_string_new(NULL);
    g_autoptr(GString) whole = g_string_new(NULL);
    if (record.part.data && !record.is_continued) {
        slice_append(kept, text);
        text = slice_of_string(kept);
        record = record_parse_named(text, decoded, names);
        join_earlier_parts(index, line, &record, &(Parts){ whole });
    }
    return (LogLine){ slice_dup(text), slice_dup(record.message), record.level, raw.data == NULL,
                      record.time };
}

void log_line_clear(LogLine *line)
{
    g_free(line->text);
    g_free(line->message);
}

char *log_line_gist(const LogLine *line)
{
    GString *gist = g_string_new(NULL);
    for (Slice rest = slice_trim(slice_of(line->message)); rest.len;) {
        Slice word = slice_cut(&rest, ' ');
        const char *first = memchr(word.data, '/', word.len);
        const char *last = memrchr(word.data, '/', word.len - (word.len > 0));
        if (last && last - first > LONG_FOLDERS_BYTES) {
            slice_append(gist, slice_head(word, (size_t)(first - word.data)));
            g_string_append(gist, first == word.data ? "..." : "/...");
            word = slice_skip(word, (size_t)(last - word.data));
        }
        slice_append(gist, word);
        g_string_append(gist, rest.len ? " " : "");
    }
    return g_string_free(gist, false);
}
