#include "ui/panes/links.h"

#include "ui/panes/panes.h"

static bool has_line(const Lead *lead)
{
    return lead->line.line && oid_is_set(&lead->line.file.commit);
}

bool lead_offers(const Lead *lead, Action action)
{
    if (action == ACTION_MENTIONS)
        return lead->function.function && lead->log_run;
    return action == ACTION_TRACE &&
           (has_line(lead) || lead->function.function ||
            (oid_is_set(&lead->commit) && !oid_is_uncommitted(&lead->commit)));
}

const char *lead_hint(const Lead *lead, Action action)
{
    if (action != ACTION_TRACE)
        return NULL;
    return has_line(lead) ? "history" : lead->function.function ? "commits" : NULL;
}

static Pane *mentions_pane(UiContext *ui, const Lead *lead)
{
    g_autofree char *name = g_strconcat(lead->function.path, ":", lead->function.function, NULL);
    return ui->kinds->log_mentions(ui, lead->log_run, &(Suspect){ .name = name });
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

Outcome lead_follow(Pane *pane, const Lead *lead, Action action)
{
    if (action == ACTION_MENTIONS)
        pane->opens = mentions_pane(pane->ui, lead);
    else if (has_line(lead))
        pane->opens = history_pane(pane->ui, &lead->line);
    else if (lead->function.function)
        pane->opens = pane->ui->kinds->writers(pane->ui, &lead->function);
    else
        pane->opens = origin_pane(pane->ui, &lead->commit);
    return OUTCOME_STAY;
}

bool lead_can_reload(const Pane *pane)
{
    return !pane->task && (pane->is_open || pane->error);
}

/* Going forward again resumes work that was cut short by this action, and must not close the pane.
 */
bool lead_can_reload_beneath(const Pane *pane)
{
    return pane->is_open && !pane->is_cut_short;
}

Outcome lead_reload_beneath(Pane *pane)
{
    pane->ui->pending = ACTION_RETRY;
    pane->ui->has_pending = true;
    return OUTCOME_CLOSE;
}

bool lead_tell_boundary(const UiContext *ui, const CommitInfo *commit, GString *out)
{
    if (commit->is_boundary)
        g_string_append_printf(
            out,
            "History stops at %s, so the origin may be older. Run git fetch --unshallow, then %s.",
            oid_short(&commit->oid).text, ui_key(ui, ACTION_RETRY));
    return commit->is_boundary;
}
