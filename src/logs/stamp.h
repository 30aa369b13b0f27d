/* Recognises a time stamp at the start of a text, in the many ways that loggers write one. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define DAY_MS INT64_C(86400000)

/* How much of the time a stamp tells, from the most to the least. */
typedef enum {
    TIME_DATED,
    TIME_EITHER_WAY, /* 03/05/2024: read with the day first, though the month may be */
    TIME_NO_YEAR,    /* read as of 2000, which has a leap day */
    TIME_OF_DAY,
    TIME_SINCE_START,
} TimeKind;

/* What merging needs to know of a time, besides its milliseconds. One is kept for most lines. */
typedef struct {
    unsigned nanoseconds : 20; /* past the millisecond */
    unsigned kind : 3;         /* a TimeKind */
    unsigned is_whole_second : 1;
    unsigned has_zone : 1;
    unsigned zone_is_west : 1;
    unsigned zone_quarters : 6; /* of an hour */
} TimeDetail;

/* How many milliseconds the stamp's zone is ahead of UTC. */
static inline int64_t time_zone_offset(TimeDetail detail)
{
    return (detail.zone_is_west ? -1 : 1) * (int64_t)detail.zone_quarters * 900000;
}

typedef struct {
    size_t length; /* 0 if there is none */
    int64_t time;  /* in milliseconds: since 1970 in UTC, as far as the stamp tells */
    bool has_date;
    bool is_syslog; /* "Mar  9 14:02:11", after which a host and a program follow */
    TimeDetail detail;
} Stamp;

Stamp stamp_read(Slice text);

/* A number of seconds since 1970, or of any thousandths of them. A small one is since a start. */
Stamp stamp_read_count(Slice text);

/* A time of day on a date, whose @year may be 0 for none. */
Stamp stamp_on_date(Stamp time_of_day, int year, int month, int day);
