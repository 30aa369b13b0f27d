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
} Accused;

/* The accused's fellow in the same ranking. */
Accused accused_fellow(const Accused *accused, uint32_t function);
Place accused_place(const Accused *accused);
RowLinks accused_links(const Accused *accused);

/* As a pane's explain. */
void accused_explain(const Accused *accused, GString *out);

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
} Inquiry;

Inquiry *inquiry_new(const Accused *accused);
void inquiry_free(Inquiry *inquiry);

/* Makes @test the only one that counts; with NULL, every failing test does. */
void inquiry_choose(Inquiry *inquiry, const Test *test);
Suspects *inquiry_rank(const Inquiry *inquiry, const Formula *formula, GError **error);

/* Takes @inquiry, and ranks by it. The cursor goes to its function, or else to the first row. */
typedef void (*RankFunc)(Pane *pane, Inquiry *inquiry, bool keeps_function);

/*
 * The session remembers the formula and the test that were last chosen for its run @run, in place
 * of the formula @asked. Recalling changes @inquiry to them, and says whether that is a change.
 */
void choice_remember(App *app, int64_t run, const Formula *asked, const Suspects *suspects);
bool choice_recall(App *app, int64_t run, Inquiry *inquiry);

/* The stacks of @test or, with NULL, of all that count. */
Pane *stacks_pane_new(UiContext *ui, const Accused *accused, const Test *test);

/* What is chosen in these goes to @rank, with @owner, the Suspects pane. */
Pane *formulas_pane_new(Pane *owner, RankFunc rank, const Accused *accused);
Pane *tests_pane_new(Pane *owner, RankFunc rank, const Accused *accused);
