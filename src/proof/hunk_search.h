/* From a first bad commit to the fewest of its hunks, and the toggle that proves either. */
#pragma once

#include "proof/commit_search.h"

typedef struct {
    Reversal *reversal; /* NULL until the hunks are looked for */
    GArray *set;        /* the least that made the tests pass; NULL if none did */
    char *focus;        /* those tests */
    bool has_toggled; /* the toggle was tried to its end, with the hunks or else with the commit */
    bool is_proven;
    Mending mends;
    bool has_moved; /* their lines are elsewhere at the bad end, and taking them back mends it */
    const Trial *at_bad_end; /* with the hunks taken back; may be NULL */
} Hunted;

void hunted_clear(Hunted *hunted);

/*
 * @first has a bad commit and a good one before it, and the tests of @open are unexplained. Without
 * @wants_hunks only the commit is toggled. If it fails, @hunted has what is known.
 */
bool hunk_search_run(const SearchPlan *plan, const FirstBad *first, const char *open,
                     bool wants_hunks, Hunted *hunted, Job *job, GError **error);

/*
 * Where proven hunks do not mend the bad end, their failure may have been mended since, and the
 * tests have broken anew. Sets *@mended to a later commit at which they pass, if it finds one.
 */
bool hunk_search_find_mended(const SearchPlan *plan, const FirstBad *first, const Hunted *hunted,
                             Oid *mended, Job *job, GError **error);
