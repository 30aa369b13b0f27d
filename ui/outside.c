#include "ui/outside.h"

#include "logs/log_line.h"
#include "report/fixes_report.h"
#include "ui/filter.h"
#include "ui/marks.h"
#include "ui/panes/log_text.h"
#include "ui/resume.h"
#include "ui/spot.h"
#include "ui/terminal/clipboard.h"
#include "ui/terminal/editor.h"
#include "ui/terminal/screen_type.h"
#include "ui/terminal/signals.h"

/* A source view gives each row the place where it was written, but the user sees this file. */
static Place place_shown(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    if (!place.path || pane->make != source_pane_new)
        return place;
    return (Place){ .commit = pane->origin.commit,
                    .path = pane->origin.path,
                    .line = (uint32_t)pane->cursor + 1 };
}

/* The pane that has the text of @place's log open: @pane, or a preview of it. May be NULL. */
static const LogText *text_of_log(const Pane *pane, const Place *place)
{
    for (; pane && place->log && place->line; pane = pane->preview) {
        const LogText *text = pane->ops->offers == log_text_offers ? (const LogText *)pane : NULL;
        if (text && text->input && g_str_equal(text->input->name, place->log))
            return text;
    }
    return NULL;
}

/* The commit that the selected row stands for, and does not merely mention; or NULL. */
static CommitInfo *commit_of_row(const Pane *pane, const Place *place)
{
    Markable markable = { 0 };
    if (pane->ops->identify)
        pane->ops->identify(pane, pane->cursor, &markable);
    g_autofree char *hash = markable.name;
    g_free(markable.label);

    Repo *repo = app_repo(pane->ui->app, NULL);
    Oid commit = place->commit;
    bool is_commit = g_strcmp0(markable.subject, MARK_ON_COMMIT) == 0
                         ? repo && repo_resolve(repo, hash, &commit, NULL)
                         : repo && !place->path && oid_is_set(&commit);
    return is_commit && !oid_is_uncommitted(&commit) ? commit_info_load(repo, &commit, NULL) : NULL;
}

static char *text_to_copy(const Pane *pane)
{
    App *app = pane->ui->app;
    Place place = place_shown(pane);
    g_autoptr(CommitInfo) commit = commit_of_row(pane, &place);
    if (commit)
        return marks_of_row(pane, pane->cursor) == MARK_CONFIRMED
                   ? fixes_line(app_repo(app, NULL), &commit->oid, commit->subject)
                   : g_strdup(oid_hex(&commit->oid).text);

    const LogText *log = text_of_log(pane, &place);
    if (log && place.line <= line_index_count(log->index)) {
        g_auto(LogLine) line = log_line_read(log->index, place.line - 1);
        return g_strdup(log->shows_headers ? line.text : line.message);
    }

    g_auto(Spot) spot = { 0 };
    if (place.path && spot_in_source(&spot, app, &place, NULL))
        return g_strdup_printf("%s:%u", spot.name, spot.line);

    g_autoptr(Row) row = pane_row(pane, pane->cursor);
    return slice_dup(slice_trim(slice_of(row->text->str + row->body)));
}

static void copy(Bench *bench)
{
    /* It will be pasted into a shell, so it has no controls either. */
    g_autofree char *raw = text_to_copy(bench_pane(bench));
    g_autofree char *text = text_safe(raw, CHARSET_UTF8);
    bool is_cut = strlen(text) > CLIPBOARD_MOST_BYTES;
    if (is_cut)
        *g_utf8_prev_char(text + CLIPBOARD_MOST_BYTES + 1) = '\0';

    if (!*text) {
        ui_say(&bench->ui, "This row has no text to copy.");
        return;
    }
    if (!screen_type_is_emulator()) {
        ui_say(&bench->ui, "No clipboard on this terminal: %s", text);
        return;
    }

    Multiplexer multiplexer = clipboard_multiplexer();
    g_autofree char *request = clipboard_request(slice_of(text), multiplexer);
    screen_send(bench->screen, request);
    ui_say(&bench->ui, "Copied%s%s: %s", is_cut ? " its start" : "",
           multiplexer == MULTIPLEXER_TMUX ? " if tmux has set-clipboard on" : "", text);
}

static bool run_editor(Bench *bench, Spot *spot, GError **error)
{
    bool is_copy = !spot->path;
    g_autofree char *editor = editor_choose(error);
    if (!editor || (is_copy && !spot_copy(spot, error)))
        return false;
    g_auto(GStrv) words = editor_command(editor, spot->path, spot->line, is_copy, error);
    if (!words)
        return false;

    screen_leave(bench->screen);
    bool ok = editor_run(words, keyboard_descriptor(screen_keyboard(bench->screen)), error);
    screen_return(bench->screen);
    if (ok && is_copy)
        ui_say(&bench->ui, "That was a read-only copy of %s%s.", spot->name,
               spot->log ? "" : ": the work tree lacks the line");
    return ok;
}

static void edit(Bench *bench)
{
    const Pane *pane = bench_pane(bench);
    Place place = place_shown(pane);
    const LogText *log = text_of_log(pane, &place);
    g_autoptr(GError) error = NULL;
    g_auto(Spot) spot = { 0 };
    if (log)
        spot_in_log(&spot, &bench->ui, log->input, place.line);
    if ((!log && !spot_in_source(&spot, bench->ui.app, &place, &error)) ||
        !run_editor(bench, &spot, &error))
        ui_complain(&bench->ui, error);
}

void outside_suspend(Bench *bench, bool is_whole_job)
{
    /* A stopped job may be killed without ever running again. */
    resume_save(bench);
    screen_leave(bench->screen);
    if (!signals_suspend(is_whole_job))
        ui_say(&bench->ui, "There is no shell to suspend to.");
    if (!signals_ending())
        screen_return(bench->screen);
}

bool outside_allows(const Bench *bench, Action action)
{
    const Pane *pane = bench_pane(bench);
    if (action != ACTION_EDIT)
        return action == ACTION_SUSPEND || (pane_count(pane) && !filter_hides_all(pane));

    Place place = place_shown(pane);
    return place.path || text_of_log(pane, &place);
}

void outside_act(Bench *bench, Action action)
{
    if (action == ACTION_COPY)
        copy(bench);
    else if (action == ACTION_EDIT)
        edit(bench);
    else
        outside_suspend(bench, true);
}
