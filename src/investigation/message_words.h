/* A test is often named for the feature whose commit broke it, so messages are compared with it. */
#pragma once

#include "szz/gist.h"

typedef struct {
    double likeness; /* from 0 to 1 */
    char *shared;    /* a few of the words that count; may be NULL */
} MessageWords;

/* Of MessageWords, one for each of @gists, against the names of @tests, which are a line each. */
GArray *message_words_compare(const GPtrArray *gists, Slice tests);
