/* Makes other people's text safe to show on a terminal, and measures it in cells. */
#pragma once

#include "base/slice.h"

typedef enum {
    CHARSET_UTF8,
    CHARSET_ASCII,
} Charset;

/*
 * Appends @text as printable UTF-8 on one line. Tabs become spaces, counted from where @text
 * starts. A control shows as ^[, a broken byte as <FF>, and a character that is invisible,
 * reorders text or lies outside @charset as <U+202E>.
 */
void text_append_safe(GString *out, Slice text, Charset charset);
char *text_safe(const char *text, Charset charset);

/* Whether @text is all printable ASCII, and so safe as it is. */
bool text_is_plain(const char *text);

/* @word as one word for a shell, quoted only if it needs to be. */
char *text_shell_word(const char *word);

/* For loops that run once a row, where printf would take most of the time. */
void text_append_spaces(GString *out, size_t count);
void text_append_number(GString *out, long long number);

/* These three take text that is already safe. */
unsigned text_char_width(gunichar character);
size_t text_width(Slice text);
Slice text_fit(Slice text, size_t cells);

/* The ending of a regular English noun after @count. */
static inline const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
