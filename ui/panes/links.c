#include "ui/panes/links.h"

#include "ui/panes/panes.h"

static bool has_line(const RowLinks *links)
{
    return links->line.line && oid_is_set(&links->line.file.commit);
}

bool row_links_offers(const RowLinks *links, Action action)
{
    if (action == ACTION_MENTIONS)
        return links->function.function && links->log_run;
    return action == ACTION_TRACE &&
           (has_line(links) || links->function.function ||
            (oid_is_set(&links->commit) && !oid_is_uncommitted(&links->commit)));
}

const char *row_links_hint(const RowLinks *links, Action action)
{
    if (action != ACTION_TRACE)
        return NULL;
    return has_line(links) ? "history" : links->function.function ? "commits" : NULL;
}

static Pane *mentions_pane(UiContext *ui, const RowLinks *links)
{
    g_autofree char *name = g_strconcat(links->function.path, ":", links->function.function, NULL);
    return ui->kinds->log_mentions(ui, links->log_run, &(Suspect){ .name = name });
}

static Pane *history_pane(UiContext *ui, const SourceLine *line)
{
    GArray *lines = g_array_new(false, false, sizeof(SourceLine));
    return ui->kinds->chain(ui, g_array_append_vals(lines, line, 1), &skip_nothing, NULL);
}

/* It is a side question, so the session keeps the fix that the user named. */
static Pane *origin_pane(UiContext *ui, const Oid *fix)
{
    Request *request = request_new(command_find("trace"));
    request_add_operand(request, oid_hex(fix).text);
    request_set(request, OPTION_NO_SESSION, "");
    return ui->kinds->fix_question(ui, request, fix);
}

Outcome row_links_follow(Pane *pane, const RowLinks *links, Action action)
{
    if (action == ACTION_MENTIONS)
        pane->opens = mentions_pane(pane->ui, links);
    else if (has_line(links))
        pane->opens = history_pane(pane->ui, &links->line);
    else if (links->function.function)
        pane->opens = pane->ui->kinds->writers(pane->ui, &links->function);
    else
        pane->opens = origin_pane(pane->ui, &links->commit);
    return OUTCOME_STAY;
}

bool pane_can_reload(const Pane *pane)
{
    return !pane->task && (pane->is_open || pane->error);
}

/* Going forward again resumes work that was cut short by this action, and must not close the pane.
 */
bool pane_can_reload_beneath(const Pane *pane)
{
    return pane->is_open && !pane->is_cut_short;
}

Outcome pane_reload_beneath(Pane *pane)
{
    pane->ui->pending = ACTION_RETRY;
    pane->ui->has_pending = true;
    return OUTCOME_CLOSE;
}

bool pane_explain_boundary(const UiContext *ui, const CommitInfo *commit, GString *out)
{
    if (commit->is_boundary)
        g_string_append_printf(
            out,
            "History stops at %s, so the origin may be older. Run git fetch --unshallow, then %s.",
            oid_short(&commit->oid).text, ui_key(ui, ACTION_RETRY));
    return commit->is_boundary;
}
