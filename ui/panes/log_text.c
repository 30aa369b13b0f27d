#include "ui/panes/log_text.h"

#include "ui/panes/log_text_internal.h"
#include "ui/panes/question.h"

#define USUAL_CONTEXT 3

size_t log_text_count(const Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    return self->index ? log_rows_count(&self->rows, line_index_count(self->index)) : 0;
}

const FieldNames *log_text_fields(const LogText *self)
{
    return self->answer ? &self->answer->log->set->fields : NULL;
}

bool log_text_is_ranked(const LogText *self, uint32_t line)
{
    return self->log && line < self->log->end - self->log->first;
}

bool log_text_is_judged(const LogText *self, uint32_t line)
{
    return log_text_is_ranked(self, line) && self->log->failed;
}

uint32_t log_text_selected_line(const LogText *self)
{
    return log_text_count(&self->pane)
               ? log_rows_at(&self->rows, MIN(self->pane.cursor, log_text_count(&self->pane) - 1))
                     .line
               : 0;
}

static void make_rows(LogText *self, uint32_t line)
{
    if (self->is_folded)
        log_rows_fold(&self->rows, self->answer->log, self->log, self->context, line);
    else
        log_rows_show_all(&self->rows);
}

void log_text_go_to_line(LogText *self, uint32_t line)
{
    line = MIN(line, MAX(line_index_count(self->index), 1) - 1);
    size_t row = log_rows_find(&self->rows, line);
    if (row >= log_text_count(&self->pane) || log_rows_at(&self->rows, row).line != line ||
        log_rows_at(&self->rows, row).hidden)
        make_rows(self, line);
    pane_jump(&self->pane, log_rows_find(&self->rows, line));
    self->pane.previewed = 0;
    log_text_label(self);
}

void log_text_refold(LogText *self)
{
    uint32_t line = log_text_selected_line(self);
    make_rows(self, line);
    log_text_go_to_line(self, line);
}

bool log_text_match_more(LogText *self)
{
    bool has_more = log_rows_match_more(&self->rows, self->index, log_text_fields(self));
    if (!self->awaited_line || (has_more && self->rows.covered < self->awaited_line))
        return has_more;

    /* A user who has moved meanwhile stays there. */
    if (!self->rows.filter || !self->pane.cursor)
        pane_jump(&self->pane, log_rows_find(&self->rows, self->awaited_line - 1));
    self->awaited_line = 0;
    return has_more;
}

