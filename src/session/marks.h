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

#define MARK_BY_USER "user"
#define MARK_BY_BISECT "bisect"

/* A bisection's label ends with this and its command, as it confirms nothing about any other. */
#define MARK_COMMAND_INTRO "; the first to fail: "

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
} Ruling;

typedef struct {
    GArray *all;  /* of Ruling, oldest first: the marks */
    GArray *pins; /* likewise */
    GStringChunk *strings;
} Rulings;

/*
 * Stores @ruling in place of its subject's mark, or pin; MARK_NONE only clears the mark. The runs
 * that it may be about are kept from then on.
 */
bool session_set_mark(Session *session, const Ruling *ruling, GError **error);
bool session_clear_mark(Session *session, const char *subject, const char *name, GError **error);

/* Clears the mark of @ruling's subject or, if @ruling is a pin, the pin. */
bool session_clear_ruling(Session *session, const Ruling *ruling, GError **error);

Rulings *session_load_marks(Session *session, GError **error);
void rulings_free(Rulings *rulings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rulings, rulings_free)

static inline const Ruling *rulings_at(const Rulings *rulings, size_t index)
{
    return &g_array_index(rulings->all, Ruling, index);
}

static inline const Ruling *rulings_pin(const Rulings *rulings, size_t index)
{
    return &g_array_index(rulings->pins, Ruling, index);
}

/* That subject's pin or, unless @is_pin, its mark; NULL if it has none. @rulings may be NULL. */
const Ruling *rulings_get(const Rulings *rulings, const char *subject, const char *name,
                          bool is_pin);

/* How that subject is marked, whether it is pinned or not. */
MarkKind rulings_find(const Rulings *rulings, const char *subject, const char *name);

/*
 * The marks, or the pins, as objects with "mark", "subject", "name", "label", "by" and "date".
 * @rulings may be NULL.
 */
json_t *rulings_to_json(const Rulings *rulings);
json_t *pins_to_json(const Rulings *rulings);

/* "confirmed", "ruled out", "pinned", or "" for none. A title starts with a capital. */
const char *mark_kind_name(MarkKind kind);
const char *mark_kind_title(MarkKind kind);
