/*
 * Reads a language model's reply, which may be wrapped in anything and may say anything. Nothing is
 * taken out of it: it is only searched for things that the caller knows to exist. Any thread.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

/* The prompts ask for a last line that starts so. */
#define ANSWER_MARK "ANSWER:"

#define MOST_CHOSEN_LINES 20u

/* A line that the model was shown. */
typedef struct {
    uint32_t number;
    const char *text;
} ShownLine;

/* Lends the one of @paths that @reply chooses, in full or by a unique base name; or NULL. */
const char *reply_choose_path(const char *reply, const GPtrArray *paths);

/* Lends the one of @names that @reply chooses, or NULL. */
const char *reply_choose_name(const char *reply, const GPtrArray *names);

/*
 * A GArray of uint32_t, ascending: the numbers of the first lines of @shown, a GArray of ShownLine,
 * that @reply numbers or quotes. Blank lines are never chosen.
 */
GArray *reply_choose_lines(const char *reply, const GArray *shown);
