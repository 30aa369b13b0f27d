#include "ui/panes/topic.h"

#include "git/commit.h"
#include "similar/history_message.h"

static bool has_message(const Place *place)
{
    return oid_is_set(&place->commit) && !oid_is_uncommitted(&place->commit);
}

/* Rows of a file or a diff are about their own text, whichever commit wrote it. */
static bool is_line(const Pane *pane, const Place *place)
{
    return place->log || (pane->is_plain_text && place->line);
}

bool topic_exists(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    return filter_count(pane) &&
           (pane->ops->topic || place.function || is_line(pane, &place) || has_message(&place));
}

static char *name_place(const Place *place)
{
    const char *path = place->log ? place->log : place->path;
    if (place->function)
        return g_strdup(place->function);
    if (!path)
        return g_strdup("the selected row");

    g_autofree char *file = g_path_get_basename(path);
    return g_strdup_printf("%s:%u", file, place->line);
}

static bool read_commit(App *app, const Oid *commit, Topic *topic, GError **error)
{
    Repo *repo = app_repo(app, error);
    g_autoptr(CommitInfo) info = repo ? commit_info_load(repo, commit, error) : NULL;
    if (!info)
        return false;

    g_autoptr(MessageReader) reader = message_reader_new();
    g_autofree char *body = message_body(reader, info);
    *topic = (Topic){ g_strjoin("\n\n", info->subject, body, NULL),
                      g_strdup(oid_short(commit).text), *commit };
    return true;
}

bool topic_read(const Pane *pane, Topic *topic, GError **error)
{
    Place place = pane_place(pane, pane->cursor);
    g_autoptr(GString) text = g_string_new(NULL);
    if (pane->ops->topic) {
        pane->ops->topic(pane, pane->cursor, text);
    } else if (is_line(pane, &place)) {
        g_autoptr(Row) row = pane_row(pane, pane->cursor);
        g_string_append(text, row->text->str + row->body);
    } else if (place.function) {
        g_string_append_printf(text, "%s\n%s", place.function, place.path ? place.path : "");
    } else {
        return read_commit(pane->ui->app, &place.commit, topic, error);
    }

    topic->text = slice_dup(slice_trim(slice_of_string(text)));
    topic->origin = name_place(&place);
    return *topic->text || error_set(error, ERROR_FAILED, "This row has no words to look for.");
}

void topic_clear(Topic *topic)
{
    g_clear_pointer(&topic->text, g_free);
    g_clear_pointer(&topic->origin, g_free);
}
