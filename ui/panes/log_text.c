#include "ui/panes/log_text.h"

#include "base/count.h"
#include "ui/panes/log_source.h"
#include "ui/panes/room.h"

#define USUAL_CONTEXT 3

/* The spaces around a rule's title and its detail. */
#define RULE_GAPS 4

/* Of a longer crash, this many lines are searched for. */
#define MOST_TOPIC_LINES 200

Place log_place(const Answer *answer, LineId line)
{
    const Log *log = log_set_log_of(answer->log->set, line);
    Place place = { .log = log->input->name, .line = log_line_number(log, line) };
    for (unsigned i = 0; i < answer->run->evidence->len; i++)
        if (run_evidence(answer->run, i)->input == log->input)
            place.digest = run_evidence(answer->run, i)->digest;
    return place;
}

void log_topic(const LogSet *set, LineId line, GString *out)
{
    const Log *log = log_set_log_of(set, line);
    const Crash *crash = log_crash_at(log, line);
    LineId first = crash ? log->first + crash->first_line - 1 : line;
    LineId last = crash ? log->first + crash->last_line - 1 : line;
    if (crash && first < last)
        g_string_append_printf(out, "%s\n\n", crash->cause);
    for (LineId at = first; at <= last && at - first < MOST_TOPIC_LINES; at++) {
        g_auto(LogLine) read = log_set_read(set, at);
        g_string_append_printf(out, "%s\n", read.message);
    }
}

static size_t count(const Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    return self->index ? log_rows_count(&self->rows, line_index_count(self->index)) : 0;
}

/* A line that the file has gained since is not. */
static bool is_ranked(const LogText *self, uint32_t line)
{
    return self->log && line < self->log->end - self->log->first;
}

bool log_text_is_judged(const LogText *self, uint32_t line)
{
    return is_ranked(self, line) && self->log->failed;
}

static bool stands_out(const LogText *self, uint32_t line)
{
    return log_text_is_judged(self, line)
               ? log_ranking_stands_out(self->answer->log, self->log->first + line)
               : log_pager_has_error(self, line);
}

static void describe_filter(LogText *self, uint32_t lines, GString *out)
{
    const char *source = pattern_source(self->rows.filter);
    bool is_partial = self->rows.covered < lines;
    g_string_append_printf(out, "%s of %s match &%s%s", count_text(count(&self->pane)).text,
                           count_text(lines).text, source, is_partial ? ", partial" : "");
    pane_label(&self->pane.remark, "0 of %s lines match &%s%s. %s lifts the filter.",
               count_text(self->rows.covered).text, source, is_partial ? " so far" : "",
               ui_key(self->pane.ui, ACTION_FOLD));
}

