/*
 * Turns any text into the words of a search that GitHub accepts. No part of the text can act as a
 * qualifier or an operator, and likely secrets are left out.
 */
#pragma once

#include "base/error.h"

#define GITHUB_QUERY_CHARACTERS 256
#define GITHUB_QUERY_OPERATORS 5

/* All of the words, as far as they fit: "null pointer". NULL if @text has none. */
char *github_query_all(const char *text);

/* Any of the first six different words: "(null OR pointer)". NULL if @text has none. */
char *github_query_any(const char *text);
