/*
 * The default order's scores. A few hundred lines are candidates, and score the sum of their
 * traits' points. Every other line comes after them.
 */
#pragma once

#include "logs/candidates.h"

/* Every score lies within this of 0. */
#define CAUSE_SCORE_LIMIT 64

typedef struct {
    const char *reason;
    double points;
} CauseTerm;

/* Any thread may read them. */
typedef struct CauseScores CauseScores;

/* Borrows @set. */
CauseScores *cause_scores_new(const LogSet *set, const Segments *segments);
void cause_scores_free(CauseScores *scores);

/*
 * The score of a failed @line. The terms that make it up are added to @terms, a GArray of
 * CauseTerm, unless that is NULL.
 */
double cause_score(const CauseScores *scores, LineId line, GArray *terms);

/* NULL if the line is none. */
const LineCandidate *cause_candidate(const CauseScores *scores, LineId line);

/*
 * Whether the line is worth a look: it is new or, with no passing log, it sounds like an error or
 * scores as one.
 */
bool cause_stands_out(const CauseScores *scores, LineId line);

/* Whether it is new and sounds like an error, which is known as soon as the line is read. */
bool cause_is_new_alarm(const LogSet *set, LineId line);
