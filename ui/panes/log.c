/* The ranked segments of a failed log, each by its best line, above the log itself. */
#include "ui/panes/log_text.h"

#define FILE_CELLS 14

typedef struct {
    Pane pane;
    Answer *answer;
    Request *request;
    GArray *leads; /* of LineId. Segments whose best lines have one template share a row */
} LogPane;

static const LogRanking *ranking_of(const Pane *pane)
{
    return ((const LogPane *)pane)->answer->log;
}

static LineId lead_at(const Pane *pane, size_t row)
{
    return g_array_index(((const LogPane *)pane)->leads, LineId, row);
}

static size_t count(const Pane *pane)
{
    return ((const LogPane *)pane)->leads->len;
}

static bool has_several_files(const Pane *pane)
{
    const LogSet *set = ranking_of(pane)->set;
    return log_set_log_of(set, set->first_failed)->end < set->facts->len;
}

static void heading(const Pane *pane, Row *out)
{
    row_printf(out, ROLE_HEADING, "  #  %-*s  line  times  message",
               has_several_files(pane) ? FILE_CELLS : 0, has_several_files(pane) ? "file" : "");
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const LogSet *set = ranking_of(pane)->set;
    LineId lead = lead_at(pane, row);
    const Log *log = log_set_log_of(set, lead);
    g_autofree char *file = g_path_get_basename(log->input->name);
    g_auto(LogLine) line = log_set_read(set, lead);

    row_printf(out, ROLE_TEXT, "%3zu  ", row + 1);
    row_add_field(out, ROLE_MUTED, has_several_files(pane) ? file : "",
                  has_several_files(pane) ? FILE_CELLS : 0);
    row_printf(out, ROLE_NUMBER, "%6u ", log_line_number(log, lead));
    row_printf(out, ROLE_MUTED, "%6u  ",
               log_set_occurrences(set, log_set_template(set, lead)).fail);
    row_begin_body(out);
    g_autofree char *gist = log_line_gist(&line);
    row_add(out, ROLE_TEXT, slice_of(gist));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = log_place(((const LogPane *)pane)->answer, lead_at(pane, row));
}

LogText *log_pane_text(Pane *pane)
{
    return log_text_new(pane->desk, ((LogPane *)pane)->answer, ((LogPane *)pane)->leads);
}

/* The preview is moved and not made again, so that it keeps its folds and its context. */
static Pane *preview(Pane *pane, size_t row)
{
    LogText *text = pane->preview ? (LogText *)pane->preview : log_pane_text(pane);
    log_text_show(text,
                  row < count(pane) ? lead_at(pane, row) : ranking_of(pane)->set->first_failed);
    return &text->pane;
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    log_explain(ranking_of(pane), lead_at(pane, row), out);
}

static void topic(const Pane *pane, size_t row, GString *out)
{
    log_topic(ranking_of(pane)->set, lead_at(pane, row), out);
}

static bool can_read_again(const LogPane *self)
{
    for (unsigned i = 0; i < self->answer->run->evidence->len; i++)
        if (!run_evidence(self->answer->run, i)->input->path)
            return false;
    return true;
}

static bool offers(const Pane *pane, Action action)
{
    switch (action) {
    case ACTION_OPEN:
        return !count(pane) && ranking_of(pane)->missing->len;
    case ACTION_MISSING:
        return ranking_of(pane)->alignment;
    case ACTION_RETRY:
        return can_read_again((const LogPane *)pane);
    case ACTION_SEARCH:
    case ACTION_SEARCH_BACK:
    case ACTION_FILTER:
    case ACTION_GO_TO:
    case ACTION_FOLLOW:
        return true;
    default:
        return false;
    }
}

static Outcome act(Pane *pane, Action action)
{
    LogPane *self = (LogPane *)pane;
    if (action == ACTION_RETRY) {
        pane->successor = log_pager_new(pane->desk, request_copy(self->request));
    } else if (action == ACTION_OPEN || action == ACTION_MISSING) {
        pane->opens = log_missing_pane_new(pane->desk, self->answer);
    } else {
        /* These are about the whole log, and not about the list. */
        pane->opens = pane_take_preview(pane);
        return OUTCOME_AGAIN;
    }
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    LogPane *self = (LogPane *)pane;
    answer_free(self->answer);
    request_free(self->request);
    g_array_unref(self->leads);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .topic = topic,
                             .offers = offers,
                             .act = act,
                             .clear = clear };

static GArray *group_repeats(const LogRanking *ranking)
{
    GArray *leads = g_array_new(false, false, sizeof(LineId));
    g_autofree bool *is_listed = g_new0(bool, drain_count(ranking->set->drain) + 1);
    for (unsigned i = 0; i < ranking->ranked_segments->len; i++) {
        LineId line = g_array_index(ranking->ranked_segments, RankedSegment, i).best.line;
        bool *listed = &is_listed[log_set_template(ranking->set, line)];
        if (!*listed)
            g_array_append_val(leads, line);
        *listed = true;
    }
    return leads;
}

Pane *log_pane_new(Desk *desk, Answer *answer, const Request *request)
{
    LogPane *self = pane_new(sizeof *self, &ops, desk);
    const LogRanking *ranking = answer->log;
    unsigned passed = ranking->set->passed;
    self->answer = answer;
    self->request = request_copy(request);
    self->leads = group_repeats(ranking);

    pane_label(&self->pane.detail, "%zu by %s", count(&self->pane), ranking->order->name);
    if (passed) {
        pane_label(&self->pane.title, "Which lines: new against %u passing run%s", passed,
                   text_plural(passed));
        pane_label(&self->pane.remark, "Every line also occurs in a passing run. Enter shows %s.",
                   ranking->missing->len ? "the lines that this run lacks" : "the log");
    } else {
        pane_label(&self->pane.title, "%s; --passed FILE does better",
                   ranking->order->is_scored ? "A guess from error words" : "Every line is new");
        pane_label(&self->pane.remark, "No line sounds like an error. Enter shows the log.");
    }
    return &self->pane;
}