bool log_text_set_filter(LogText *self, const char *source, uint32_t line, GError **error)
{
    LogFilter *filter = *source ? log_filter_new(source, error) : NULL;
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

const char *log_text_filter_source(const Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    return self->rows.filter ? log_filter_source(self->rows.filter) : "";
}

void log_text_remember_filter(LogText *self, const char *source)
{
    self->earlier_filters = g_slist_prepend(self->earlier_filters, (char *)g_intern_string(source));
}

bool log_text_amend_filter(LogText *self, const char *text, GError **error)
{
    g_autofree char *before = g_strdup(log_text_filter_source(&self->pane));
    g_autofree char *source = log_filter_amend(before, text);
    if (!log_text_set_filter(self, source, *text == '!' ? log_text_selected_line(self) + 1 : 0,
                             error))
        return false;
    if (!g_str_equal(before, source))
        log_text_remember_filter(self, before);
    return true;
}

void log_text_undo_filter(LogText *self)
{
    const char *source = self->earlier_filters ? self->earlier_filters->data : "";
    self->earlier_filters = g_slist_delete_link(self->earlier_filters, self->earlier_filters);
    log_text_set_filter(self, source, log_text_selected_line(self) + 1, NULL);
}

static void restore(Pane *pane, const View *view)
{
    LogText *self = (LogText *)pane;
    if (!g_str_equal(view->filter, log_text_filter_source(pane)))
        log_text_set_filter(self, view->filter, view->log_line, NULL);
    else if (view->log_line && view->log_line != log_text_selected_line(self) + 1)
        log_text_go_to_line(self, view->log_line - 1);
}

void log_text_take_index(LogText *self, Input *input, LineIndex *index)
{
    g_clear_pointer(&self->index, line_index_free);
    g_clear_pointer(&self->input, input_unref);
    self->index = index;
    self->input = input_ref(input);
}

void log_text_show_line(LogText *self, LineId line)
{
    g_assert(self->answer);
    const LogRanking *ranking = self->answer->log;
    const Log *log = log_set_log_of(ranking->set, line);
    g_assert(log);
    if (log != self->log) {
        self->log = log;
        log_text_take_index(self, log->input, line_index_copy(log->index));
        self->is_folded &= log->failed;
        make_rows(self, line - log->first);
        if (log->failed)
            overview_fill(&self->overview, ranking, log);
    }
    log_text_go_to_line(self, line - log->first);
}

void log_text_go_near_line(LogText *self, uint32_t line, bool forwards)
{
    if (!self->rows.filter || !log_text_count(&self->pane)) {
        log_text_go_to_line(self, line);
        return;
    }
    size_t row = MIN(log_rows_find(&self->rows, line), log_text_count(&self->pane) - 1);
    pane_jump(&self->pane, row + (forwards && log_rows_at(&self->rows, row).line < line));
}

bool log_text_is_ranked_failure(const LogText *self)
{
    return self->log && self->log->failed;
}

static void clear(Pane *pane)
{
    LogText *self = (LogText *)pane;
    log_rows_show_all(&self->rows);
    g_clear_pointer(&self->index, line_index_free);
    g_clear_pointer(&self->input, input_unref);
    g_clear_pointer(&self->request, request_free);
    g_slist_free(self->earlier_filters);
    g_clear_pointer(&self->early, early_errors_free);
}

static const PaneOps ops = {
    .count = log_text_count,
    .format = log_text_format,
    .heading = log_text_heading,
    .locate = log_text_locate,
    .preview = log_text_preview,
    .explain = log_text_explain,
    .topic = log_text_topic,
    .offers = log_text_offers,
    .hint = log_text_hint,
    .act = log_text_act,
    .enter = log_text_enter,
    .filter = log_text_filter_source,
    .restore = restore,
    .tick = log_text_tick,
    .failed = log_text_on_failure,
    .clear = clear,
};

LogText *log_text_alloc(UiContext *ui, const Answer *answer, const GArray *leads)
{
    LogText *self = pane_new(sizeof *self, &ops, ui);
    self->pane.is_plain_text = true;
    self->answer = answer;
    self->leads = leads;
    self->context = USUAL_CONTEXT;
    self->is_folded = answer && answer->log->set->passed && answer->log->ranked_segments->len;
    return self;
}

Pane *log_pager_new(UiContext *ui, Request *request)
{
    LogText *self = log_text_alloc(ui, NULL, NULL);
    self->request = request;
    self->pane.title = request_describe(request);
    log_text_start_ranking(self);
    return &self->pane;
}

Pane *log_text_new(UiContext *ui, const Answer *answer, const GArray *leads)
{
    return &log_text_alloc(ui, answer, leads)->pane;
}

Pane *log_text_new_unfolded(UiContext *ui, const Answer *answer, const GArray *leads, LineId line,
                            bool shows_passing)
{
    LogText *self = log_text_alloc(ui, answer, leads);
    self->is_folded = false;
    self->passing = shows_passing ? PASSING_SHOWN : PASSING_IF_COLUMNS;
    log_text_show_line(self, line);
    return &self->pane;
}

void log_text_show(Pane *pane, LineId line)
{
    g_assert(pane->ops == &ops);
    log_text_show_line((LogText *)pane, line);
}

void log_text_show_step(Pane *pane, LineId line)
{
    g_assert(pane->ops == &ops);
    LogText *self = (LogText *)pane;
    if (self->is_folded) {
        self->is_folded = false;
        log_text_refold(self);
    }
    if (self->log == log_set_log_of(self->answer->log->set, line))
        log_text_go_near_line(self, line - self->log->first, true);
    else
        log_text_show_line(self, line);
}

Input *log_text_input(const Pane *pane)
{
    return pane->ops == &ops ? ((const LogText *)pane)->input : NULL;
}

char *log_text_read(const Pane *pane, uint32_t number)
{
    g_assert(log_text_input(pane) && number > 0);
    const LogText *self = (const LogText *)pane;
    if (number > line_index_count(self->index))
        return NULL;
    g_auto(LogLine) line = log_line_read_named(self->index, number - 1, log_text_fields(self));
    return g_strdup(self->shows_headers ? line.text : line.message);
}
