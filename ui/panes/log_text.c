#include "ui/panes/log_text.h"

#define USUAL_CONTEXT 3
#define WATCH_MS 250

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

static bool stands_out(const LogText *self, uint32_t line)
{
    return is_ranked(self, line) && self->log->failed &&
           log_ranking_stands_out(self->answer->log, self->log->first + line);
}

static void label(LogText *self)
{
    uint32_t lines = line_index_count(self->index);
    const char *following = self->follows ? ", following" : "";
    if (self->rows.filter) {
        const char *source = pattern_source(self->rows.filter);
        pane_label(&self->pane.detail, "%zu of %u match &%s%s", count(&self->pane), lines, source,
                   following);
        pane_label(&self->pane.remark, "0 of %u lines match &%s. f lifts the filter.", lines,
                   source);
    } else {
        pane_label(&self->pane.detail, "%u line%s%s%s", lines, text_plural(lines),
                   self->is_folded ? ", familiar ones folded" : "", following);
    }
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
    pane_drop_preview(&self->pane);
    label(self);
}

void log_text_refold(LogText *self)
{
    uint32_t line = log_text_line(self);
    make_rows(self, line);
    log_text_go_to(self, line);
}

static void take_index(LogText *self, Input *input, LineIndex *index)
{
    g_clear_pointer(&self->index, line_index_free);
    g_clear_pointer(&self->input, input_unref);
    self->index = index;
    self->input = input_ref(input);
    pane_label(&self->pane.title, "%s", input->name);
}

void log_text_open(LogText *self, Input *input)
{
    take_index(self, input, line_index_new(input));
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
        else
            pane_label(&self->pane.title, "Same place in %s (passed)", log->input->name);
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

static void format(const Pane *pane, size_t index, Row *out)
{
    const LogText *self = (const LogText *)pane;
    LogRow row = log_rows_at(&self->rows, index);
    int digits = g_snprintf(NULL, 0, "%u", MAX(line_index_count(self->index), 1000));
    if (row.hidden) {
        row_printf(out, ROLE_MUTED, "%*s   ... %u familiar lines", digits, "", row.hidden);
        return;
    }

    g_auto(LogLine) line = log_line_read(self->index, row.line);
    Role role = stands_out(self, row.line) ? ROLE_NEW_LINE : ROLE_TEXT;
    row_printf(out, ROLE_MUTED, "%*u ", digits, row.line + 1);
    row_add(out, ROLE_NEW_LINE, slice_of(role == ROLE_NEW_LINE ? "+ " : "  "));
    row_begin_body(out);
    if (line.is_lost)
        row_add(out, ROLE_MUTED, slice_of("(the file no longer has this line)"));
    else if (line.level >= LEVEL_WARNING && !self->shows_headers)
        row_printf(out, line.level == LEVEL_ERROR ? ROLE_ERROR : ROLE_NOTE, "%s ",
                   level_name(line.level));
    row_add(out, role, slice_of(self->shows_headers ? line.text : line.message));
}

static void locate(const Pane *pane, size_t index, Place *out)
{
    const LogText *self = (const LogText *)pane;
    uint32_t line = log_rows_at(&self->rows, index).line;
    *out = is_ranked(self, line) ? log_place(self->answer, self->log->first + line)
                                 : (Place){ .log = self->input->name, .line = line + 1 };
}

static void explain(const Pane *pane, size_t index, GString *out)
{
    const LogText *self = (const LogText *)pane;
    LogRow row = log_rows_at(&self->rows, index);
    if (row.hidden)
        g_string_append(out, "] shows more around the new lines, and f shows all.");
    else if (is_ranked(self, row.line) && self->log->failed)
        log_explain(self->answer->log, self->log->first + row.line, out);
    else if (self->log && self->log->failed)
        g_string_append(out, "This line came after the ranking: q goes back, and R ranks afresh.");
    else if (pane->task && !self->input->path)
        g_string_append(out, "It is ranked when the pipe ends; or z stops reading, and R ranks.");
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

static Pane *preview(Pane *pane, size_t index G_GNUC_UNUSED)
{
    const LogText *self = (LogText *)pane;
    uint32_t line = log_text_line(self);
    if (!self->shows_passing || !is_ranked(self, line))
        return NULL;

    LogText *passing = log_text_new(pane->desk, self->answer, NULL);
    passing->shows_headers = self->shows_headers;
    log_text_show(passing,
                  alignment_passing_line(self->answer->log->alignment, self->log->first + line));
    return &passing->pane;
}

/* Returns whether there is more to read at once. */
static bool catch_up(LogText *self)
{
    Growth growth = line_index_grow(self->index);
    if (growth == GROWTH_SHRANK) {
        desk_say(self->pane.desk, "%s has shrunk, so this is its text from the start.",
                 self->input->name);
        self->log = NULL;
        self->is_folded = false;
        log_rows_show_all(&self->rows);
        pane_jump(&self->pane, 0);
    }
    if (growth == GROWTH_NONE && self->follows && input_is_replaced(self->input)) {
        desk_say(self->pane.desk, "The log was rotated: q goes back, and R opens the new file.");
        self->follows = false;
    }
    return growth == GROWTH_MORE || growth == GROWTH_SHRANK;
}

static int tick(Pane *pane)
{
    LogText *self = (LogText *)pane;
    if (pane->task)
        log_pager_look(self);
    if (!self->index)
        return pane->task ? WATCH_MS / 10 : TICK_NEVER;

    /* Following lets go of the cursor when the user moves it off the last line. */
    bool is_at_end = pane->cursor + 1 >= count(pane);
    if (self->follows || self->is_catching_up || pane->task)
        self->is_catching_up = catch_up(self);
    bool is_matching = log_rows_match_more(&self->rows, self->index);

    g_autoptr(GError) error = NULL;
    if (self->rows.filter && !pattern_check(self->rows.filter, &error)) {
        desk_complain(pane->desk, error);
        log_text_refold(self);
    }
    if (self->follows && is_at_end && count(pane))
        pane->cursor = count(pane) - 1;
    label(self);

    if (self->is_catching_up || is_matching)
        return 0;
    return self->follows || pane->task ? WATCH_MS : TICK_NEVER;
}

static void clear(Pane *pane)
{
    LogText *self = (LogText *)pane;
    log_rows_show_all(&self->rows);
    g_clear_pointer(&self->index, line_index_free);
    g_clear_pointer(&self->input, input_unref);
    g_clear_pointer(&self->request, request_free);
}

static const PaneOps ops = {
    .count = count,
    .format = format,
    .heading = heading,
    .locate = locate,
    .preview = preview,
    .explain = explain,
    .topic = topic,
    .offers = log_text_offers,
    .act = log_text_act,
    .enter = log_text_enter,
    .tick = tick,
    .failed = log_pager_failed,
    .clear = clear,
};

LogText *log_text_new(Desk *desk, const Answer *answer, const GArray *leads)
{
    LogText *self = pane_new(sizeof *self, &ops, desk);
    self->pane.is_plain_text = true;
    self->answer = answer;
    self->leads = leads;
    self->context = USUAL_CONTEXT;
    self->is_folded = answer && answer->log->set->passed && answer->log->ranked_segments->len;
    return self;
}
