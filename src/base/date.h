/* Dates as we write them: ISO 8601, in UTC, so that output is the same everywhere. */
#pragma once

#include "base/error.h"
#include <stdint.h>

/* Returned by value, so that it can be used in an argument list without being freed. */
typedef struct {
    char text[32];
} DateText;

/* "2024-03-09" */
DateText date_day(int64_t seconds);

/* "2024-03-09T14:02:11Z" */
DateText date_moment(int64_t seconds);

int64_t date_now(void);

/*
 * Reads an ISO 8601 date or time, in UTC unless it has a zone. A date alone stands for the last
 * second of its day. Forms such as 01/02/2024, which read two ways, are refused.
 */
bool date_parse(const char *text, int64_t *seconds, GError **error);
