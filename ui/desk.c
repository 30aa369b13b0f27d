#include "ui/desk.h"

#include "base/date.h"
#include "git/index_build.h"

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
    g_clear_pointer(&desk->tasks, tasks_free);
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

static void post(Desk *desk, MessageKind kind, const char *text)
{
    remember(desk, kind, text);
    if (desk->message && kind < desk->message_kind)
        return;
    g_free(desk->message);
    desk->message = g_strdup(text);
    desk->message_kind = kind;
    desk->is_error = kind == MESSAGE_ERROR;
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
    desk->is_error = false;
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

void desk_load_notes(Desk *desk)
{
    g_autoptr(GError) error = NULL;
    Session *session = app_session(desk->app, SESSION_EXISTING, &error);
    g_clear_pointer(&desk->notes, notes_free);
    desk->notes = session ? session_load_notes(session, &error) : NULL;
    g_clear_pointer(&desk->marks, rulings_free);
    desk->marks = desk->notes ? session_load_marks(session, &error) : NULL;
    if (error && !error_is(error, ERROR_NOT_FOUND))
        desk_complain(desk, error);
}

/* The anchor borrows from @place and @hash. */
static Anchor anchor_of(const Place *place, OidText *hash)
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
    Note note = { .created = date_now(), .text = text, .anchor = anchor_of(place, &hash) };
    note.anchor.quote = quote;

    Session *session = app_session(desk->app, SESSION_CREATE, error);
    if (!session || !session_add_note(session, &note, error))
        return false;
    desk_load_notes(desk);
    desk_say(desk, "Note %" G_GINT64_FORMAT " saved. A lists the notes.", note.id);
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
    Anchor row = anchor_of(place, &hash);
    for (unsigned i = desk->notes ? desk->notes->all->len : 0; i-- > 0;)
        if (is_about(&notes_at(desk->notes, i)->anchor, &row))
            return notes_at(desk->notes, i);
    return NULL;
}
