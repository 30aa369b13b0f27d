/* What every pane may use: the App, the workers, the notes, and the line for messages. */
#pragma once

#include "base/text.h"
#include "session/marks.h"
#include "ui/core/keymap.h"
#include "ui/core/place.h"
#include "ui/core/tasks.h"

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
typedef struct PaneKinds PaneKinds;

typedef struct {
    App *app;
    const Request *command_line; /* what the workbench was opened with */
    const PaneKinds *kinds;
    Tasks *tasks;
    Keymap *keymap;
    Charset charset;
    Notes *notes;   /* NULL while there is no session */
    Marks *marks;   /* likewise */
    Notes *checked; /* the notes as they were when last checked for staleness */
    Task *checking;
    GQueue undo_stack;      /* for marking.c */
    json_t *prompt_history; /* for prompts.c */
    CommandTasks *command_tasks;
    Task *indexing;
    bool has_indexed;

    Run *recording;         /* the one that the verdict is about; may be NULL */
    int64_t failure;        /* the run that suspect commits are ranked for, or 0 */
    bool has_recorded;      /* the workbench has run the tests, so it is about the latest */
    int64_t agreed_run;     /* a copied run whose command the user has agreed to, or 0 */
    Task *experiment;       /* that runs its command */
    size_t experiment_keys; /* how many had been pressed when that began */

    char *message; /* it stays until the next key */
    MessageKind message_kind;
    GQueue messages; /* of Message, oldest first */

    Action pending; /* what a pane that closes wants done in the one beneath */
    bool has_pending;
    GError *fatal; /* set to close the workbench with this error */
} UiContext;

/* Frees what the context holds, once its panes, its notes and its typed command are gone. */
void ui_clear(UiContext *ui);

/* The run that the workbench was opened on, or 0 for the latest. */
int64_t ui_chosen_run(const UiContext *ui);

/* Looks up the context's recording and its failure. */
void ui_find_recording(UiContext *ui);

/* What to call the key for @action in a message, since the user may have bound another. */
const char *ui_key(const UiContext *ui, Action action);

/* Each is kept among the messages, and shows unless one of a weightier kind is showing. */
void ui_post(UiContext *ui, MessageKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define ui_notice(ui, ...) ui_post(ui, MESSAGE_NOTICE, __VA_ARGS__)
#define ui_message(ui, ...) ui_post(ui, MESSAGE_ANSWER, __VA_ARGS__)
#define ui_error(ui, error) ui_post(ui, MESSAGE_ERROR, "%s", (error)->message)
void ui_clear_message(UiContext *ui);

/* As ui_message(), for what is not worth keeping. */
void ui_transient(UiContext *ui, const char *text);

/* Starts building the history index, once. Call it after an answer, so as not to delay one. */
void ui_index_history(UiContext *ui);
