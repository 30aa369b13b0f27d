#include "logs/log_line.h"

#include "logs/clean.h"

LogLine log_line_read(LineIndex *index, uint32_t line)
{
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    Slice raw = line_index_get(index, line);
    Slice text = clean_line(raw.data ? raw : slice_of(""), cleaned);
    Record record = record_parse(text, decoded);
    return (LogLine){ slice_dup(text), slice_dup(record.message), record.level, raw.data == NULL };
}

void log_line_clear(LogLine *line)
{
    g_free(line->text);
    g_free(line->message);
}
