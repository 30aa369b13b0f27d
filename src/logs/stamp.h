/* Recognises a time stamp at the start of a text, in the many ways that loggers write one. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

typedef struct {
    size_t length; /* 0 if there is none */
    int64_t time;  /* in milliseconds. With no year or date it only orders stamps of its own kind */
    bool has_date;
    bool is_syslog; /* "Mar  9 14:02:11", after which a host and a program follow */
} Stamp;

Stamp stamp_read(Slice text);
