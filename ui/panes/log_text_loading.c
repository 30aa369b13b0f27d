/* How a log's text gets its lines: while it waits for the ranking, and as its file grows. */
#include "base/decode.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_text_internal.h"
#include "ui/panes/question.h"

/* Fewer bytes do not tell whether they are compressed. */
#define TELLING_BYTES 6

#define WATCH_MS 250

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

bool log_text_is_early_error(const LogText *self, uint32_t line)
{
    return self->early && errors_before(self, line + 1) > errors_before(self, line);
}

static void open_input(LogText *self, Input *input)
{
    log_text_take_index(self, input, line_index_new(input));
    log_text_label(self);
    pane_label(&self->pane.remark, "There is no line yet.");
    self->is_catching_up = true;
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
        log_text_refold(text);
        text->shows_headers = self->shows_headers;
        text->shows_times = self->shows_times;
        text->pane.wraps = pane->wraps;
        log_text_show_line(text, MIN(log->first + log_text_selected_line(self), log->end - 1));
        if (self->rows.filter)
            log_text_set_filter(text, log_filter_source(self->rows.filter),
                                log_text_selected_line(self) + 1, NULL);
        text->follows = self->follows && self->input->path;
        pane->successor->opens = &text->pane;
        ui_notice(pane->ui, "The log is ranked: %s goes to the best line, and %s to the list.",
                  ui_key(pane->ui, ACTION_NEXT_PART), ui_key(pane->ui, ACTION_BACK));
        break;
    }
}

void log_text_go_to_error(LogText *self, bool forwards)
{
    unsigned count = self->early->lines->len;
    unsigned before = errors_before(self, log_text_selected_line(self) + forwards);
    unsigned place = (forwards ? before : before + count - 1) % count;
    log_text_go_to_line(self, error_at(self, place));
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
    log_text_go_to_line(self, error_at(self, 0));
    self->led_to = self->pane.cursor;
}

void log_text_start_ranking(LogText *self)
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

void log_text_on_failure(Pane *pane)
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
    ui_notice(self->pane.ui, "%s was rotated or made again, so this is the new file.", input->name);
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
    log_text_label(self);
}

/* Between keys it reads on, filters, and follows its file. */
int log_text_tick(Pane *pane)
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
    bool is_busy = log_text_match_more(self) || self->is_catching_up;

    g_autoptr(GError) error = NULL;
    if (self->rows.filter && !log_filter_check(self->rows.filter, &error)) {
        ui_error(pane->ui, error);
        log_text_refold(self);
    }
    if (self->follows && is_at_end && pane_count(pane))
        pane->cursor = pane_count(pane) - 1;
    label_in_time(self, is_busy);
    log_text_fit_preview(self);

    if (is_busy)
        return 0;

    /* A task wakes the screen as often as that by itself. */
    return self->follows && !pane->task ? WATCH_MS : TICK_NEVER;
}
