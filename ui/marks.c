#include "ui/marks.h"

#include "ui/filter.h"
#include "ui/undo.h"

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
    if (row >= pane_count(pane) || filter_hides_all(pane))
        return markable;
    if (pane->ops->identify) {
        pane->ops->identify(pane, row, &markable);
        return markable;
    }

    Place place = pane_place(pane, row);
    return markable_of_place(&place);
}

char *marks_name_of_row(const Pane *pane, size_t row)
{
    g_auto(Markable) markable = markable_at(pane, row);
    return g_steal_pointer(&markable.name);
}

/* What takes no mark may still take a pin: a line of source, or a commit in any list. */
static Markable pinnable_at(const Pane *pane, size_t row)
{
    Markable markable = markable_at(pane, row);
    Place place = pane_place(pane, row);
    if (markable.subject || place.log)
        return markable;

    OidText hash;
    Anchor anchor = place_anchor(&place, &hash);
    if (place.path && place.line)
        return (Markable){ MARK_ON_SOURCE,
                           g_strdup_printf("%s%s:%s:%u", anchor.commit ? anchor.commit : "",
                                           place.is_removed ? "^" : "", place.path, place.line) };
    return anchor.commit && !pane->is_plain_text
               ? (Markable){ MARK_ON_COMMIT, g_strdup(anchor.commit) }
               : markable;
}

static Markable subject_at(const Pane *pane, size_t row, MarkKind kind)
{
    return kind == MARK_PINNED ? pinnable_at(pane, row) : markable_at(pane, row);
}

bool marks_can_take(const Pane *pane, MarkKind kind)
{
    g_auto(Markable) markable = subject_at(pane, pane->cursor, kind);
    return markable.subject && app_keeps_session(pane->ui->app);
}

MarkKind marks_of_row(const Pane *pane, size_t row)
{
    const Marks *marks = pane->ui->marks;
    if (!marks || (!marks->all->len && !marks->pins->len))
        return MARK_NONE;
    g_auto(Markable) markable = pinnable_at(pane, row);
    if (!markable.subject)
        return MARK_NONE;

    MarkKind kind = marks_find(marks, markable.subject, markable.name);
    bool is_pinned = marks_get(marks, markable.subject, markable.name, true);
    return kind == MARK_NONE && is_pinned ? MARK_PINNED : kind;
}

const char *mark_symbol(MarkKind kind)
{
    static const char *const symbols[] = {
        [MARK_NONE] = "", [MARK_CONFIRMED] = "c", [MARK_RULED_OUT] = "x", [MARK_PINNED] = "m"
    };
    return symbols[kind];
}

char *marks_quote(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    g_autoptr(Row) row = place.log || place.line ? pane_row(pane, pane->cursor) : NULL;
    return row ? g_strdup(row->text->str + row->body) : NULL;
}

/* A pin says what its row said, as a line's number alone would tell little in a report. */
static void label_pin(const Pane *pane, const Anchor *anchor, Markable *pin)
{
    if (pin->label && !anchor->digest)
        return;

    g_autoptr(Row) row = pane_row(pane, pane->cursor);
    if (row->second)
        g_string_truncate(row->text, row->second - 1);
    g_autofree char *about = pin->label ? g_steal_pointer(&pin->label) : anchor_describe(anchor);
    pin->label = g_strdup_printf("%s  %s", about, g_strstrip(row->text->str + row->body));
}

bool marks_toggle(Pane *pane, MarkKind kind, GError **error)
{
    UiContext *ui = pane->ui;
    bool is_pin = kind == MARK_PINNED;
    g_auto(Markable) markable = subject_at(pane, pane->cursor, kind);
    g_autofree char *quote = marks_quote(pane);
    Place place = pane_place(pane, pane->cursor);
    OidText hash;
    Anchor anchor = place_anchor(&place, &hash);
    anchor.quote = quote;
    if (is_pin)
        label_pin(pane, &anchor, &markable);

    const Mark *before = marks_get(ui->marks, markable.subject, markable.name, is_pin);
    bool clears = before && before->kind == kind;
    Mark mark = { kind,          markable.subject,
                  markable.name, clears ? before->label : markable.label,
                  MARK_BY_USER,  .anchor = anchor };
    Session *session = app_session(ui->app, SESSION_CREATE, error);
    if (!session || !(clears ? session_remove_mark : session_set_mark)(session, &mark, error))
        return false;

    undo_add_mark(ui, &mark, clears, before);
    ui_say(ui, "%s: %s",
           !clears  ? mark_kind_title(kind)
           : is_pin ? "No longer pinned"
                    : "No longer marked",
           mark.label);
    ui_read_notes(ui);
    return true;
}
