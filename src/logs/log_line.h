/* One line of a log, read again for people. */
#pragma once

#include "logs/line_index.h"
#include "logs/record.h"

typedef struct {
    char *text;    /* cleaned, with its header */
    char *message; /* without it */
    Level level;
    bool is_lost; /* the file has shrunk, and both texts are empty */
    int64_t time; /* in milliseconds, or TIME_UNKNOWN */
} LogLine;

/* @line counts from 0. */
LogLine log_line_read(LineIndex *index, uint32_t line);
LogLine log_line_read_named(LineIndex *index, uint32_t line, const FieldNames *names);
void log_line_clear(LogLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogLine, log_line_clear)

/* The message for a narrow list: trimmed, and with each long path cut to its last name. */
char *log_line_gist(const LogLine *line);
