/* The code that a verdict blames: one change and one function, which agree with its commit. */
#pragma once

#include "investigation/verdict.h"

/* Whether the machine, chance or something outside the repository may well explain the failure. */
bool verdict_doubts_code(const Verdict *verdict);

/* Sets the change and the function, once the commit and the best suspect are picked. */
void verdict_pick_code(Verdict *verdict, Investigation *investigation, Job *job);

/* Finds the commits that wrote that function. */
void verdict_find_writers(Verdict *verdict, const Project *project, Job *job);

/* What a similar bug has in common with the failure. */
typedef enum {
    LIKENESS_NONE,
    LIKENESS_ERROR, /* the telling words of a failure's message */
    LIKENESS_NAME,  /* it names the blamed function */
    LIKENESS_LINES, /* its fix wrote lines of that function */
} Likeness;

Likeness verdict_likeness(const Verdict *verdict, const Match *match);
