#include "ui/panes/log_text.h"

#include "base/count.h"
#include "base/decode.h"
#include "logs/early_errors.h"
#include "ui/panes/links.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_outline.h"
#include "ui/panes/log_overview.h"
#include "ui/panes/log_rows.h"
#include "ui/panes/log_times.h"
#include "ui/panes/question.h"
#include "ui/terminal/layout.h"

#define USUAL_CONTEXT 3

/* The spaces around a rule's title and its detail. */
#define RULE_GAPS 4

/* So many lines of a segment, from the selected one on, are searched for a file's name. */
#define SEGMENT_REACH 8

/* Fewer bytes do not tell whether they are compressed. */
#define TELLING_BYTES 6

#define WATCH_MS 250

#define MOST_CONTEXT 1000

typedef enum {
    PASSING_IF_COLUMNS,
    PASSING_SHOWN,
    PASSING_HIDDEN,
} PassingChoice;

typedef struct {
    Pane pane;
    LineIndex *index; /* its own, so that it can follow the file; NULL until there is one */
    Input *input;

    /* These are borrowed, and NULL before the ranking. */
    const Answer *answer;
    const GArray *leads; /* of LineId: the lines that { and } go through */
    const Log *log;

    LogRows rows;
    Overview overview;
    uint32_t context;
    bool is_folded, follows, is_catching_up, shows_headers, shows_times;
    GSList *earlier_filters; /* of interned sources, the latest first */
    uint32_t awaited_line;   /* from 1: where the cursor goes once the filter has come so far */
    gint64 next_label;       /* while counts are rising */

    PassingChoice passing;
    bool has_columns;
    Place source_wanted; /* by the failed log that this passing one is shown below */
    Place source_shown;  /* set if that is what the preview is */

    /* These are set while this pane waits for the ranking itself. */
    Request *request;
    EarlyErrors *early;
    size_t led_to; /* the row that it selected by itself */
} LogText;

static const LogTextCalls calls = { log_text_new_unfolded, log_text_show, log_text_show_step };

static LogText *text_new(UiContext *ui, const Answer *answer, const GArray *leads);

static size_t count(const Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    return self->index ? log_rows_count(&self->rows, line_index_count(self->index)) : 0;
}

/* Those that --field names, which are known once the log is ranked. */
static const FieldNames *fields_of(const LogText *self)
{
    return self->answer ? &self->answer->log->set->fields : NULL;
}

/* A line that the file has gained since is not. */
static bool is_ranked(const LogText *self, uint32_t line)
{
    return self->log && line < self->log->end - self->log->first;
}

/* Whether @line, from 0, is of a failed log and was ranked. One that came later was not. */
static bool is_judged(const LogText *self, uint32_t line)
{
    return is_ranked(self, line) && self->log->failed;
}

static uint32_t error_at(const LogText *self, unsigned place)
{
    return g_array_index(self->early->lines, uint32_t, place);
}

/* How many of the early errors lie before @line. */
static unsigned errors_before(const LogText *self, uint32_t line)
{
    unsigned place = 0;
    while (place < self->early->lines->len && error_at(self, place) < line)
        place++;
    return place;
}

static bool is_early_error(const LogText *self, uint32_t line)
{
    return self->early && errors_before(self, line + 1) > errors_before(self, line);
}

static bool stands_out(const LogText *self, uint32_t line)
{
    return is_judged(self, line)
               ? log_ranking_stands_out(self->answer->log, self->log->first + line)
               : is_early_error(self, line);
}

/* From 0. */
static uint32_t selected_line(const LogText *self)
{
    return count(&self->pane)
               ? log_rows_at(&self->rows, MIN(self->pane.cursor, count(&self->pane) - 1)).line
               : 0;
}

