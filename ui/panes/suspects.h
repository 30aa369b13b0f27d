/*
 * What the Suspects pane shares with the panes that open from it. Those borrow its ranking, which
 * does not change while one of them is open.
 */
#pragma once

#include "ui/panes/panes.h"

/* A function of a ranking. */
typedef struct {
    const Suspects *suspects;
    const Suspect *suspect;
    Oid commit; /* that was tested; not set if it was the work tree */
} Subject;

/* The subject's fellow in the same ranking. */
Subject subject_fellow(const Subject *subject, uint32_t function);
Place subject_place(const Subject *subject);

/* As a pane's explain. */
void subject_explain(const Subject *subject, GString *out);

const Suspect *suspect_of_function(const Suspects *suspects, uint32_t function);

/* These take 5 and 9 cells. */
void row_add_rank(Row *row, const Suspect *suspect);
void row_add_score(Row *row, const Suspect *suspect);

/* What a task needs of a ranking, which it may outlive. */
typedef struct {
    Spectrum *spectrum;
    const Formula *formula;
    GPtrArray *tests; /* of Test: the failing ones that count */
    uint32_t function;
} Inquiry;

Inquiry *inquiry_new(const Subject *subject);
void inquiry_free(Inquiry *inquiry);

/* Makes @test the only one that counts; with NULL, every failing test does. */
void inquiry_choose(Inquiry *inquiry, const Test *test);
Suspects *inquiry_rank(const Inquiry *inquiry, const Formula *formula, GError **error);

/* Takes @inquiry, and ranks by it. The cursor goes to its function, or else to the first row. */
void suspects_pane_rank(Pane *pane, Inquiry *inquiry, bool keeps_function);

/* The stacks of @test or, with NULL, of all that count. */
Pane *stacks_pane_new(Desk *desk, const Subject *subject, const Test *test);

/* What is chosen in these goes to @owner, the Suspects pane. */
Pane *formulas_pane_new(Pane *owner, const Subject *subject);
Pane *tests_pane_new(Pane *owner, const Subject *subject);
