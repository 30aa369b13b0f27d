/* Words cut down to their stems, each known by a fingerprint, and weighted sets of those. */
#pragma once

#include "base/idmap.h"
#include "base/slice.h"

/* The stem of a word in lower case, lent until this thread's next call. */
Slice stem_english(const char *lower, size_t length);

/* Takes the first word off *@rest, splitting names at underscores and humps. */
bool stem_next(Slice *rest, Slice *word, uint32_t *stem);

/* Some stems, each with a weight for its rarity. */
typedef struct {
    IdMap *places;
    GArray *weights; /* of double, in the order in which the stems were added */
} Stems;

Stems stems_new(void);
void stems_clear(Stems *stems);

/* Adds @stem with a weight of 0, unless it is there. */
void stems_add(Stems *stems, uint32_t stem);

/* 0 for a stem that is not among them. */
double stems_weight(const Stems *stems, uint32_t stem);
