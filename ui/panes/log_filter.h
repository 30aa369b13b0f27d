/*
 * Which lines of a log pass: those that match one pattern, if there is one, and none of the others.
 * It is written as it would be typed after "&": "link &!debug &!trace", or "!debug".
 */
#pragma once

#include "base/pattern.h"
#include "logs/log_line.h"

typedef struct LogFilter LogFilter;

LogFilter *log_filter_new(const char *source, GError **error);
void log_filter_free(LogFilter *filter);

const char *log_filter_source(const LogFilter *filter);

/* Whether it only hides what matches, and shows all else. */
bool log_filter_only_hides(const LogFilter *filter);

bool log_filter_passes(LogFilter *filter, const LogLine *line);

/* As pattern_check(), for all its patterns. */
bool log_filter_check(const LogFilter *filter, GError **error);

/*
 * The source after the user has typed @text at "&". A pattern to show replaces the earlier one, and
 * what was hidden stays so. An empty @text lifts it all.
 */
char *log_filter_amend(const char *source, const char *text);
