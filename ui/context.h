/* What every pane may use: the App, the workers, the notes, and the line for messages. */
#pragma once

#include "base/text.h"
#include "session/marks.h"
#include "session/notes.h"
#include "ui/keymap.h"
#include "ui/tasks.h"

/* What a row is about, as far as it knows. The strings are lent by its pane. */
typedef struct {
    Oid commit;       /* not set for a file of the work tree */
    const char *path; /* of a source file */
    const char *function;
    const char *log; /* the name of a log, in place of a path */
    const char *digest;
    uint32_t line, last_line;
    bool is_removed; /* the commit removed the line, whose path and number are its parent's */
} Place;

/* What a note is about. It borrows the strings. */
Place anchor_place(const Anchor *anchor);

/* The reverse. It borrows from @place and @hash. */
Anchor place_anchor(const Place *place, OidText *hash);

typedef enum {
    MESSAGE_NOTICE, /* from work in the background */
    MESSAGE_ANSWER, /* to the user's last key */
    MESSAGE_ERROR,
} MessageKind;

typedef struct {
    MessageKind kind;
    char *text;
} Message;

typedef struct CommandTasks CommandTasks;

typedef struct {
    App *app;
    const Request *command_line; /* what the workbench was opened with */
    Tasks *tasks;
    Keymap *keymap;
    Charset charset;
    Notes *notes;   /* NULL while there is no session */
    Marks *marks;   /* likewise */
    Notes *checked; /* the notes as they were when last checked for staleness */
    Task *checking;
    GQueue undoings; /* for undo.c */
    json_t *typed;   /* for prompt_history.c */
    CommandTasks *command_tasks;
    Task *indexing;
    bool has_indexed;

    char *message; /* it stays until the next key */
    MessageKind message_kind;
    GQueue messages; /* of Message, oldest first */

    Action pending; /* what a pane that closes wants done in the one beneath */
    bool has_pending;
    GError *fatal; /* set to close the workbench with this error */
} UiContext;

/* Frees what the context holds, once its panes are gone. */
void ui_clear(UiContext *ui);

/* What to call the key for @action in a message, since the user may have bound another. */
const char *ui_key(const UiContext *ui, Action action);

/* Each is kept among the messages, and shows unless one of a weightier kind is showing. */
void ui_mention(UiContext *ui, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ui_say(UiContext *ui, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ui_complain(UiContext *ui, const GError *error);
void ui_hush(UiContext *ui);

/* As ui_say(), for what is not worth keeping. */
void ui_show(UiContext *ui, const char *text);

/* Starts building the history index, once. Call it after an answer, so as not to delay one. */
void ui_index_history(UiContext *ui);

/* Reads the notes and the marks again. Loading also starts looking for stale notes. */
void ui_read_notes(UiContext *ui);
void ui_load_notes(UiContext *ui);

/* The note is on disk by the time that the screen says so. */
bool ui_add_note(UiContext *ui, const Place *place, const char *quote, const char *text,
                 GError **error);

/* The latest note about @place, or NULL. */
const Note *ui_note_at(const UiContext *ui, const Place *place);
