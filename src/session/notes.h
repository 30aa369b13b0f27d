/* The user's notes in a session. They are permanent. */
#pragma once

#include "session/session.h"

/* What a note is about. Any string may be NULL, and lines are 0 where there are none. */
typedef struct {
    const char *commit; /* a whole hash */
    const char *path;   /* of a source file, or the name of a log */
    const char *function;
    const char *digest; /* of the log */
    uint32_t first_line, last_line;
    const char *quote; /* what the line said, which outlives its file */
} Anchor;

typedef struct {
    int64_t id;
    int64_t created;
    const char *text;
    Anchor anchor;
} Note;

typedef struct {
    GArray *all; /* of Note, oldest first */
    GStringChunk *strings;
} Notes;

/* Stores @note, and fills in its id. The runs that it may be about are kept from then on. */
bool session_add_note(Session *session, Note *note, GError **error);

Notes *session_load_notes(Session *session, GError **error);
void notes_free(Notes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notes, notes_free)

static inline const Note *notes_at(const Notes *notes, size_t index)
{
    return &g_array_index(notes->all, Note, index);
}

/* "src/frame.c:212 at 7c1e9a2", or "" for a note about nothing in particular. */
char *anchor_describe(const Anchor *anchor);
