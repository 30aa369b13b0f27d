/* The commit, source line, function or log line that a row is about. A plain value. */
#pragma once

#include "git/repo.h"
#include "session/notes.h"

/* A row fills in what it knows. The strings are lent by its pane. */
typedef struct {
    Oid commit;       /* not set for a file of the work tree */
    const char *path; /* of a source file */
    const char *function;
    const char *log; /* the name of a log, in place of a path */
    const char *digest;
    uint32_t line, last_line;
    bool is_removed; /* the commit removed the line, whose path and number are its parent's */
    bool is_suspect; /* the commit is looked at as a cause of the failure */
} Place;

Place place_of_line(const SourceLine *line);

/* What a note is about. It borrows the strings. */
Place anchor_place(const Anchor *anchor);

/* The reverse. It borrows from @place and @hash. */
Anchor place_anchor(const Place *place, OidText *hash);

/* Whether they share a function, a commit, a file or lines of a log. The order does not matter. */
bool places_are_related(const Place *one, const Place *other);
