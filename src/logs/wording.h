/* The traits that a line's own text has. They cost too much to be read from every line. */
#pragma once

#include "logs/log_set.h"
#include "logs/traits.h"

/* It belongs to one thread. */
typedef struct Wording Wording;

Wording *wording_new(void);
void wording_free(Wording *wording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wording, wording_free)

/*
 * Reads @line from its file again, and adds to @traits. Returns a hash of how its message ends,
 * which outlasts a change of prefix; 0 if it is too short to tell.
 */
uint64_t wording_read(Wording *wording, const LogSet *set, LineId line, Traits *traits);
