/* What a log's text shows: its rule, its rows, and what is said of each. */
#include "base/count.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_text_internal.h"
#include "ui/panes/log_times.h"

/* The spaces around a rule's title and its detail. */
#define RULE_GAPS 4

static bool stands_out(const LogText *self, uint32_t line)
{
    return log_text_is_judged(self, line)
               ? log_ranking_stands_out(self->answer->log, self->log->first + line)
               : log_text_is_early_error(self, line);
}

static void describe_filter(LogText *self, uint32_t lines, GString *out)
{
    const char *source = log_filter_source(self->rows.filter);
    bool is_partial = self->rows.covered < lines;
    size_t shown = log_text_count(&self->pane);
    if (log_filter_only_hides(self->rows.filter))
        g_string_append_printf(out, "%s of %s hidden by",
                               count_text(self->rows.covered - shown).text, count_text(lines).text);
    else
        g_string_append_printf(out, "%s of %s match", count_text(shown).text,
                               count_text(lines).text);
    g_string_append_printf(out, " &%s%s", source, is_partial ? ", partial" : "");
    pane_label(&self->pane.remark, "0 of %s lines match &%s%s. %s lifts the filter.",
               count_text(self->rows.covered).text, source, is_partial ? " so far" : "",
               ui_key(self->pane.ui, ACTION_FOLD));
}

/* For the title; NULL if line @number is in no step. */
static char *describe_step(const Log *log, uint32_t number)
{
    const LogStep *step = steps_at(log->steps, number);
    if (!step)
        return NULL;

    g_autofree char *path = steps_path(log->steps, step);
    bool has_failed = steps_outermost_at(log->steps, number)->result == LOG_STEP_FAILED;
    return g_strconcat(has_failed ? ", failed step: " : ": ", path, NULL);
}

/* The rule drops a detail that has no room, but what a filter hides must always show. */
static void label_name(LogText *self)
{
    Pane *pane = &self->pane;
    g_autofree char *name = pane_short_name(self->input->name);
    pane_label(&pane->title, self->log && !self->log->failed ? "Same place in %s (passed)" : "%s",
               name);
    if (self->rows.filter &&
        strlen(pane->title) + strlen(pane->detail) + RULE_GAPS >= pane->width) {
        pane_label(&pane->title, "%s in %s", pane->detail, name);
        g_clear_pointer(&pane->detail, g_free);
    }
    g_free(pane->subtitle);
    pane->subtitle = self->log ? describe_step(self->log, log_text_selected_line(self) + 1) : NULL;
}

void log_text_label(LogText *self)
{
    uint32_t lines = line_index_count(self->index);
    uint32_t ranked = self->log ? MIN(self->log->end - self->log->first, lines) : 0;
    g_autoptr(GString) detail = g_string_new(NULL);
    if (self->rows.filter)
        describe_filter(self, lines, detail);
    else
        g_string_printf(detail, "%s line%s%s", count_text(lines).text, text_plural(lines),
                        self->is_folded ? ", familiar ones folded" : "");

    if (self->early)
        g_string_append_printf(detail, ", %u error%s, partial", self->early->lines->len,
                               text_plural(self->early->lines->len));
    if (self->leads && ranked < lines)
        g_string_append_printf(detail, ", %s ranks %s more", ui_key(self->pane.ui, ACTION_RETRY),
                               count_text(lines - ranked).text);
    pane_label(&self->pane.detail, "%s%s", detail->str, self->follows ? ", following" : "");
    label_name(self);
}

void log_text_heading(const Pane *pane, Row *out)
{
    const LogText *self = (const LogText *)pane;
    if (log_text_is_ranked_failure(self))
        overview_format(&self->overview, log_text_selected_line(self), pane->width, out);
}

/* Errors and warnings by their level; else what is new, and the frames of a familiar trace. */
static Role role_of(const LogText *self, uint32_t number, const LogLine *line)
{
    Cues cues = log_text_is_judged(self, number)
                    ? log_set_facts(self->answer->log->set, self->log->first + number)->cues
                    : 0;
    if (cues & CUE_FRAME)
        return ROLE_MUTED;
    if (stands_out(self, number))
        return cues & CUE_ROOT_CAUSE || !self->log ? ROLE_ERROR : ROLE_NEW_LINE;
    if (!self->shows_headers || line->level < LEVEL_WARNING)
        return ROLE_TEXT;
    return line->level == LEVEL_ERROR ? ROLE_ERROR : ROLE_WARNING;
}