/* The rule drops a detail that has no room, but what a filter hides must always show. */
static void label_name(LogText *self)
{
    Pane *pane = &self->pane;
    g_autofree char *name = room_short_name(self->input->name);
    pane_label(&pane->title, self->log && !self->log->failed ? "Same place in %s (passed)" : "%s",
               name);
    if (self->rows.filter &&
        strlen(pane->title) + strlen(pane->detail) + RULE_GAPS >= pane->width) {
        pane_label(&pane->title, "%s in %s", pane->detail, name);
        g_clear_pointer(&pane->detail, g_free);
    }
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

uint32_t log_text_line(const LogText *self)
{
    return count(&self->pane)
               ? log_rows_at(&self->rows, MIN(self->pane.cursor, count(&self->pane) - 1)).line
               : 0;
}

static void make_rows(LogText *self, uint32_t line)
{
    if (self->is_folded)
        log_rows_fold(&self->rows, self->answer->log, self->log, self->context, line);
    else
        log_rows_show_all(&self->rows);
}

void log_text_go_to(LogText *self, uint32_t line)
{
    line = MIN(line, MAX(line_index_count(self->index), 1) - 1);
    size_t row = log_rows_find(&self->rows, line);
    if (row >= count(&self->pane) || log_rows_at(&self->rows, row).line != line ||
        log_rows_at(&self->rows, row).hidden)
        make_rows(self, line);
    pane_jump(&self->pane, log_rows_find(&self->rows, line));
    self->pane.previewed = 0;
    log_text_label(self);
}

void log_text_refold(LogText *self)
{
    uint32_t line = log_text_line(self);
    make_rows(self, line);
    log_text_go_to(self, line);
}

bool log_text_match_more(LogText *self)
{
    bool has_more = log_rows_match_more(&self->rows, self->index);
    if (!self->awaited_line || (has_more && self->rows.covered < self->awaited_line))
        return has_more;

    /* A user who has moved meanwhile stays there. */
    if (!self->rows.filter || !self->pane.cursor)
        pane_jump(&self->pane, log_rows_find(&self->rows, self->awaited_line - 1));
    self->awaited_line = 0;
    return has_more;
}

bool log_text_filter(LogText *self, const char *source, uint32_t line, GError **error)
{
    Pattern *filter = *source ? pattern_new(source, PATTERN_SMART_CASE, error) : NULL;
    if (*source && !filter)
        return false;

    self->is_folded = false;
    self->awaited_line = line;
    log_text_refold(self);
    if (filter) {
        log_rows_filter(&self->rows, filter);
        pane_jump(&self->pane, 0);
    }
    if (line)
        log_text_match_more(self);
    return true;
}

static const char *filter_source_of(const Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    return self->rows.filter ? pattern_source(self->rows.filter) : "";
}

static void restore(Pane *pane, const View *view)
{
    LogText *self = (LogText *)pane;
    if (!g_str_equal(view->filter, filter_source_of(pane)))
        log_text_filter(self, view->filter, view->log_line, NULL);
    else if (view->log_line && view->log_line != log_text_line(self) + 1)
        log_text_go_to(self, view->log_line - 1);
}

static void take_index(LogText *self, Input *input, LineIndex *index)
{
    g_clear_pointer(&self->index, line_index_free);
    g_clear_pointer(&self->input, input_unref);
    self->index = index;
    self->input = input_ref(input);
}

void log_text_open(LogText *self, Input *input)
{
    take_index(self, input, line_index_new(input));
    log_text_label(self);
    pane_label(&self->pane.remark, "There is no line yet.");
    self->is_catching_up = true;
}

void log_text_show(LogText *self, LineId line)
{
    const LogRanking *ranking = self->answer->log;
    const Log *log = log_set_log_of(ranking->set, line);
    if (log != self->log) {
        self->log = log;
        take_index(self, log->input, line_index_copy(log->index));
        self->is_folded &= log->failed;
        make_rows(self, line - log->first);
        if (log->failed)
            overview_fill(&self->overview, ranking, log);
    }
    log_text_go_to(self, line - log->first);
}

static bool has_heading(const Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    return self->log && self->log->failed;
}

static void heading(const Pane *pane, Row *out)
{
    const LogText *self = (const LogText *)pane;
    if (has_heading(pane))
        overview_format(&self->overview, log_text_line(self), pane->width, out);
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
    return self->shows_headers && line->level == LEVEL_ERROR     ? ROLE_ERROR
           : self->shows_headers && line->level == LEVEL_WARNING ? ROLE_WARNING
                                                                 : ROLE_TEXT;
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

static void format(const Pane *pane, size_t index, Row *out)
{
    const LogText *self = (const LogText *)pane;
    LogRow row = log_rows_at(&self->rows, index);
    int digits = g_snprintf(NULL, 0, "%u", MAX(line_index_count(self->index), 1000));
    if (row.hidden) {
        row_printf(out, ROLE_MUTED, "%*s   ... %s familiar lines", digits, "",
                   count_text(row.hidden).text);
        return;
    }

    g_auto(LogLine) line = log_line_read(self->index, row.line);
    row_printf(out, ROLE_MUTED, "%*u ", digits, row.line + 1);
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

static void locate(const Pane *pane, size_t index, Place *out)
{
    const LogText *self = (const LogText *)pane;
    uint32_t line = log_rows_at(&self->rows, index).line;
    *out = is_ranked(self, line) ? log_place(self->answer, self->log->first + line)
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

static void explain(const Pane *pane, size_t index, GString *out)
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

static void topic(const Pane *pane, size_t index, GString *out)
{
    const LogText *self = (const LogText *)pane;
    LogRow row = log_rows_at(&self->rows, index);
    if (row.hidden)
        return;
    if (is_ranked(self, row.line)) {
        log_topic(self->answer->log->set, self->log->first + row.line, out);
        return;
    }

    g_auto(LogLine) line = log_line_read(self->index, row.line);
    g_string_append(out, line.message);
}

static void clear(Pane *pane)
{
    LogText *self = (LogText *)pane;
    log_rows_show_all(&self->rows);
    g_clear_pointer(&self->index, line_index_free);
    g_clear_pointer(&self->input, input_unref);
    g_clear_pointer(&self->request, request_free);
    g_clear_pointer(&self->early, early_errors_free);
}

static const PaneOps ops = {
    .count = count,
    .format = format,
    .heading = heading,
    .locate = locate,
    .preview = log_evidence_preview,
    .explain = explain,
    .topic = topic,
    .offers = log_text_offers,
    .hint = log_text_hint,
    .act = log_text_act,
    .enter = log_text_enter,
    .filter = filter_source_of,
    .restore = restore,
    .tick = log_text_tick,
    .failed = log_pager_failed,
    .clear = clear,
};

LogText *log_text_new(UiContext *ui, const Answer *answer, const GArray *leads)
{
    LogText *self = pane_new(sizeof *self, &ops, ui);
    self->pane.is_plain_text = true;
    self->answer = answer;
    self->leads = leads;
    self->context = USUAL_CONTEXT;
    self->is_folded = answer && answer->log->set->passed && answer->log->ranked_segments->len;
    return self;
}
