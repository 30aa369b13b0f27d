/*
 * The files under $XDG_CONFIG_HOME/culprit/, and their lines of the form NAME = VALUE.
 *
 * GKeyFile gives up at the first mistake and knows no line numbers. inih tells only of the first,
 * and takes the key in "why = ;" for a comment. Here a mistake costs only its own line: it is
 * added, with its place, to an array of strings that the caller owns.
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"

/* The absolute path of @relative in the user's folder; NULL if the user has no home. */
char *config_path(const char *relative);

/* The text of a file, or NULL after a mistake. */
GString *config_read(const char *path, GPtrArray *mistakes);

/* Adds "@place: <message>", unless @mistakes is NULL or there are too many to read already. */
void config_report(GPtrArray *mistakes, const char *place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The slices borrow from the text. */
typedef struct {
    char *place;   /* "FILE:LINE" */
    Slice section; /* one of those allowed, or empty before the first */
    Slice name, value;
} ConfigEntry;

/*
 * The entries of @text, as a GArray of ConfigEntry, without those that repeat a name. @source is
 * what places call the text, and @sections lists the headings that it may have.
 */
GArray *config_parse(const char *source, Slice text, const char *const *sections,
                     GPtrArray *mistakes);

/* Takes the next word off *@rest; an empty one at the end. */
Slice config_next_word(Slice *rest);

/* @value without a pair of quotes around the whole of it. */
Slice config_unquote(Slice value);

/* Where @word is in @names, whatever its case, or -1. */
int config_find_word(const char *const *names, Slice word);

/* The arguments for "%.*s" that quote a word, or the start of a very long one. */
#define CONFIG_QUOTE(word) config_quoted_length(word), (word).data
int config_quoted_length(Slice word);
