/* The default order's score: points for what makes a line likely to be a failure's cause. */
#pragma once

#include "logs/log_set.h"

/* Every score lies within this of 0. */
#define CAUSE_SCORE_LIMIT 32

typedef struct {
    const char *reason;
    double points;
} CauseTerm;

/*
 * The score of a failed @line whose segment has @context. The terms that make it up are added to
 * @terms, a GArray of CauseTerm, unless that is NULL.
 */
double cause_score(const LogSet *set, LineId line, double context, GArray *terms);

/* Whether the line is worth a look: it is new or, with no passing log, it sounds like an error. */
bool cause_stands_out(const LogSet *set, LineId line);

/* Whether it is new and sounds like an error, which is known as soon as the line is read. */
bool cause_is_new_alarm(const LogSet *set, LineId line);
