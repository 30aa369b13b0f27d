#include "logs/log_line.h"

#include "logs/clean.h"

#define LONG_FOLDERS_BYTES 16

LogLine log_line_read(LineIndex *index, uint32_t line)
{
    return log_line_read_named(index, line, NULL);
}

LogLine log_line_read_named(LineIndex *index, uint32_t line, const FieldNames *names)
{
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    Slice raw = line_index_get(index, line);
    Slice text = clean_line(raw.data ? raw : slice_of(""), cleaned);
    Record record = record_parse_named(text, decoded, names);
    return (LogLine){ slice_dup(text), slice_dup(record.message), record.level, raw.data == NULL };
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
