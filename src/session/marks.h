/*
 * What has been confirmed or ruled out, by the user or by a bisection. Marks are permanent, like
 * notes. A subject has at most one.
 */
#pragma once

#include "session/session.h"

typedef enum {
    MARK_NONE,
    MARK_CONFIRMED,
    MARK_RULED_OUT,
} MarkKind;

/* The kinds of subject, and what names one. */
#define MARK_ON_FUNCTION "function" /* "path:function" */
#define MARK_ON_COMMIT "commit"     /* a whole hash */
#define MARK_ON_LINE "line"         /* "digest:line", of a log */
#define MARK_ON_BUG "bug"           /* its key */

#define MARK_BY_USER "user"
#define MARK_BY_BISECT "bisect"

/* A bisection's label ends with this and its command, as it confirms nothing about any other. */
#define MARK_COMMAND_INTRO "; the first to fail: "

/* One mark. */
typedef struct {
    MarkKind kind;
    const char *subject; /* a MARK_ON_ */
    const char *name;
    const char *label; /* for people */
    const char *by;    /* a MARK_BY_ */
    int64_t created;   /* 0 for now */
} Ruling;

typedef struct {
    GArray *all; /* of Ruling, oldest first */
    GStringChunk *strings;
} Rulings;

/*
 * Stores @ruling in place of any on its subject; MARK_NONE only clears that. The runs that it may
 * be about are kept from then on.
 */
bool session_set_mark(Session *session, const Ruling *ruling, GError **error);
bool session_clear_mark(Session *session, const char *subject, const char *name, GError **error);

Rulings *session_load_marks(Session *session, GError **error);
void rulings_free(Rulings *rulings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rulings, rulings_free)

static inline const Ruling *rulings_at(const Rulings *rulings, size_t index)
{
    return &g_array_index(rulings->all, Ruling, index);
}

/* How that subject is marked. @rulings may be NULL. */
MarkKind rulings_find(const Rulings *rulings, const char *subject, const char *name);

/* A list of objects with "mark", "subject", "name", "label", "by" and "date". @rulings may be NULL.
 */
json_t *rulings_to_json(const Rulings *rulings);

/* "confirmed", "ruled out", or "" for none. */
const char *mark_kind_name(MarkKind kind);
