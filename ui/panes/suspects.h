/*
 * What the Suspects pane shares with the panes that open from it. Those borrow its ranking, which
 * does not change while one of them is open.
 */
#pragma once

#include "ui/panes/links.h"
#include "ui/panes/panes.h"

/* A function of a ranking. */
typedef struct {
    const Suspects *suspects;
    const Suspect *suspect;
    Oid commit;      /* that was tested; not set if it was the work tree */
    int64_t log_run; /* the session's run with the log of the same failure, or 0 */
} RankedFunction;

/* Another function of the same ranking. */
RankedFunction ranked_function_other(const RankedFunction *ranked, uint32_t function);
Place ranked_function_place(const RankedFunction *ranked);
RowLinks ranked_function_links(const RankedFunction *ranked);

/* As a pane's explain. */
void ranked_function_explain(const RankedFunction *ranked, GString *out);

const Suspect *suspect_of_function(const Suspects *suspects, uint32_t function);

#define RANK_CELLS 5
#define SCORE_CELLS 8

void row_add_rank(Row *row, const Suspect *suspect);

/* The score, and after a space its bar, which is as long as its share of @best's. */
void row_add_score(Row *row, const Suspect *suspect, const Suspect *best);

/* What a task needs of a ranking, which it may outlive. */
typedef struct {
    Spectrum *spectrum;
    const Formula *formula;
    GPtrArray *tests; /* of Test: the failing ones that count */
    uint32_t function;
} RankInput;

RankInput *rank_input_new(const RankedFunction *ranked);
void rank_input_free(RankInput *input);

/* Makes @test the only one that counts; with NULL, every failing test does. */
void rank_input_choose(RankInput *input, const Test *test);
Suspects *rank_input_rank(const RankInput *input, const Formula *formula, GError **error);

/* Takes @input, and ranks by it. The cursor goes to its function, or else to the first row. */
typedef void (*RankFunc)(Pane *pane, RankInput *input, bool keeps_function);

/* The stacks of @test or, with NULL, of all that count. */
Pane *stacks_pane_new(UiContext *ui, const RankedFunction *ranked, const Test *test);

/* What is chosen in these goes to @rank, with @owner, the Suspects pane. */
Pane *formulas_pane_new(Pane *owner, RankFunc rank, const RankedFunction *ranked);
Pane *tests_pane_new(Pane *owner, RankFunc rank, const RankedFunction *ranked);
