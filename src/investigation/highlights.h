/*
 * The best lines and the crashes of a ranked log, which is all that the other engines need of it.
 * They outlive the log. Reference counted, and any thread may read them.
 */
#pragma once

#include "logs/ranking.h"

typedef struct {
    char *log; /* its name */
    uint32_t line;
    char *message;
    bool stands_out;
    GPtrArray *reasons; /* of strings */
} TopLine;

typedef struct {
    char *log;
    uint32_t line; /* of its root cause */
    char *cause;
    GArray *places; /* of CodePlace, innermost first */
} TopCrash;

typedef struct {
    unsigned passed; /* how many passing runs it was compared with */
    GArray *lines;   /* of TopLine, best first */
    GArray *crashes; /* of TopCrash, likewise */
} Highlights;

Highlights *highlights_new(unsigned passed);
Highlights *highlights_of(const LogRanking *ranking);
void highlights_free(Highlights *highlights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Highlights, highlights_free)

/* These copy their strings, and lend the empty list of reasons or of places, which owns its own. */
GPtrArray *highlights_add_line(Highlights *highlights, const char *log, uint32_t line,
                               Slice message, bool stands_out);
GArray *highlights_add_crash(Highlights *highlights, const char *log, uint32_t line,
                             const char *cause);

static inline const TopLine *highlights_line(const Highlights *highlights, size_t place)
{
    return &g_array_index(highlights->lines, TopLine, place);
}

/* NULL past the last. */
static inline const TopCrash *highlights_crash(const Highlights *highlights, size_t place)
{
    return place < highlights->crashes->len ? &g_array_index(highlights->crashes, TopCrash, place)
                                            : NULL;
}
