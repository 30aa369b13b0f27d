/*
 * Splits a typed command into words, with a shell's quotes, backslashes, ~ and wildcards. No shell
 * is run: $, `, ; and | are letters like any other.
 */
#pragma once

#include "base/error.h"

GStrv words_split(const char *line, GError **error);

/*
 * The words of a line that is still being typed, without their quotes but not expanded. The last,
 * which may be empty, starts at *@start.
 */
GStrv words_so_far(const char *line, size_t *start);

/* @word with the user's home in place of a leading ~. */
char *word_expand_home(const char *word);

/* What to type for @word. A leading ~/ stays as it is. */
char *word_escape(const char *word);
