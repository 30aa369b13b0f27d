/*
 * Reads what the prose of a commit message says about a bug, after Rosa et al., section III-A.
 *
 * They ask a dependency parser for the ancestors of a hash. In English those mostly come before it,
 * so here word order stands in. What it finds points into the message. Safe from any thread.
 */
#pragma once

#include "base/slice.h"

/* A GArray of Slice: the hashes in @message that pass the heuristic H1, and H2 or H3. */
GArray *sentences_find_hashes(Slice message);

/* Whether @message is worded like a bug fix, whether or not it names an origin. */
bool sentences_tell_of_fix(Slice message);