/* A preview cannot be panned, so in a line that is cut, long folders give way to the message. */
static void add_message(const LogText *self, Role role, const LogLine *line, Row *out)
{
    if (self->pane.is_open || row_width(out) + strlen(line->message) <= self->pane.width) {
        row_add(out, role, slice_of(line->message));
        return;
    }
    g_autofree char *gist = log_line_gist(line);
    row_printf(out, role, "%.*s%s", (int)strspn(line->message, " \t"), line->message, gist);
}

void log_text_format(const Pane *pane, size_t index, Row *out)
{
    const LogText *self = (const LogText *)pane;
    LogRow row = log_rows_at(&self->rows, index);
    int digits = g_snprintf(NULL, 0, "%u", MAX(line_index_count(self->index), 1000));
    if (row.hidden) {
        row_printf(out, ROLE_MUTED, "%*s   ... %s familiar lines", digits, "",
                   count_text(row.hidden).text);
        return;
    }

    g_auto(LogLine) line = log_line_read_named(self->index, row.line, log_text_fields(self));
    row_printf(out, ROLE_MUTED, "%*u ", digits, row.line + 1);
    if (self->shows_times)
        log_wait_format(log_wait_before(self->index, log_text_fields(self), row.line), out);
    bool is_new = stands_out(self, row.line);
    row_add(out, is_new ? ROLE_NEW_LINE : ROLE_TEXT, slice_of(is_new ? "+ " : "  "));
    row_begin_body(out);
    if (line.is_lost)
        row_add(out, ROLE_MUTED, slice_of("(the file no longer has this line)"));
    else if (line.level >= LEVEL_WARNING && !self->shows_headers)
        row_printf(out, line.level == LEVEL_ERROR ? ROLE_ERROR : ROLE_WARNING, "%s ",
                   level_name(line.level));
    if (self->shows_headers)
        row_add(out, role_of(self, row.line, &line), slice_of(line.text));
    else
        add_message(self, role_of(self, row.line, &line), &line, out);
    log_source_mark(out);
}

void log_text_locate(const Pane *pane, size_t index, Place *out)
{
    const LogText *self = (const LogText *)pane;
    uint32_t line = log_rows_at(&self->rows, index).line;
    *out = log_text_is_ranked(self, line) ? log_place(self->answer, self->log->first + line)
                                          : (Place){ .log = self->input->name, .line = line + 1 };
}

/* The status line changes with each row that is scrolled, so it gets only the first reason. */
static void explain_briefly(const LogText *self, LineId line, GString *out)
{
    log_explain(self->answer->log, line, out);
    size_t reason = strcspn(out->str, ";\n"), sentence = strcspn(out->str, "\n");
    g_string_erase(out, (gssize)reason, (gssize)(sentence - reason));
    if (!out->len)
        g_string_append(out, "\nA blank line has no rank.");
}

void log_text_explain(const Pane *pane, size_t index, GString *out)
{
    const LogText *self = (const LogText *)pane;
    LogRow row = log_rows_at(&self->rows, index);
    const UiContext *ui = pane->ui;
    if (row.hidden)
        g_string_append_printf(out,
                               "%s shows more around the new lines, and %s shows all.\nA passing "
                               "run has lines like these.",
                               ui_key(ui, ACTION_MORE_CONTEXT), ui_key(ui, ACTION_FOLD));
    else if (log_text_is_judged(self, row.line))
        explain_briefly(self, self->log->first + row.line, out);
    else if (self->leads && (!self->log || self->log->failed))
        g_string_append_printf(out, "This line came after the ranking. %s ranks afresh.",
                               ui_key(ui, ACTION_RETRY));
    else if (pane->task && !self->input->path)
        g_string_append_printf(
            out, "It is ranked when the pipe ends; or %s stops reading, and %s ranks.",
            ui_key(ui, ACTION_STOP), ui_key(ui, ACTION_RETRY));
}

void log_text_topic(const Pane *pane, size_t index, GString *out)
{
    const LogText *self = (const LogText *)pane;
    LogRow row = log_rows_at(&self->rows, index);
    if (row.hidden)
        return;
    if (log_text_is_ranked(self, row.line)) {
        log_topic(self->answer->log->set, self->log->first + row.line, out);
        return;
    }

    g_auto(LogLine) line = log_line_read_named(self->index, row.line, log_text_fields(self));
    g_string_append(out, line.message);
}
