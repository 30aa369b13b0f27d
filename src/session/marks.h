/*
 * What has been confirmed or ruled out, by the user or by a bisection. Marks are permanent, like
 * notes. A subject has at most one, and may be pinned besides, which passes no judgement.
 */
#pragma once

#include "session/notes.h"

typedef enum {
    MARK_NONE,
    MARK_CONFIRMED,
    MARK_RULED_OUT,
    MARK_PINNED,
} MarkKind;

/* The kinds of subject, and what names one. */
#define MARK_ON_FUNCTION "function" /* "path:function" */
#define MARK_ON_COMMIT "commit"     /* a whole hash */
#define MARK_ON_LINE "line"         /* "digest:line", of a log */
#define MARK_ON_BUG "bug"           /* its key */
#define MARK_ON_SOURCE "source"     /* "commit:path:line" */
#define MARK_ON_HUNKS "hunks" /* "commit:path:first-last": the lines at which they start in it */

#define MARK_BY_USER "user"
#define MARK_BY_BISECT "bisect"
#define MARK_BY_TRY "a try"

/* One mark or pin. */
typedef struct {
    MarkKind kind;
    const char *subject; /* a MARK_ON_ */
    const char *name;
    const char *label; /* for people */
    const char *by;    /* a MARK_BY_ */
    int64_t created;   /* 0 for now */
    int64_t id;        /* its place in the order; 0 for the last */
    Anchor anchor;     /* of a pin: where it was made */
    const char
        *command; /* of a bisection's mark, which confirms nothing about any other; or NULL */
} Mark;

typedef struct {
    GArray *all;  /* of Mark, oldest first: the marks */
    GArray *pins; /* likewise */
    GStringChunk *strings;
} Marks;

/*
 * Stores @mark in place of its subject's mark, or pin; MARK_NONE only clears the mark. The runs
 * that it may be about are kept from then on.
 */
bool session_set_mark(Session *session, const Mark *mark, GError **error);
bool session_clear_mark(Session *session, const char *subject, const char *name, GError **error);

/* Clears the mark of @mark's subject or, if @mark is a pin, the pin. */
bool session_remove_mark(Session *session, const Mark *mark, GError **error);

Marks *session_load_marks(Session *session, GError **error);
void marks_free(Marks *marks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marks, marks_free)

static inline const Mark *marks_at(const Marks *marks, size_t index)
{
    return &g_array_index(marks->all, Mark, index);
}

static inline const Mark *marks_pin(const Marks *marks, size_t index)
{
    return &g_array_index(marks->pins, Mark, index);
}

/* That subject's pin or, unless @is_pin, its mark; NULL if it has none. @marks may be NULL. */
const Mark *marks_get(const Marks *marks, const char *subject, const char *name, bool is_pin);

/* How that subject is marked, whether it is pinned or not. */
MarkKind marks_find(const Marks *marks, const char *subject, const char *name);

/* The latest on the hunk of the whole hash @commit that starts at @line. @marks may be NULL. */
MarkKind marks_find_hunk(const Marks *marks, const char *commit, const char *path, uint32_t line);

/* "confirmed", "ruled out", "pinned", or "" for none. A title starts with a capital. */
const char *mark_kind_name(MarkKind kind);
const char *mark_kind_title(MarkKind kind);
