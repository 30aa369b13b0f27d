/* Pairs the places of the failed logs with those of the first passing run. */
#pragma once

#include "logs/log_set.h"

typedef struct Alignment Alignment;

/* A template that every passing run has and the failed logs lack. */
typedef struct {
    uint32_t template;
    LineId passing; /* its first line in the first passing run */
    LineId after;   /* the failed line after which it would have been; ID_NONE for the very start */
} Missing;

/* Borrows @set, which has a passing run. */
Alignment *alignment_new(const LogSet *set);
void alignment_free(Alignment *alignment);

/* The line of the passing run that is at the same place as @failed. */
LineId alignment_passing_line(const Alignment *alignment, LineId failed);

/* A GArray of Missing, in the passing run's order. */
GArray *alignment_find_missing(const Alignment *alignment);
