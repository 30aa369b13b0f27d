/* Shows a log at once, even one that is still arriving, and then gives way to its ranking. */
#include "base/decode.h"
#include "ui/panes/log_text.h"

/* Fewer bytes do not tell whether they are compressed. */
#define TELLING_BYTES 6

static void on_ranked(Pane *pane, void *result)
{
    LogText *self = (LogText *)pane;
    Answer *answer = result;
    pane->successor = log_pane_new(pane->desk, answer, self->request);
    pane->successor->run = answer->run->id;

    /* Someone who has begun to read stays where they are. */
    const LogSet *set = answer->log->set;
    for (unsigned i = 0; self->index && pane->is_touched && i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        if (log->input != self->input || log->first == log->end)
            continue;

        LogText *text = log_pane_text(pane->successor);
        text->is_folded = false;
        text->shows_headers = self->shows_headers;
        text->pane.wraps = pane->wraps;
        log_text_show(text, MIN(log->first + log_text_line(self), log->end - 1));
        text->follows = self->follows && self->input->path;
        pane->successor->opens = &text->pane;
        desk_say(pane->desk, "The log is ranked: } goes to the best line, and q to the list.");
        break;
    }
}

void log_pager_ask(LogText *self)
{
    /* A pipe cannot be read twice, so what came through it before the stop is ranked. */
    if (self->input && !self->input->path)
        app_keep_piped(self->pane.desk->app, self->input);
    pane_load(&self->pane, &request_task_ops, request_copy(self->request), on_ranked);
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
}

void log_pager_failed(Pane *pane)
{
    if (error_is(pane->error, ERROR_CANCELLED))
        desk_say(pane->desk, "Stopped. R ranks what has been read.");
    else if (pane->is_touched && pane_count(pane))
        desk_complain(pane->desk, pane->error);
    else if (!pane->desk->fatal)
        pane->desk->fatal = g_error_copy(pane->error);
}

Pane *log_pager_new(Desk *desk, Request *request)
{
    LogText *self = log_text_new(desk, NULL, NULL);
    self->request = request;
    self->pane.title = request_describe(request);
    log_pager_ask(self);
    return &self->pane;
}
