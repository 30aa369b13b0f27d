/* A theme says how each role of text looks. It is read from a file such as themes/default.theme. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

typedef enum {
    ROLE_TEXT,
    ROLE_MUTED,
    ROLE_RULE,
    ROLE_TITLE,
    ROLE_HEADING,
    ROLE_TAB,
    ROLE_SELECTED,
    ROLE_MATCH,
    ROLE_KEY,
    ROLE_COMMIT,
    ROLE_DATE,
    ROLE_NUMBER,
    ROLE_ORIGIN,
    ROLE_NEW_LINE,
    ROLE_ADDED,
    ROLE_REMOVED,
    ROLE_NOTE,
    ROLE_ERROR,
    ROLE_KEYWORD,
    ROLE_STRING,
    ROLE_COMMENT,
    ROLE_LITERAL,
    ROLE_ADDED_WORD,
    ROLE_REMOVED_WORD,
    ROLE_RECENT,
    ROLE_MIDDLE_AGED,
    ROLE_OLD,
    ROLE_BAR,
    ROLE_RELATED,
    ROLE_WARNING,
    ROLE_COUNT,
} Role;

typedef enum {
    EMPHASIS_BOLD,
    EMPHASIS_DIM,
    EMPHASIS_UNDERLINE,
    EMPHASIS_REVERSE,
    EMPHASIS_COUNT,
} Emphasis;

/* A colour is 0 for the terminal's own, and otherwise 1 + its number, from 0 to 255. */
typedef struct {
    int foreground, background;
    bool has[EMPHASIS_COUNT];
} Style;

typedef struct {
    Style styles[ROLE_COUNT];
    Style basics[ROLE_COUNT]; /* for a terminal with only eight colours */
} Theme;

/*
 * How @role looks on a terminal with @colour_count colours, eight or more. Where the role has no
 * colour of its own, it has that of ROLE_TEXT.
 */
Style theme_style(const Theme *theme, Role role, int colour_count);

/* The theme without colours, which needs no file. */
const Theme *theme_plain(void);

/*
 * Changes the roles that @text names, and no others. A line with a mistake changes nothing, and is
 * added to @mistakes, an array of strings, as "@source:LINE: ...".
 */
void theme_parse(Theme *theme, const char *source, Slice text, GPtrArray *mistakes);

/* The names of the shipped themes and the user's, in order. The user's hide shipped ones. */
GStrv theme_names(void);

/*
 * Reads as much as is right of the theme called @name, on top of its base. If there is none, it
 * fails and leaves @theme plain.
 */
bool theme_read(Theme *theme, const char *name, GPtrArray *mistakes, GError **error);

/* As theme_read(), but a mistake is a failure too. */
bool theme_load(Theme *theme, const char *name, GError **error);
