/* What the command line writes when it prints: answers, errors, notices and progress. */
#pragma once

#include "base/job.h"
#include "base/text.h"

/* Only the character set follows the locale: numbers and orders are the same everywhere. */
void console_take_locale(void);

Charset console_charset(void);

/* Whether @fd is a terminal that can do more than print lines. */
bool console_is_terminal(int fd);

/* Writes to standard output. A reader that has gone, as head does, is no error. */
bool console_print(const GString *text, GError **error);

/* Writes to standard error. */
void console_print_aside(const GString *text);

/* One line on standard error: "culprit: <message>". */
void console_complain(const char *message);

/* A ProgressFunc whose data is a bool: whether there is a line to clear. */
void console_show_progress(const Progress *progress, void *is_shown);
void console_clear_progress(bool *is_shown);

/* A NewsFunc with the same data. */
void console_show_news(const char *line, void *is_progress_shown);

/* Whether standard input is a pipe or a file; with @needs_data, one that has some within a moment.
 */
bool console_is_piped(bool needs_data);

/* Keeps a file that we open from taking the place of a closed standard stream. Call it first. */
void console_hold_closed_streams(void);
