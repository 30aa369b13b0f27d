/* What Tab offers at the : prompt. */
#pragma once

#include "app/app.h"

/*
 * The strings, in order, that may replace the end of @line from *@start. They are escaped, and
 * end with a space unless more of the word may follow.
 */
GPtrArray *complete_command(App *app, const char *line, size_t *start);
