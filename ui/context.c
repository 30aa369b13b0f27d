#include "ui/context.h"

#include "app/stale.h"
#include "base/date.h"
#include "git/index_build.h"
#include "ui/commands/command_task.h"
#include "ui/undo.h"

#define MOST_MESSAGES 200

static void message_free(void *message)
{
    g_free(((Message *)message)->text);
    g_free(message);
}

void ui_clear(UiContext *ui)
{
    g_queue_clear_full(&ui->messages, message_free);
    g_clear_pointer(&ui->indexing, task_abandon);
    g_clear_pointer(&ui->checking, task_abandon);
    g_clear_pointer(&ui->command_tasks, command_tasks_free);
    g_clear_pointer(&ui->tasks, tasks_free);
    g_clear_pointer(&ui->checked, notes_free);
    g_clear_pointer(&ui->typed, json_decref);
    undo_forget(ui);
    g_clear_pointer(&ui->notes, notes_free);
    g_clear_pointer(&ui->marks, marks_free);
    ui_hush(ui);
    g_clear_pointer(&ui->keymap, keymap_free);
}

const char *ui_key(const UiContext *ui, Action action)
{
    return keymap_key(ui->keymap, action);
}

static void remember(UiContext *ui, MessageKind kind, const char *text)
{
    const Message *last = g_queue_peek_tail(&ui->messages);
    if (last && g_str_equal(last->text, text))
        return;

    Message message = { kind, g_strdup(text) };
    g_queue_push_tail(&ui->messages, g_memdup2(&message, sizeof message));
    if (ui->messages.length > MOST_MESSAGES)
        message_free(g_queue_pop_head(&ui->messages));
}

static void show(UiContext *ui, MessageKind kind, const char *text)
{
    if (ui->message && kind < ui->message_kind)
        return;
    g_free(ui->message);
    ui->message = g_strdup(text);
    ui->message_kind = kind;
}

static void post(UiContext *ui, MessageKind kind, const char *text)
{
    remember(ui, kind, text);
    show(ui, kind, text);
}

void ui_show(UiContext *ui, const char *text)
{
    show(ui, MESSAGE_ANSWER, text);
}

void ui_mention(UiContext *ui, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    post(ui, MESSAGE_NOTICE, text);
}

void ui_say(UiContext *ui, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    post(ui, MESSAGE_ANSWER, text);
}

void ui_complain(UiContext *ui, const GError *error)
{
    post(ui, MESSAGE_ERROR, error->message);
}

void ui_hush(UiContext *ui)
{
    g_clear_pointer(&ui->message, g_free);
}

static void *build_index(App *app, const void *input G_GNUC_UNUSED, Job *job, GError **error)
{
    g_autoptr(GArray) tips = g_array_new(false, true, sizeof(Oid));
    g_array_set_size(tips, 1);
    Repo *repo = app_repo(app, error);
    if (repo && repo_resolve(repo, "HEAD", &g_array_index(tips, Oid, 0), error))
        index_build(repo, tips, 1, job, error);
    return NULL;
}

/* Nothing waits for the index, and nothing is lost without it. */
static void on_indexed(void *ui, void *result G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED,
                       const GPtrArray *notices G_GNUC_UNUSED)
{
    ((UiContext *)ui)->indexing = NULL;
}

void ui_index_history(UiContext *ui)
{
    static const TaskOps ops = { build_index, g_free, g_free };
    if (!ui->has_indexed && app_cache_folder(ui->app))
        ui->indexing = tasks_start(ui->tasks, &ops, NULL, on_indexed, ui);
    ui->has_indexed = true;
}

/* Both lists are in the order of their ids. */
static void copy_staleness(UiContext *ui)
{
    unsigned from = 0, count = ui->checked ? ui->checked->all->len : 0;
    for (unsigned i = 0; ui->notes && i < ui->notes->all->len; i++) {
        Note *note = &g_array_index(ui->notes->all, Note, i);
        while (from < count && notes_at(ui->checked, from)->id < note->id)
            from++;
        if (from < count && notes_at(ui->checked, from)->id == note->id)
            note->anchor.stale = notes_at(ui->checked, from)->anchor.stale;
    }
}

