/*
 * A PCRE2 regular expression, matched on bytes, that gives up rather than run away.
 *
 * A pattern remembers its last match, so it belongs to one thread at a time.
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"

typedef struct Pattern Pattern;

typedef enum {
    PATTERN_EXACT_CASE,
    PATTERN_SMART_CASE, /* ignores case unless the pattern has a capital letter */
} PatternCase;

Pattern *pattern_new(const char *source, PatternCase letter_case, GError **error);

/* For the program's own patterns, where a mistake is a bug. */
Pattern *pattern_builtin(const char *source);

void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)

const char *pattern_source(const Pattern *pattern);

/* Looks for a match at or after byte @from. A search that ran away finds none. */
bool pattern_find(Pattern *pattern, Slice subject, size_t from);

/* Fails if any search so far ran away. */
bool pattern_check(const Pattern *pattern, GError **error);

/* Part of the last match's subject: all that matched for group 0; NULL data for a group not set. */
Slice pattern_group(const Pattern *pattern, unsigned group);

/* Group 1 if it took part in the last match, and otherwise all that matched. */
Slice pattern_capture(const Pattern *pattern);

/* Appends @subject to @out, with @replacement in place of each match's capture. */
void pattern_replace(Pattern *pattern, Slice subject, const char *replacement, GString *out);
