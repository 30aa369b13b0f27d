/* Ranks the functions of a spectrum by how likely each is to be at fault. */
#pragma once

#include "base/error.h"
#include "spectrum/formula.h"
#include "spectrum/terms.h"

typedef struct {
    const char *name; /* "path:function", lent by the spectrum */
    uint32_t function;
    uint32_t line; /* with line coverage, its best line, whose counts these are; or 0 */
    Counts counts;
    const char *reason; /* static: terms_reason() where suspects_need_reasons(); may be NULL */
    TermValues values;
    double score;
    double rank;        /* the average of the places that it shares with its ties */
    size_t first_place; /* the best of those places */
    bool is_tied;
} Suspect;

typedef struct {
    Spectrum *spectrum;
    const Formula *formula;
    GPtrArray *failing; /* of Test, lent by the spectrum: the failing tests that count */
    GArray *ranked;     /* of Suspect: best first, ties by name */
    TermBasis basis;
} Suspects;

/* With none ranked yet. */
Suspects *suspects_new(Spectrum *spectrum, const Formula *formula);

/*
 * Shares @spectrum, and fails if there is nothing to tell the functions by. If @tests has any
 * names, only the failing tests so named count; it may be NULL.
 */
Suspects *suspects_rank_for(Spectrum *spectrum, const Formula *formula, const GPtrArray *tests,
                            GError **error);

/* Drops one reference to it. */
void suspects_free(Suspects *suspects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suspects, suspects_free)

static inline const Suspect *suspects_at(const Suspects *suspects, size_t place)
{
    return &g_array_index(suspects->ranked, Suspect, place);
}

/* What "auto" makes of @suspect, whichever formula ranked it. Returns how many terms it gave. */
size_t suspects_terms(const Suspects *suspects, const Suspect *suspect, Term terms[TERM_COUNT]);

/* Whether @formula can rank on what the failing tests of @suspects recorded. */
bool suspects_allow(const Suspects *suspects, const Formula *formula);

/* What a reader must know of @formula's counts on that recording, as a sentence; or NULL. */
const char *suspects_caveat(const Suspects *suspects, const Formula *formula);

/* Whether the counts cannot explain the ranking, so that terms_reason() belongs beside them. */
bool suspects_need_reasons(const Suspects *suspects);

/* The two halves of a suspect's name. */
Slice suspect_path(const Suspect *suspect);
const char *suspect_function(const Suspect *suspect);
