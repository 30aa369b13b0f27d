/* Words cut down to their stems, each known by a fingerprint. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

/* The stem of a word in lower case, lent until this thread's next call. */
Slice stem_english(const char *lower, size_t length);

/* Takes the first word off *@rest, splitting names at underscores and humps. */
bool stem_next(Slice *rest, Slice *word, uint32_t *stem);