static void describe_filter(LogText *self, uint32_t lines, GString *out)
{
    const char *source = log_filter_source(self->rows.filter);
    bool is_partial = self->rows.covered < lines;
    size_t shown = count(&self->pane);
    if (log_filter_only_hides(self->rows.filter))
        g_string_append_printf(out, "%s of %s hidden by",
                               count_text(self->rows.covered - shown).text, count_text(lines).text);
    else
        g_string_append_printf(out, "%s of %s match", count_text(shown).text,
                               count_text(lines).text);
    g_string_append_printf(out, " &%s%s", source, is_partial ? ", partial" : "");
    pane_label(&self->pane.remark, "0 of %s lines match &%s%s. %s clears the filter.",
               count_text(self->rows.covered).text, source, is_partial ? " so far" : "",
               ui_key(self->pane.ui, ACTION_FOLD));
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
    pane->subtitle = self->log ? log_step_describe(self->log, selected_line(self) + 1) : NULL;
}

static void label(LogText *self)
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

static void make_rows(LogText *self, uint32_t line)
{
    if (self->is_folded)
        log_rows_fold(&self->rows, self->answer->log, self->log, self->context, line);
    else
        log_rows_show_all(&self->rows);
}

static void go_to_line(LogText *self, uint32_t line)
{
    line = MIN(line, MAX(line_index_count(self->index), 1) - 1);
    size_t row = log_rows_find(&self->rows, line);
    if (row >= count(&self->pane) || log_rows_at(&self->rows, row).line != line ||
        log_rows_at(&self->rows, row).hidden)
        make_rows(self, line);
    pane_jump(&self->pane, log_rows_find(&self->rows, line));
    self->pane.previewed = 0;
    label(self);
}

/* Makes the rows again after a change of folding or context, and keeps the selected line. */
static void refold(LogText *self)
{
    uint32_t line = selected_line(self);
    make_rows(self, line);
    go_to_line(self, line);
}

/* Filters for a moment, and says whether lines are left. */
static bool match_more(LogText *self)
{
    bool has_more = log_rows_match_more(&self->rows, self->index, fields_of(self));
    if (!self->awaited_line || (has_more && self->rows.covered < self->awaited_line))
        return has_more;

    /* A user who has moved meanwhile stays there. */
    if (!self->rows.filter || !self->pane.cursor)
        pane_jump(&self->pane, log_rows_find(&self->rows, self->awaited_line - 1));
    self->awaited_line = 0;
    return has_more;
}

/* An empty @source shows all. @line, from 1 or else 0, is selected. */
static bool set_filter(LogText *self, const char *source, uint32_t line, GError **error)
{
    LogFilter *filter = *source ? log_filter_new(source, error) : NULL;
    if (*source && !filter)
        return false;

    self->is_folded = false;
    self->awaited_line = line;
    refold(self);
    if (filter) {
        log_rows_filter(&self->rows, filter);
        pane_jump(&self->pane, 0);
    }
    if (line)
        match_more(self);
    return true;
}

static const char *filter_source_of(const Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    return self->rows.filter ? log_filter_source(self->rows.filter) : "";
}

static void remember_filter(LogText *self, const char *source)
{
    self->earlier_filters = g_slist_prepend(self->earlier_filters, (char *)g_intern_string(source));
}

/* Hiding some lines leaves the cursor where it was, and choosing some starts at the first. */
static bool amend_filter(LogText *self, const char *text, GError **error)
{
    g_autofree char *before = g_strdup(filter_source_of(&self->pane));
    g_autofree char *source = log_filter_amend(before, text);
    if (!set_filter(self, source, *text == '!' ? selected_line(self) + 1 : 0, error))
        return false;
    if (!g_str_equal(before, source))
        remember_filter(self, before);
    return true;
}

static void undo_filter(LogText *self)
{
    const char *source = self->earlier_filters ? self->earlier_filters->data : "";
    self->earlier_filters = g_slist_delete_link(self->earlier_filters, self->earlier_filters);
    set_filter(self, source, selected_line(self) + 1, NULL);
}