void ui_read_notes(UiContext *ui)
{
    g_autoptr(GError) error = NULL;
    Session *session = app_session(ui->app, SESSION_EXISTING, &error);
    g_clear_pointer(&ui->notes, notes_free);
    ui->notes = session ? session_load_notes(session, &error) : NULL;
    g_clear_pointer(&ui->marks, marks_free);
    ui->marks = ui->notes ? session_load_marks(session, &error) : NULL;
    if (error && !error_is(error, ERROR_NOT_FOUND))
        ui_complain(ui, error);
    copy_staleness(ui);
}

static void *check_notes(App *app, const void *input G_GNUC_UNUSED, Job *job, GError **error)
{
    Session *session = app_session(app, SESSION_EXISTING, error);
    g_autoptr(Notes) notes = session ? session_load_notes(session, error) : NULL;
    return notes && stale_check(app, notes, job, error) ? g_steal_pointer(&notes) : NULL;
}

static void on_checked(void *owner, void *result, const GError *error G_GNUC_UNUSED,
                       const GPtrArray *notices G_GNUC_UNUSED)
{
    UiContext *ui = owner;
    ui->checking = NULL;
    g_clear_pointer(&ui->checked, notes_free);
    ui->checked = result;
    copy_staleness(ui);
}

void ui_load_notes(UiContext *ui)
{
    static const TaskOps ops = { check_notes, g_free, (GDestroyNotify)notes_free };
    ui_read_notes(ui);
    if (ui->notes && ui->notes->all->len && !ui->checking)
        ui->checking = tasks_start(ui->tasks, &ops, NULL, on_checked, ui);
}

Anchor place_anchor(const Place *place, OidText *hash)
{
    *hash = oid_hex(&place->commit);
    return (Anchor){
        .commit =
            oid_is_set(&place->commit) && !oid_is_uncommitted(&place->commit) ? hash->text : NULL,
        .path = place->log ? place->log : place->path,
        .function = place->function,
        .digest = place->digest,
        .first_line = place->is_removed ? 0 : place->line,
        .last_line = place->is_removed ? 0 : MAX(place->line, place->last_line),
    };
}

Place anchor_place(const Anchor *anchor)
{
    Place place = { .function = anchor->function,
                    .digest = anchor->digest,
                    .line = anchor->first_line,
                    .last_line = anchor->last_line };
    *(anchor->digest ? &place.log : &place.path) = anchor->path;
    if (anchor->commit)
        oid_parse(slice_of(anchor->commit), &place.commit);
    return place;
}

bool ui_add_note(UiContext *ui, const Place *place, const char *quote, const char *text,
                 GError **error)
{
    OidText hash;
    Note note = { .created = date_now(), .text = text, .anchor = place_anchor(place, &hash) };
    note.anchor.quote = quote;

    Session *session = app_session(ui->app, SESSION_CREATE, error);
    if (!session || !session_add_note(session, &note, error))
        return false;
    undo_add_note(ui, &note);
    ui_read_notes(ui);
    ui_say(ui, "Note %" G_GINT64_FORMAT " saved. %s lists the notes.", note.id,
           ui_key(ui, ACTION_LIST_NOTES));
    return true;
}

static bool is_about(const Anchor *note, const Anchor *row)
{
    bool has_line = note->first_line >= row->first_line && note->first_line <= row->last_line;
    if (row->digest)
        return g_strcmp0(note->digest, row->digest) == 0 && has_line;
    if (g_strcmp0(note->path, row->path) != 0 || g_strcmp0(note->function, row->function) != 0)
        return false;
    return row->function || (row->commit && g_strcmp0(note->commit, row->commit) == 0 && has_line);
}

const Note *ui_note_at(const UiContext *ui, const Place *place)
{
    OidText hash;
    Anchor row = place_anchor(place, &hash);
    for (unsigned i = ui->notes ? ui->notes->all->len : 0; i-- > 0;)
        if (is_about(&notes_at(ui->notes, i)->anchor, &row))
            return notes_at(ui->notes, i);
    return NULL;
}
