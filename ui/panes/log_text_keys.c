/* What the keys do in a log's text. */
#include "ui/panes/links.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_outline.h"
#include "ui/panes/log_text_internal.h"
#include "ui/panes/log_times.h"

#define MOST_CONTEXT 1000

static Place place_named(const LogText *self)
{
    return pane_count(&self->pane) ? log_text_named_by_line(self, log_text_selected_line(self))
                                   : (Place){ 0 };
}

static bool has_unranked_lines(const LogText *self)
{
    return self->leads && self->pane.is_open &&
           (!self->log || line_index_count(self->index) > self->log->end - self->log->first);
}

bool log_text_offers(const Pane *pane, Action action)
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
        return log_text_is_ranked_failure(self) && pane->is_open;
    case ACTION_FOLD:
        return self->rows.filter ||
               (log_text_is_ranked_failure(self) && self->answer->log->set->passed);
    case ACTION_LESS_CONTEXT:
    case ACTION_MORE_CONTEXT:
        return self->is_folded;
    case ACTION_PASSING:
    case ACTION_MISSING:
        return log_text_is_ranked_failure(self) && self->answer->log->alignment;
    case ACTION_STEPS:
        return pane->is_open && log_text_is_ranked_failure(self) &&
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

const char *log_text_hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    if (action == ACTION_OPEN)
        return "source";
    return action == ACTION_RETRY ? "rank" : NULL;
}

/* From a line that is no lead, either way goes to the best. */
static void go_to_lead(LogText *self, bool forwards)
{
    const GArray *leads = self->leads;
    LineId here = self->log ? self->log->first + log_text_selected_line(self) : ID_NONE;
    unsigned place = 0;
    for (unsigned i = 0; i < leads->len; i++)
        if (g_array_index(leads, LineId, i) == here)
            place = (i + (forwards ? 1 : leads->len - 1)) % leads->len;

    log_text_show_line(self, g_array_index(leads, LineId, place));
    ui_message(self->pane.ui, "Number %u of %u.", place + 1, leads->len);
}

static void go_to_repeat(LogText *self, bool forwards)
{
    const LogSet *set = self->answer->log->set;
    LineId here = self->log->first + log_text_selected_line(self), step = forwards ? 1 : (LineId)-1;
    for (LineId line = here + step;
         here < self->log->end && line >= set->first_failed && line < set->facts->len;
         line += step) {
        if (log_set_template(set, line) == log_set_template(set, here)) {
            log_text_show_line(self, line);
            return;
        }
    }
    ui_message(self->pane.ui, "No %s line is like this one.", forwards ? "later" : "earlier");
}

static void go_to_step(LogText *self, bool forwards)
{
    const LogStep *step = log_step_beyond(self->log, log_text_selected_line(self) + 1, forwards);
    if (step)
        log_text_go_near_line(self, step->first_line - 1, forwards);
    else
        ui_message(self->pane.ui, "No step starts %s.", forwards ? "below" : "above");
}

static void go_to_stall(LogText *self)
{
    UiContext *ui = self->pane.ui;
    uint32_t line = log_text_selected_line(self);
    if (log_find_stall(self->index, log_text_fields(self), &line)) {
        self->shows_times = true;
        log_text_go_near_line(self, line, true);
    } else if (line + 1 < line_index_count(self->index)) {
        log_text_go_near_line(self, line, true);
        ui_message(ui, "No stall so far. %s looks further.", ui_key(ui, ACTION_NEXT_STALL));
    } else {
        ui_message(ui, "No time stamps below are %d seconds or more apart.", STALL_SECONDS);
    }
}

static void change_context(LogText *self, bool more)
{
    uint32_t step = MAX(self->context / (more ? 2 : 3), 1);
    self->context =
        more ? MIN(self->context + step, MOST_CONTEXT) : self->context - MIN(self->context, step);
    log_text_refold(self);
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
    log_text_start_ranking(self);
    return OUTCOME_STAY;
}

Outcome log_text_act(Pane *pane, Action action)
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
        (self->early ? log_text_go_to_error : go_to_lead)(self, action == ACTION_NEXT_PART);
        break;
    case ACTION_OLDER:
    case ACTION_NEWER:
        go_to_repeat(self, action == ACTION_NEWER);
        break;
    case ACTION_STEPS:
        pane->opens =
            log_outline_new(pane, self->answer, self->log->first + log_text_selected_line(self));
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
        log_text_undo_filter(self);
        break;
    case ACTION_FOLD:
        if (self->rows.filter)
            log_text_remember_filter(self, log_text_filter_source(pane));
        self->is_folded = !self->is_folded && !self->rows.filter;
        log_text_refold(self);
        break;
    case ACTION_LESS_CONTEXT:
    case ACTION_MORE_CONTEXT:
        change_context(self, action == ACTION_MORE_CONTEXT);
        break;
    case ACTION_PASSING:
        self->passing = log_text_shows_passing_run(self) ? PASSING_HIDDEN : PASSING_SHOWN;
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
            log_text_refold(self);
        }
        return OUTCOME_PASS_ON;
    }
    return OUTCOME_STAY;
}

bool log_text_enter(Pane *pane, Action action, const char *text, GError **error)
{
    if (action == ACTION_FILTER)
        return log_text_amend_filter((LogText *)pane, text, error);
    if (action == ACTION_HIDE) {
        g_autofree char *term = g_strconcat("!", text, NULL);
        return !*text || log_text_amend_filter((LogText *)pane, term, error);
    }

    uint32_t number = filter_parse_line(text, error);
    if (number)
        log_text_go_to_line((LogText *)pane, number - 1);
    return number > 0;
}
