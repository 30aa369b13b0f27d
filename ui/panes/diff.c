/* A commit: its message, then its change. It opens at the line that led here. */
#include "base/date.h"
#include "ui/panes/diff_lines.h"
#include "ui/panes/panes.h"

typedef struct {
    CommitInfo *info;
    GStrv message;
    size_t message_rows; /* with a blank one after it */
    DiffLines *patch;
} Loaded;

typedef struct {
    Pane pane;
    Place place; /* its path is interned */
    Loaded *loaded;
} DiffPane;

static void loaded_free(Loaded *loaded)
{
    commit_info_unref(loaded->info);
    g_strfreev(loaded->message);
    diff_lines_free(loaded->patch);
    g_free(loaded);
}

static void *load(App *app, const void *commit, Job *job, GError **error)
{
    Repo *repo = app_repo(app, error);
    g_autoptr(CommitInfo) info = repo ? commit_info_load(repo, commit, error) : NULL;
    DiffLines *patch = info ? diff_lines_of_commit(repo, commit, USUAL_CONTEXT, job, error) : NULL;
    if (!patch)
        return NULL;

    g_autofree char *message = g_strchomp(g_strdup(info->message));
    Loaded *loaded = g_new(Loaded, 1);
    *loaded = (Loaded){ g_steal_pointer(&info), g_strsplit(message, "\n", -1), 0, patch };
    loaded->message_rows = g_strv_length(loaded->message) + 1;
    return loaded;
}

static const TaskOps task_ops = { load, g_free, (GDestroyNotify)loaded_free };

static size_t count(const Pane *pane)
{
    const Loaded *loaded = ((const DiffPane *)pane)->loaded;
    return loaded ? loaded->message_rows + loaded->patch->lines->len : 0;
}

/* NULL for a row of the message. */
static const PatchLine *patch_line(const Pane *pane, size_t row)
{
    const Loaded *loaded = ((const DiffPane *)pane)->loaded;
    return row < loaded->message_rows
               ? NULL
               : &diff_lines_at(loaded->patch, row - loaded->message_rows)->patch;
}

static void on_loaded(Pane *pane, void *result)
{
    DiffPane *self = (DiffPane *)pane;
    self->loaded = result;
    const CommitInfo *info = self->loaded->info;
    pane_label(&pane->title, "%s%s%s", oid_short(&info->oid).text, *info->subject ? " " : "",
               info->subject);
    pane_label(&pane->detail, "%s", date_day(info->author_time).text);

    for (size_t row = self->loaded->message_rows; row < count(pane); row++) {
        const PatchLine *line = patch_line(pane, row);
        if ((line->kind == PATCH_REMOVED) == self->place.is_removed &&
            line->source.file.path == self->place.path && line->source.line &&
            line->source.line <= self->place.line)
            pane_jump(pane, row);
    }
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Loaded *loaded = ((const DiffPane *)pane)->loaded;
    if (patch_line(pane, row)) {
        diff_lines_format(loaded->patch, row - loaded->message_rows, out);
        return;
    }

    const char *text = ((const DiffPane *)pane)->loaded->message[row];
    row_add(out, row ? ROLE_TEXT : ROLE_TITLE, slice_of(text ? text : ""));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    out->commit = ((const DiffPane *)pane)->place.commit;
    diff_locate_line(patch_line(pane, row), out);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const CommitInfo *info = ((const DiffPane *)pane)->loaded->info;
    const PatchLine *line = patch_line(pane, row);
    if (line)
        g_string_append_printf(out, "%s, ", line->source.file.path);
    g_string_append_printf(out, "by %s <%s>", info->author, info->email);
}

static bool offers(const Pane *pane, Action action)
{
    return (action == ACTION_DIFF && pane->is_open) ||
           (count(pane) && (action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART));
}

static Outcome act(Pane *pane, Action action)
{
    if (action == ACTION_DIFF)
        return OUTCOME_CLOSE;

    size_t step = action == ACTION_NEXT_PART ? 1 : (size_t)-1;
    for (size_t row = pane->cursor + step; row < count(pane); row += step) {
        if (patch_line(pane, row) && patch_line(pane, row)->kind == PATCH_HUNK) {
            pane_jump(pane, row);
            return OUTCOME_STAY;
        }
    }
    desk_say(pane->desk, "No more hunks that way.");
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((DiffPane *)pane)->loaded, loaded_free);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .explain = explain,
                             .offers = offers,
                             .act = act,
                             .clear = clear };

Pane *diff_pane_new(Desk *desk, const Place *place)
{
    DiffPane *self = pane_new(sizeof *self, &ops, desk);
    self->place = (Place){ .commit = place->commit,
                           .path = g_intern_string(place->path),
                           .line = place->line,
                           .is_removed = place->is_removed };
    self->pane.is_plain_text = true;
    pane_label(&self->pane.title, "%s", oid_short(&place->commit).text);
    pane_load(&self->pane, &task_ops, g_memdup2(&place->commit, sizeof(Oid)), on_loaded);
    return &self->pane;
}
