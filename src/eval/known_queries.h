/* Reads the queries of an evaluation: reports, each with the bugs that are known to be like it. */
#pragma once

#include "base/input.h"

typedef struct {
    size_t line;
    char *title, *body;
    char *url;           /* its own, or "" */
    GPtrArray *relevant; /* web addresses and whole hashes; at least one */
} KnownQuery;

/* A list of KnownQuery that is not empty. One broken line fails it all. */
GPtrArray *known_queries_read(Input *input, GError **error);
