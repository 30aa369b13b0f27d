/* The user's notes in a session. Only the user's undo removes one. */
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
    const char *stale; /* a literal that says what has changed since; it is not stored */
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

/* Stores @note, and fills in its id if that is 0. The runs that it may be about are kept for good.
 */
bool session_add_note(Session *session, Note *note, GError **error);
bool session_remove_note(Session *session, int64_t id, GError **error);

Notes *session_load_notes(Session *session, GError **error);
void notes_free(Notes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notes, notes_free)

static inline const Note *notes_at(const Notes *notes, size_t index)
{
    return &g_array_index(notes->all, Note, index);
}

/* "src/frame.c:212 at 7c1e9a2", or "" for nothing in particular. A stale one says so. */
char *anchor_describe(const Anchor *anchor);

/* For the files of this module: the columns of an anchor, and its reader from column @first. */
#define ANCHOR_COLUMNS "commit_hash, path, function, digest, first_line, last_line, quote"
Anchor anchor_read(DbQuery *row, int first, GStringChunk *strings);
