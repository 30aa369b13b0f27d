/* The traits that a line has from where it stands: its step, and the lines around it. */
#pragma once

#include "logs/candidates.h"

typedef enum {
    STRETCH_UNKNOWN, /* its log does not say which step failed */
    STRETCH_FAILED,
    STRETCH_ELSEWHERE,
} StretchOutcome;

/* A step that failed, or all the lines between two such, or a whole log that names none. */
typedef struct {
    LineId first, end;
    StretchOutcome outcome;
    bool follows_failure; /* in its own log */
} Stretch;

/* A GArray of Stretch, which hold each failed line once, in order. */
GArray *stretches_of(const LogSet *set);

/* Adds to the traits of @candidates, which have those of their own text already. */
void surroundings_read(const LogSet *set, const GArray *stretches, GArray *candidates);
