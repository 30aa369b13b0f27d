/*
 * Reads "Fixes:" trailers, as Lyu et al. do for Linux, and the looser forms that people write.
 * What it finds points into the message. Safe from any thread.
 */
#pragma once

#include "base/slice.h"

/* A GArray of Slice: the hashes that the trailers of @message list. */
GArray *trailers_find_hashes(Slice message);
