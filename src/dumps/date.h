/* Dates in any spelling that trackers and spreadsheets use. A text may be NULL. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* How to read 1/2/2025. */
typedef enum {
    ORDER_UNKNOWN,
    ORDER_MONTH_FIRST,
    ORDER_DAY_FIRST,
} DateOrder;

/* 0 if it is no date, or if it reads two ways and the order is unknown. */
int64_t dump_date(const char *text, DateOrder order);

bool dump_date_reads_two_ways(const char *text);

/* What @text, such as 30/9/2021, shows of the other dates in its file. */
DateOrder dump_date_order(const char *text);
