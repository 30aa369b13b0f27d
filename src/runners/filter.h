/* For the rows whose runners select tests by a pattern of their names. Safe from any thread. */
#pragma once

#include "runners/runner.h"

/* Appends what matches just @text, as a regular expression of Go or of JavaScript. */
void filter_append_literal(GString *pattern, Slice text);

/* Whether @word is one of @options, alone or with "=VALUE". */
bool filter_is_option(const char *word, const char *const *options);

/* Removes each of @options, with its value, from the words after place @from. */
void filter_remove_options(TestCommand *command, int from, const char *const *options);
