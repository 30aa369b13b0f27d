#include "ui/marks.h"

static void markable_clear(Markable *markable)
{
    g_free(markable->name);
    g_free(markable->label);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Markable, markable_clear)

void markable_set_commit(Markable *out, const CommitInfo *info)
{
    if (!oid_is_uncommitted(&info->oid))
        *out = (Markable){ MARK_ON_COMMIT, g_strdup(oid_hex(&info->oid).text),
                           g_strdup_printf("%s %s", oid_short(&info->oid).text, info->subject) };
}

Markable markable_of_place(const Place *place)
{
    if (place->function && place->path)
        return (Markable){ MARK_ON_FUNCTION, g_strdup_printf("%s:%s", place->path, place->function),
                           g_strdup_printf("%s in %s", place->function, place->path) };
    if (place->digest && place->line)
        return (Markable){ MARK_ON_LINE, g_strdup_printf("%s:%u", place->digest, place->line),
                           g_strdup_printf("%s:%u", place->log, place->line) };
    return (Markable){ 0 };
}

static Markable markable_at(const Pane *pane, size_t row)
{
    Markable markable = { 0 };
    if (row >= pane_count(pane))
        return markable;
    if (pane->ops->identify) {
        pane->ops->identify(pane, row, &markable);
        return markable;
    }

    Place place = pane_place(pane, row);
    return markable_of_place(&place);
}

bool marks_can_take(const Pane *pane)
{
    g_auto(Markable) markable = markable_at(pane, pane->cursor);
    return markable.subject && app_keeps_session(pane->desk->app);
}

MarkKind marks_of_row(const Pane *pane, size_t row)
{
    const Rulings *marks = pane->desk->marks;
    if (!marks || !marks->all->len)
        return MARK_NONE;
    g_auto(Markable) markable = markable_at(pane, row);
    return markable.subject ? rulings_find(marks, markable.subject, markable.name) : MARK_NONE;
}

const char *mark_symbol(MarkKind kind)
{
    return kind == MARK_CONFIRMED ? "c" : kind == MARK_RULED_OUT ? "x" : "";
}

bool marks_toggle(Pane *pane, MarkKind kind, GError **error)
{
    Desk *desk = pane->desk;
    g_auto(Markable) markable = markable_at(pane, pane->cursor);
    Ruling ruling = { .kind = marks_of_row(pane, pane->cursor) == kind ? MARK_NONE : kind,
                      .subject = markable.subject,
                      .name = markable.name,
                      .label = markable.label,
                      .by = MARK_BY_USER };
    Session *session = app_session(desk->app, SESSION_CREATE, error);
    if (!session || !session_set_mark(session, &ruling, error))
        return false;

    if (ruling.kind == MARK_NONE)
        desk_say(desk, "No longer marked: %s", ruling.label);
    else
        desk_say(desk, "%s: %s", kind == MARK_CONFIRMED ? "Confirmed" : "Ruled out", ruling.label);
    desk_load_notes(desk);
    return true;
}