static void restore(Pane *pane, const View *view)
{
    LogText *self = (LogText *)pane;
    if (!g_str_equal(view->filter, filter_source_of(pane)))
        set_filter(self, view->filter, view->log_line, NULL);
    else if (view->log_line && view->log_line != selected_line(self) + 1)
        go_to_line(self, view->log_line - 1);
}

static void take_index(LogText *self, Input *input, LineIndex *index)
{
    g_clear_pointer(&self->index, line_index_free);
    g_clear_pointer(&self->input, input_unref);
    self->index = index;
    self->input = input_ref(input);
}

static void open_input(LogText *self, Input *input)
{
    take_index(self, input, line_index_new(input));
    label(self);
    pane_label(&self->pane.remark, "There is no line yet.");
    self->is_catching_up = true;
}

static void show_line(LogText *self, LineId line)
{
    g_assert(self->answer);
    const LogRanking *ranking = self->answer->log;
    const Log *log = log_set_log_of(ranking->set, line);
    g_assert(log);
    if (log != self->log) {
        self->log = log;
        take_index(self, log->input, line_index_copy(log->index));
        self->is_folded &= log->failed;
        make_rows(self, line - log->first);
        if (log->failed)
            overview_fill(&self->overview, ranking, log);
    }
    go_to_line(self, line - log->first);
}

/* A filter stays in force, so the cursor goes to the first row from @line on, or the last above. */
static void go_near_line(LogText *self, uint32_t line, bool forwards)
{
    if (!self->rows.filter || !count(&self->pane)) {
        go_to_line(self, line);
        return;
    }
    size_t row = MIN(log_rows_find(&self->rows, line), count(&self->pane) - 1);
    pane_jump(&self->pane, row + (forwards && log_rows_at(&self->rows, row).line < line));
}

static bool is_ranked_failure(const LogText *self)
{
    return self->log && self->log->failed;
}

static void heading(const Pane *pane, Row *out)
{
    const LogText *self = (const LogText *)pane;
    if (is_ranked_failure(self))
        overview_format(&self->overview, selected_line(self), pane->width, out);
}

