/* The time that passes between the lines of a log, by their stamps. Lines count from 0. */
#pragma once

#include "logs/log_line.h"
#include "ui/terminal/row.h"

/* A wait so long is a stall. */
#define STALL_SECONDS 10

/* Milliseconds since the last stamp above @line; or TIME_UNKNOWN. */
int64_t log_wait_before(LineIndex *index, const FieldNames *fields, uint32_t line);

/* Milliseconds from the first stamp to the last, from line @first to @last; or TIME_UNKNOWN. */
int64_t log_time_between(LineIndex *index, const FieldNames *fields, uint32_t first, uint32_t last);

/* Moves @line to the next that follows a stall. In a huge log it stops on the way, with false. */
bool log_find_stall(LineIndex *index, const FieldNames *fields, uint32_t *line);

/* "0.012s", "42.1s", "3m05s" or "2h10m"; "" for TIME_UNKNOWN. */
char *log_time_text(int64_t milliseconds);

/* Adds a column of fixed width, in which a stall is marked. */
void log_wait_format(int64_t milliseconds, Row *out);
