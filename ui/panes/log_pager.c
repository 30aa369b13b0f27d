/* Shows a log at once, even one that is still arriving, and then gives way to its ranking. */
#include "base/decode.h"
#include "ui/panes/log_text.h"
#include "ui/panes/question.h"

/* Fewer bytes do not tell whether they are compressed. */
#define TELLING_BYTES 6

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
    pane->successor = log_pane_new(pane->ui, answer, self->request);
    pane->successor->run = answer->run->id;

    /* Someone who has begun to read stays where they are. */
    const LogSet *set = answer->log->set;
    for (unsigned i = 0; self->index && is_being_read(self) && i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        if (!is_shown(self, log->input) || log->first == log->end)
            continue;

        LogText *text = log_pane_text(pane->successor);
        text->is_folded = false;
        text->shows_headers = self->shows_headers;
        text->pane.wraps = pane->wraps;
        log_text_show(text, MIN(log->first + log_text_line(self), log->end - 1));
        if (self->rows.filter)
            log_text_filter(text, pattern_source(self->rows.filter), log_text_line(self) + 1, NULL);
        text->follows = self->follows && self->input->path;
        pane->successor->opens = &text->pane;
        ui_mention(pane->ui, "The log is ranked: %s goes to the best line, and %s to the list.",
                   ui_key(pane->ui, ACTION_NEXT_PART), ui_key(pane->ui, ACTION_BACK));
        break;
    }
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

bool log_pager_has_error(const LogText *self, uint32_t line)
{
    return self->early && errors_before(self, line + 1) > errors_before(self, line);
}

void log_pager_go_to_error(LogText *self, bool forwards)
{
    unsigned count = self->early->lines->len;
    unsigned before = errors_before(self, log_text_line(self) + forwards);
    unsigned place = (forwards ? before : before + count - 1) % count;
    log_text_go_to(self, error_at(self, place));
    ui_say(self->pane.ui, "Error %u of %u so far.", place + 1, count);
}

static void on_errors(void *owner, void *partial)
{
    LogText *self = owner;
    EarlyErrors *errors = partial;
    if (!self->index)
        log_text_open(self, errors->input);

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
    log_text_go_to(self, error_at(self, 0));
    self->led_to = self->pane.cursor;
}

void log_pager_ask(LogText *self)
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
void log_pager_look(LogText *self)
{
    Input *input;
    for (unsigned i = 0; !self->index && (input = task_offered(self->pane.task, i)); i++) {
        if (input_size(input) < TELLING_BYTES)
            return;
        if (decode_is_plain(input)) {
            log_text_open(self, input);
            self->follows = !input->path;
        }
    }
    lead_to_first_error(self);
}

void log_pager_failed(Pane *pane)
{
    const LogText *self = (const LogText *)pane;
    if (error_is(pane->error, ERROR_CANCELLED))
        ui_mention(pane->ui, "Stopped. %s ranks %s.", ui_key(pane->ui, ACTION_RETRY),
                   self->input && !self->input->path ? "what has been read" : "the log");
    else if (pane->is_touched && pane_count(pane))
        ui_complain(pane->ui, pane->error);
    else if (!pane->ui->fatal)
        pane->ui->fatal = g_error_copy(pane->error);
}

Pane *log_pager_new(UiContext *ui, Request *request)
{
    LogText *self = log_text_new(ui, NULL, NULL);
    self->request = request;
    self->pane.title = request_describe(request);
    log_pager_ask(self);
    return &self->pane;
}