/* Errors and warnings by their level; else what is new, and the frames of a familiar trace. */
static Role role_of(const LogText *self, uint32_t number, const LogLine *line)
{
    Cues cues = is_judged(self, number)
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

    g_auto(LogLine) line = log_line_read_named(self->index, row.line, fields_of(self));
    row_printf(out, ROLE_MUTED, "%*u ", digits, row.line + 1);
    if (self->shows_times)
        log_wait_format(log_wait_before(self->index, fields_of(self), row.line), out);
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
    else if (is_judged(self, row.line))
        explain_briefly(self, self->log->first + row.line, out);
    else if (self->leads && (!self->log || self->log->failed))
        g_string_append_printf(out, "This line came after the ranking. %s ranks it again.",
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

    g_auto(LogLine) line = log_line_read_named(self->index, row.line, fields_of(self));
    g_string_append(out, line.message);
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

/* With one column, the room is better spent on the log itself. */
static void fit_preview(LogText *self)
{
    if (self->has_columns == layout_has_columns())
        return;
    self->has_columns = !self->has_columns;
    self->pane.previewed = 0;
    if (!self->pane.successor)
        pane_settle(&self->pane);
}

static Place named_by_line(const LogText *self, uint32_t number)
{
    g_auto(LogLine) line = log_line_read_named(self->index, number, fields_of(self));
    return log_source_named(line.message, is_judged(self, number)
                                              ? log_crash_at(self->log, self->log->first + number)
                                              : NULL);
}

static Place named_by_segment(const LogText *self, uint32_t number)
{
    const Segments *segments = self->answer->log->segments;
    const Segment *segment = segments_holding(segments, self->log->first + number);
    Place place = named_by_line(self, number);
    for (uint32_t at = number + 1;
         !place.path && segment && at < number + SEGMENT_REACH && is_judged(self, at); at++)
        if (segments_holding(segments, self->log->first + at) == segment)
            place = named_by_line(self, at);
    return place;
}

/* The preview is kept while it shows @place, so that it is not blamed again at each row. */
static Pane *source_preview(LogText *self, Place place)
{
    Place *shown = &self->source_shown;
    bool is_same = self->pane.preview && shown->path == place.path && shown->line == place.line &&
                   shown->function == place.function;
    *shown = place;
    if (!place.path)
        return NULL;
    return is_same ? self->pane.preview : source_pane_new(self->pane.ui, &place);
}

static Pane *passing_preview(LogText *self, uint32_t number, Place source)
{
    Pane *present = self->source_shown.path ? NULL : self->pane.preview;
    LogText *passing = present ? (LogText *)present : text_new(self->pane.ui, self->answer, NULL);
    self->source_shown = (Place){ 0 };
    passing->shows_headers = self->shows_headers;
    passing->shows_times = self->shows_times;
    passing->source_wanted = source;
    show_line(passing,
              alignment_passing_line(self->answer->log->alignment, self->log->first + number));
    return &passing->pane;
}

static bool shows_passing_run(const LogText *self)
{
    return self->answer->log->alignment &&
           (self->passing == PASSING_IF_COLUMNS ? self->has_columns
                                                : self->passing == PASSING_SHOWN);
}

/* Below the text is the same place in a passing run, and below that the source that it names. */
static Pane *preview(Pane *pane, size_t row G_GNUC_UNUSED)
{
    LogText *self = (LogText *)pane;
    uint32_t number = selected_line(self);
    if (!pane_count(pane) || !is_judged(self, number))
        return source_preview(self, pane->is_open ? (Place){ 0 } : self->source_wanted);

    Place source = self->has_columns ? named_by_segment(self, number) : (Place){ 0 };
    return shows_passing_run(self) ? passing_preview(self, number, source)
                                   : source_preview(self, source);
}

/* Work that is started again opens the file again. */
static bool is_shown(const LogText *self, const Input *input)
{
    return g_str_equal(input->name, self->input->name);
}

/* Stopping the work and starting it again is not reading. */
static bool is_being_read(const LogText *self)
{
    return self->pane.is_touched &&
           (self->pane.cursor != self->led_to || self->follows || self->rows.filter);
}

static void on_ranked(Pane *pane, void *result)
{
    LogText *self = (LogText *)pane;
    Answer *answer = result;
    pane->successor = pane->ui->kinds->log(pane->ui, answer, self->request);
    pane->successor->run = answer->run->id;

    /* Someone who has begun to read stays where they are. */
    const LogSet *set = answer->log->set;
    for (unsigned i = 0; self->index && is_being_read(self) && i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        if (!is_shown(self, log->input) || log->first == log->end)
            continue;

        LogText *text = (LogText *)pane->successor->ops->preview(pane->successor, 0);
        text->is_folded = false;
        refold(text);
        text->shows_headers = self->shows_headers;
        text->shows_times = self->shows_times;
        text->pane.wraps = pane->wraps;
        show_line(text, MIN(log->first + selected_line(self), log->end - 1));
        if (self->rows.filter)
            set_filter(text, log_filter_source(self->rows.filter), selected_line(self) + 1, NULL);
        text->follows = self->follows && self->input->path;
        pane->successor->opens = &text->pane;
        ui_notice(pane->ui, "The log is ranked: %s goes to the best line, and %s to the list.",
                  ui_key(pane->ui, ACTION_NEXT_PART), ui_key(pane->ui, ACTION_BACK));
        break;
    }
}

static void go_to_error(LogText *self, bool forwards)
{
    unsigned count = self->early->lines->len;
    unsigned before = errors_before(self, selected_line(self) + forwards);
    unsigned place = (forwards ? before : before + count - 1) % count;
    go_to_line(self, error_at(self, place));
    ui_message(self->pane.ui, "Error %u of %u so far.", place + 1, count);
}

static void on_errors(void *owner, void *partial)
{
    LogText *self = owner;
    EarlyErrors *errors = partial;
    if (!self->index)
        open_input(self, errors->input);

    /* Work that is started again has to catch up with what was found before the stop. */
    if (!is_shown(self, errors->input) ||
        (self->early && errors->lines->len < self->early->lines->len)) {
        early_errors_free(errors);
        return;
    }
    g_clear_pointer(&self->early, early_errors_free);
    self->early = errors;
}

/* Until the user moves, the first error is what they came for. */
static void lead_to_first_error(LogText *self)
{
    if (!self->early || !self->early->lines->len || self->pane.is_touched || self->follows ||
        self->led_to || error_at(self, 0) >= line_index_count(self->index))
        return;
    go_to_line(self, error_at(self, 0));
    self->led_to = self->pane.cursor;
}

static void start_ranking(LogText *self)
{
    static const TaskOps task_ops = { .work = request_task_work,
                                      .free_input = (GDestroyNotify)request_free,
                                      .free_result = (GDestroyNotify)answer_free,
                                      .partial_kind = &log_partial,
                                      .on_partial = on_errors };

    /* A pipe cannot be read twice, so what came through it before the stop is ranked. */
    if (self->input && !self->input->path)
        app_keep_piped(self->pane.ui->app, self->input);
    pane_load(&self->pane, &task_ops, request_copy(self->request), on_ranked);
}

/* The failed logs are opened first, so the first offer that is plain text is one of them. */
static void look_for_input(LogText *self)
{
    Input *input;
    for (unsigned i = 0; !self->index && (input = task_offered(self->pane.task, i)); i++) {
        if (input_size(input) < TELLING_BYTES)
            return;
        if (decode_is_plain(input)) {
            open_input(self, input);
            self->follows = !input->path;
        }
    }
    lead_to_first_error(self);
}

static void on_failure(Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    if (error_is(pane->error, ERROR_CANCELLED))
        ui_notice(pane->ui, "Stopped. %s ranks %s.", ui_key(pane->ui, ACTION_RETRY),
                  self->input && !self->input->path ? "what has been read" : "the log");
    else if (pane->is_touched && pane_count(pane))
        ui_error(pane->ui, pane->error);
    else if (!pane->ui->fatal)
        pane->ui->fatal = g_error_copy(pane->error);
}

static void forget_ranking(LogText *self)
{
    self->log = NULL;
    self->is_folded = false;
    g_clear_pointer(&self->early, early_errors_free);
    log_rows_show_all(&self->rows);
    pane_drop_preview(&self->pane);
    pane_jump(&self->pane, 0);
}

/* As tail -F does. Returns whether there is a new file to read. */
static bool follow_name(LogText *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) input = input_open(self->input->path, NULL, &error);
    if (!input) {
        ui_error(self->pane.ui, error);
        self->follows = false;
        return false;
    }

    pane_label(&input->name, "%s", self->input->name);
    ui_notice(self->pane.ui, "%s was rotated or recreated, so this is the new file.", input->name);
    forget_ranking(self);
    open_input(self, input);
    return true;
}

/* Returns whether there is more to read at once. */
static bool catch_up(LogText *self)
{
    Growth growth = line_index_grow(self->index);
    bool starts_again = growth == GROWTH_SHRANK || growth == GROWTH_REWRITTEN;
    if (starts_again) {
        ui_notice(self->pane.ui, "%s %s, so this is its text from the start.", self->input->name,
                  growth == GROWTH_SHRANK ? "has shrunk" : "was rewritten");
        forget_ranking(self);
    }
    if (growth == GROWTH_NONE && self->follows && line_index_has_moved(self->index))
        return follow_name(self);
    return growth == GROWTH_MORE || starts_again;
}

/* Counts that rise at every turn would keep a slow link busy. */
static void label_in_time(LogText *self, bool is_busy)
{
    gint64 now = g_get_monotonic_time();
    if (is_busy && now < self->next_label)
        return;
    self->next_label = is_busy ? now + WATCH_MS * G_TIME_SPAN_MILLISECOND : 0;
    label(self);
}

/* Between keys it reads on, filters, and follows its file. */
static int tick(Pane *pane)
{
    LogText *self = (LogText *)pane;
    if (pane->task)
        look_for_input(self);
    if (!self->index)
        return pane->task ? WATCH_MS / 10 : TICK_NEVER;

    /* Following lets go of the cursor when the user moves it off the last line. */
    bool is_at_end = pane->cursor + 1 >= pane_count(pane);
    if (self->follows || self->is_catching_up || pane->task)
        self->is_catching_up = catch_up(self);
    bool is_busy = match_more(self) || self->is_catching_up;

    g_autoptr(GError) error = NULL;
    if (self->rows.filter && !log_filter_check(self->rows.filter, &error)) {
        ui_error(pane->ui, error);
        refold(self);
    }
    if (self->follows && is_at_end && pane_count(pane))
        pane->cursor = pane_count(pane) - 1;
    label_in_time(self, is_busy);
    fit_preview(self);

    if (is_busy)
        return 0;

    /* A task wakes the screen as often as that by itself. */
    return self->follows && !pane->task ? WATCH_MS : TICK_NEVER;
}

static Place place_named(const LogText *self)
{
    return pane_count(&self->pane) ? named_by_line(self, selected_line(self)) : (Place){ 0 };
}

static bool has_unranked_lines(const LogText *self)
{
    return self->leads && self->pane.is_open &&
           (!self->log || line_index_count(self->index) > self->log->end - self->log->first);
}

static bool offers(const Pane *pane, Action action)
{
    const LogText *self = (const LogText *)pane;
    if (action == ACTION_RETRY)
        return self->request ? !pane->task : has_unranked_lines(self);
    if (!self->index)
        return false;

    switch (action) {
    case ACTION_OPEN:
        return pane->is_open && pane_count(pane);
    case ACTION_BLAME:
    case ACTION_TRACE:
        /* Hints that came and went with each line would cost more bytes than the line. */
        return (pane->is_open ? pane_count(pane) > 0 : place_named(self).path != NULL) &&
               (action == ACTION_BLAME || app_repo(pane->ui->app, NULL));
    case ACTION_NEXT_PART:
    case ACTION_PREVIOUS_PART:
        return self->early ? self->early->lines->len
                           : pane->is_open && self->leads && self->leads->len;
    case ACTION_OLDER:
    case ACTION_NEWER:
        return is_ranked_failure(self) && pane->is_open;
    case ACTION_FOLD:
        return self->rows.filter || (is_ranked_failure(self) && self->answer->log->set->passed);
    case ACTION_LESS_CONTEXT:
    case ACTION_MORE_CONTEXT:
        return self->is_folded;
    case ACTION_PASSING:
    case ACTION_MISSING:
        return is_ranked_failure(self) && self->answer->log->alignment;
    case ACTION_STEPS:
        return pane->is_open && is_ranked_failure(self) &&
               log_outline_exists(self->answer->log->set);
    case ACTION_NEXT_STEP:
    case ACTION_PREVIOUS_STEP:
        return pane->is_open && self->log && self->log->steps->len;
    case ACTION_UNDO_FILTER:
        return self->rows.filter || self->earlier_filters;
    case ACTION_HIDE:
    case ACTION_NEXT_STALL:
    case ACTION_SEARCH:
    case ACTION_SEARCH_BACK:
    case ACTION_FIND_NEXT:
    case ACTION_FIND_PREVIOUS:
    case ACTION_FILTER:
    case ACTION_GO_TO:
    case ACTION_FOLLOW:
        return pane->is_open;
    default:
        return action == ACTION_HEADERS || action == ACTION_TIMES;
    }
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    if (action == ACTION_OPEN)
        return "source";
    return action == ACTION_RETRY ? "rank" : NULL;
}

/* From a line that is no lead, either way goes to the best. */
static void go_to_lead(LogText *self, bool forwards)
{
    const GArray *leads = self->leads;
    LineId here = self->log ? self->log->first + selected_line(self) : ID_NONE;
    unsigned place = 0;
    for (unsigned i = 0; i < leads->len; i++)
        if (g_array_index(leads, LineId, i) == here)
            place = (i + (forwards ? 1 : leads->len - 1)) % leads->len;

    show_line(self, g_array_index(leads, LineId, place));
    ui_message(self->pane.ui, "Number %u of %u.", place + 1, leads->len);
}

static void go_to_repeat(LogText *self, bool forwards)
{
    const LogSet *set = self->answer->log->set;
    LineId here = self->log->first + selected_line(self), step = forwards ? 1 : (LineId)-1;
    for (LineId line = here + step;
         here < self->log->end && line >= set->first_failed && line < set->facts->len;
         line += step) {
        if (log_set_template(set, line) == log_set_template(set, here)) {
            show_line(self, line);
            return;
        }
    }
    ui_message(self->pane.ui, "No %s line is like this one.", forwards ? "later" : "earlier");
}

static void go_to_step(LogText *self, bool forwards)
{
    const LogStep *step = log_step_beyond(self->log, selected_line(self) + 1, forwards);
    if (step)
        go_near_line(self, step->first_line - 1, forwards);
    else
        ui_message(self->pane.ui, "No step starts %s.", forwards ? "below" : "above");
}

static void go_to_stall(LogText *self)
{
    UiContext *ui = self->pane.ui;
    uint32_t line = selected_line(self);
    if (log_find_stall(self->index, fields_of(self), &line)) {
        self->shows_times = true;
        go_near_line(self, line, true);
    } else if (line + 1 < line_index_count(self->index)) {
        go_near_line(self, line, true);
        ui_message(ui, "No long pause so far. %s looks further.", ui_key(ui, ACTION_NEXT_STALL));
    } else {
        ui_message(ui, "No time stamps below are %d seconds or more apart.", STALL_SECONDS);
    }
}

static void change_context(LogText *self, bool more)
{
    uint32_t step = MAX(self->context / (more ? 2 : 3), 1);
    self->context =
        more ? MIN(self->context + step, MOST_CONTEXT) : self->context - MIN(self->context, step);
    refold(self);
    ui_message(self->pane.ui, "Lines of context: %u.", self->context);
}

static Outcome open_source(LogText *self, Action action)
{
    Pane *pane = &self->pane;
    Place place = place_named(self);
    if (!place.path && action == ACTION_OPEN && pane->preview)
        return OUTCOME_PASS_ON;

    if (!place.path)
        ui_message(pane->ui, "This line names no source file.");
    else if (action == ACTION_TRACE)
        pane->opens = log_source_history_new(pane->ui, &place);
    else
        pane->opens = source_pane_new(pane->ui, &place);
    return OUTCOME_STAY;
}

/* A ranked log's text leaves that to the list beneath it. */
static Outcome rank_again(LogText *self)
{
    if (!self->request)
        return pane_reload_beneath(&self->pane);
    start_ranking(self);
    return OUTCOME_STAY;
}

static Outcome act(Pane *pane, Action action)
{
    LogText *self = (LogText *)pane;
    switch (action) {
    case ACTION_RETRY:
        return rank_again(self);
    case ACTION_OPEN:
    case ACTION_BLAME:
    case ACTION_TRACE:
        return open_source(self, action);
    case ACTION_MISSING:
        pane->opens = pane->ui->kinds->log_missing(pane->ui, self->answer);
        break;
    case ACTION_NEXT_PART:
    case ACTION_PREVIOUS_PART:
        (self->early ? go_to_error : go_to_lead)(self, action == ACTION_NEXT_PART);
        break;
    case ACTION_OLDER:
    case ACTION_NEWER:
        go_to_repeat(self, action == ACTION_NEWER);
        break;
    case ACTION_STEPS:
        pane->opens =
            log_outline_new(pane, &calls, self->answer, self->log->first + selected_line(self));
        break;
    case ACTION_NEXT_STEP:
    case ACTION_PREVIOUS_STEP:
        go_to_step(self, action == ACTION_NEXT_STEP);
        break;
    case ACTION_NEXT_STALL:
        go_to_stall(self);
        break;
    case ACTION_TIMES:
        self->shows_times = !self->shows_times;
        pane->previewed = 0;
        break;
    case ACTION_UNDO_FILTER:
        undo_filter(self);
        break;
    case ACTION_FOLD:
        if (self->rows.filter)
            remember_filter(self, filter_source_of(pane));
        self->is_folded = !self->is_folded && !self->rows.filter;
        refold(self);
        break;
    case ACTION_LESS_CONTEXT:
    case ACTION_MORE_CONTEXT:
        change_context(self, action == ACTION_MORE_CONTEXT);
        break;
    case ACTION_PASSING:
        self->passing = shows_passing_run(self) ? PASSING_HIDDEN : PASSING_SHOWN;
        pane_jump(pane, pane->cursor);
        pane->previewed = 0;
        break;
    case ACTION_HEADERS:
        self->shows_headers = !self->shows_headers;
        pane->previewed = 0;
        break;
    case ACTION_FOLLOW:
        self->follows = !self->follows;
        pane_jump(pane, self->follows ? SIZE_MAX : pane->cursor);
        break;
    case ACTION_FILTER:
    case ACTION_HIDE:
    case ACTION_GO_TO:
        return OUTCOME_PASS_ON;
    default:
        /* A search goes through the rows, so the folds are lifted for it. */
        if (self->is_folded) {
            self->is_folded = false;
            refold(self);
        }
        return OUTCOME_PASS_ON;
    }
    return OUTCOME_STAY;
}

static bool enter(Pane *pane, Action action, const char *text, GError **error)
{
    if (action == ACTION_FILTER)
        return amend_filter((LogText *)pane, text, error);
    if (action == ACTION_HIDE) {
        g_autofree char *term = g_strconcat("!", text, NULL);
        return !*text || amend_filter((LogText *)pane, term, error);
    }

    uint32_t number = filter_parse_line(text, error);
    if (number)
        go_to_line((LogText *)pane, number - 1);
    return number > 0;
}

static const PaneOps ops = {
    .count = count,
    .format = format,
    .heading = heading,
    .locate = locate,
    .preview = preview,
    .explain = explain,
    .topic = topic,
    .offers = offers,
    .hint = hint,
    .act = act,
    .enter = enter,
    .filter = filter_source_of,
    .restore = restore,
    .tick = tick,
    .failed = on_failure,
    .clear = clear,
};

static LogText *text_new(UiContext *ui, const Answer *answer, const GArray *leads)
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
    LogText *self = text_new(ui, NULL, NULL);
    self->request = request;
    self->pane.title = request_describe(request);
    start_ranking(self);
    return &self->pane;
}

Pane *log_text_new(UiContext *ui, const Answer *answer, const GArray *leads)
{
    return &text_new(ui, answer, leads)->pane;
}

Pane *log_text_new_unfolded(UiContext *ui, const Answer *answer, const GArray *leads, LineId line,
                            bool shows_passing)
{
    LogText *self = text_new(ui, answer, leads);
    self->is_folded = false;
    self->passing = shows_passing ? PASSING_SHOWN : PASSING_IF_COLUMNS;
    show_line(self, line);
    return &self->pane;
}

void log_text_show(Pane *pane, LineId line)
{
    g_assert(pane->ops == &ops);
    show_line((LogText *)pane, line);
}

void log_text_show_step(Pane *pane, LineId line)
{
    g_assert(pane->ops == &ops);
    LogText *self = (LogText *)pane;
    if (self->is_folded) {
        self->is_folded = false;
        refold(self);
    }
    if (self->log == log_set_log_of(self->answer->log->set, line))
        go_near_line(self, line - self->log->first, true);
    else
        show_line(self, line);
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
    g_auto(LogLine) line = log_line_read_named(self->index, number - 1, fields_of(self));
    return g_strdup(self->shows_headers ? line.text : line.message);
}
