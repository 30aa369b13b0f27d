#include "ui/desk.h"

#include "app/stale.h"
#include "base/date.h"
#include "git/index_build.h"
#include "ui/commands/errand.h"
#include "ui/undo.h"

#define MOST_MESSAGES 200

static void message_free(void *message)
{
    g_free(((Message *)message)->text);
    g_free(message);
}

void desk_clear(Desk *desk)
{
    g_queue_clear_full(&desk->messages, message_free);
    g_clear_pointer(&desk->indexing, task_abandon);
    g_clear_pointer(&desk->checking, task_abandon);
    g_clear_pointer(&desk->errands, errands_free);
    g_clear_pointer(&desk->tasks, tasks_free);
    g_clear_pointer(&desk->checked, notes_free);
    g_clear_pointer(&desk->typed, json_decref);
    undo_forget(desk);
    g_clear_pointer(&desk->notes, notes_free);
    g_clear_pointer(&desk->marks, rulings_free);
    desk_hush(desk);
    g_clear_pointer(&desk->keymap, keymap_free);
}

const char *desk_key(const Desk *desk, Action action)
{
    return keymap_key(desk->keymap, action);
}

static void remember(Desk *desk, MessageKind kind, const char *text)
{
    const Message *last = g_queue_peek_tail(&desk->messages);
    if (last && g_str_equal(last->text, text))
        return;

    Message message = { kind, g_strdup(text) };
    g_queue_push_tail(&desk->messages, g_memdup2(&message, sizeof message));
    if (desk->messages.length > MOST_MESSAGES)
        message_free(g_queue_pop_head(&desk->messages));
}

static void show(Desk *desk, MessageKind kind, const char *text)
{
    if (desk->message && kind < desk->message_kind)
        return;
    g_free(desk->message);
    desk->message = g_strdup(text);
    desk->message_kind = kind;
}

static void post(Desk *desk, MessageKind kind, const char *text)
{
    remember(desk, kind, text);
    show(desk, kind, text);
}

void desk_show(Desk *desk, const char *text)
{
    show(desk, MESSAGE_ANSWER, text);
}

void desk_mention(Desk *desk, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    post(desk, MESSAGE_NOTICE, text);
}

void desk_say(Desk *desk, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    post(desk, MESSAGE_ANSWER, text);
}

void desk_complain(Desk *desk, const GError *error)
{
    post(desk, MESSAGE_ERROR, error->message);
}

void desk_hush(Desk *desk)
{
    g_clear_pointer(&desk->message, g_free);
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
static void on_indexed(void *desk, void *result G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED,
                       const GPtrArray *notices G_GNUC_UNUSED)
{
    ((Desk *)desk)->indexing = NULL;
}

void desk_index_history(Desk *desk)
{
    static const TaskOps ops = { build_index, g_free, g_free };
    if (!desk->has_indexed && app_cache_folder(desk->app))
        desk->indexing = tasks_start(desk->tasks, &ops, NULL, on_indexed, desk);
    desk->has_indexed = true;
}

/* Both lists are in the order of their ids. */
static void copy_staleness(Desk *desk)
{
    unsigned from = 0, count = desk->checked ? desk->checked->all->len : 0;
    for (unsigned i = 0; desk->notes && i < desk->notes->all->len; i++) {
        Note *note = &g_array_index(desk->notes->all, Note, i);
        while (from < count && notes_at(desk->checked, from)->id < note->id)
            from++;
        if (from < count && notes_at(desk->checked, from)->id == note->id)
            note->anchor.stale = notes_at(desk->checked, from)->anchor.stale;
    }
}

void desk_read_notes(Desk *desk)
{
    g_autoptr(GError) error = NULL;
    Session *session = app_session(desk->app, SESSION_EXISTING, &error);
    g_clear_pointer(&desk->notes, notes_free);
    desk->notes = session ? session_load_notes(session, &error) : NULL;
    g_clear_pointer(&desk->marks, rulings_free);
    desk->marks = desk->notes ? session_load_marks(session, &error) : NULL;
    if (error && !error_is(error, ERROR_NOT_FOUND))
        desk_complain(desk, error);
    copy_staleness(desk);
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
    Desk *desk = owner;
    desk->checking = NULL;
    g_clear_pointer(&desk->checked, notes_free);
    desk->checked = result;
    copy_staleness(desk);
}

void desk_load_notes(Desk *desk)
{
    static const TaskOps ops = { check_notes, g_free, (GDestroyNotify)notes_free };
    desk_read_notes(desk);
    if (desk->notes && desk->notes->all->len && !desk->checking)
        desk->checking = tasks_start(desk->tasks, &ops, NULL, on_checked, desk);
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

bool desk_add_note(Desk *desk, const Place *place, const char *quote, const char *text,
                   GError **error)
{
    OidText hash;
    Note note = { .created = date_now(), .text = text, .anchor = place_anchor(place, &hash) };
    note.anchor.quote = quote;

    Session *session = app_session(desk->app, SESSION_CREATE, error);
    if (!session || !session_add_note(session, &note, error))
        return false;
    undo_add_note(desk, &note);
    desk_read_notes(desk);
    desk_say(desk, "Note %" G_GINT64_FORMAT " saved. %s lists the notes.", note.id,
             desk_key(desk, ACTION_LIST_NOTES));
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

const Note *desk_note_at(const Desk *desk, const Place *place)
{
    OidText hash;
    Anchor row = place_anchor(place, &hash);
    for (unsigned i = desk->notes ? desk->notes->all->len : 0; i-- > 0;)
        if (is_about(&notes_at(desk->notes, i)->anchor, &row))
            return notes_at(desk->notes, i);
    return NULL;
}
