/* Which lines of a log a pane shows: all, those around the new ones, or those that match. */
#pragma once

#include "logs/ranking.h"
#include "ui/panes/log_filter.h"

/* A line, from 0; or a fold, which stands for @hidden lines from that one on. */
typedef struct {
    uint32_t line, hidden;
} LogRow;

/* It starts as all zeros, showing every line. */
typedef struct {
    GArray *list; /* of LogRow, for the lines before @covered; NULL for all */
    uint32_t covered;
    LogFilter *filter; /* set while one is in force */
} LogRows;

void log_rows_show_all(LogRows *rows);

/* Keeps the lines that stand out, those of their crashes, line @kept, and @context around them. */
void log_rows_fold(LogRows *rows, const LogRanking *ranking, const Log *log, uint32_t context,
                   uint32_t kept);

/* Takes @filter. The rows come as log_rows_match_more() finds them. */
void log_rows_filter(LogRows *rows, LogFilter *filter);

/* Tries lines for a few milliseconds, and returns whether any are left. */
bool log_rows_match_more(LogRows *rows, LineIndex *index, const FieldNames *fields);

/* @lines is how many the file has now. */
size_t log_rows_count(const LogRows *rows, uint32_t lines);
LogRow log_rows_at(const LogRows *rows, size_t row);

/* The row that holds @line, or the last before it. */
size_t log_rows_find(const LogRows *rows, uint32_t line);
