/* The ranked segments of a failed log, each by its best line, above the log itself. */
#include "base/count.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_outline.h"
#include "ui/panes/log_text.h"

#define FILE_CELLS 14

/* The selected message is the answer, so it wraps to so many lines; the others keep to one. */
#define SELECTED_LINES 4

/* The message comes first, so the other columns need so many cells. */
#define CELLS_FOR_SCORE 70
#define CELLS_FOR_FILE 60

/*
 * The rows: each segment's best line, with one row for those of one template. The arrays stay the
 * same ones when they are filled again.
 */
typedef struct {
    GArray *lines;  /* of LineId */
    GArray *scores; /* of float */
} BestLines;

static void best_lines_fill(BestLines *rows, const LogRanking *ranking)
{
    if (!rows->lines)
        *rows = (BestLines){ g_array_new(false, false, sizeof(LineId)),
                             g_array_new(false, false, sizeof(float)) };
    g_array_set_size(rows->lines, 0);
    g_array_set_size(rows->scores, 0);

    g_autofree bool *is_listed = g_new0(bool, drain_count(ranking->set->drain) + 1);
    for (unsigned i = 0; i < ranking->ranked_segments->len; i++) {
        RankedLine best = g_array_index(ranking->ranked_segments, RankedSegment, i).best;
        bool *listed = &is_listed[log_set_template(ranking->set, best.line)];
        if (!*listed) {
            g_array_append_val(rows->lines, best.line);
            g_array_append_val(rows->scores, best.score);
        }
        *listed = true;
    }
}

static void best_lines_clear(BestLines *rows)
{
    g_array_unref(rows->lines);
    g_array_unref(rows->scores);
}

/* Makes @line stand for the row of its segment or its template, and returns that row; or else 0. */
static size_t best_lines_keep(BestLines *rows, const LogRanking *ranking, LineId line)
{
    const Segment *segment = segments_holding(ranking->segments, line);
    unsigned found = rows->lines->len;
    for (unsigned row = 0; row < rows->lines->len; row++) {
        LineId best_line = g_array_index(rows->lines, LineId, row);
        if (segments_holding(ranking->segments, best_line) == segment) {
            found = row;
            break;
        }
        if (log_set_template(ranking->set, best_line) == log_set_template(ranking->set, line))
            found = row;
    }
    if (found == rows->lines->len)
        return 0;
    g_array_index(rows->lines, LineId, found) = line;
    return found;
}

typedef struct {
    LogSet *set;
    const LogOrder *order;
} Reordering;

static void *reordering_new(LogSet *set, const LogOrder *order)
{
    Reordering reordering = { log_set_ref(set), order };
    return g_memdup2(&reordering, sizeof reordering);
}

static void reordering_free(void *reordering)
{
    log_set_free(((Reordering *)reordering)->set);
    g_free(reordering);
}

static void *reorder(App *app G_GNUC_UNUSED, const void *input, Job *job, GError **error)
{
    const Reordering *reordering = input;
    return log_ranking_new(log_set_ref(reordering->set), reordering->order, job, error);
}

static const TaskOps reorder_ops = { reorder, reordering_free, (GDestroyNotify)log_ranking_free };

typedef struct {
    Pane pane;
    Answer *answer;
    Request *request;
    BestLines rows;
    const LogOrder *next_order; /* while it is being ranked so */
    int line_digits;
    bool is_stale;
} LogPane;

static const LogRanking *ranking_of(const Pane *pane)
{
    return ((const LogPane *)pane)->answer->log;
}

static LineId best_line_at(const Pane *pane, size_t row)
{
    return g_array_index(((const LogPane *)pane)->rows.lines, LineId, row);
}

static size_t count(const Pane *pane)
{
    return ((const LogPane *)pane)->rows.lines->len;
}

static bool shows_file(const Pane *pane)
{
    const LogSet *set = ranking_of(pane)->set;
    return pane->width >= CELLS_FOR_FILE &&
           log_set_log_of(set, set->first_failed)->end < set->facts->len;
}

static void heading(const Pane *pane, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of("  #  "));
    if (pane->width >= CELLS_FOR_SCORE)
        row_printf(out, ROLE_HEADING, "score %*s ", ROW_BAR_CELLS, "");
    if (shows_file(pane))
        row_add_field(out, ROLE_HEADING, "file", FILE_CELLS + 1);
    row_printf(out, ROLE_HEADING, "%*s  message", ((const LogPane *)pane)->line_digits, "line");

    /* The title says so too, but is cut short here. */
    if (pane->width < CELLS_FOR_FILE && !ranking_of(pane)->set->passed)
        row_printf(out, ROLE_HEADING, " (%spassed FILE does better)",
                   ui_key(pane->ui, ACTION_GO_TO));
}

static void add_score(const BestLines *rows, size_t row, Row *out)
{
    double score = g_array_index(rows->scores, float, row);
    double best = g_array_index(rows->scores, float, 0);
    row_printf(out, ROLE_NUMBER, "%5.*f ", best < 1 ? 3 : 2, score);
    row_add_bar(out, score > 0 && best > 0 ? MIN(score / best, 1) : 0);
    row_add(out, ROLE_TEXT, slice_of(" "));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const LogPane *self = (const LogPane *)pane;
    const LogSet *set = ranking_of(pane)->set;
    LineId best_line = best_line_at(pane, row);
    const Log *log = log_set_log_of(set, best_line);
    row_printf(out, ROLE_TEXT, "%3zu  ", row + 1);
    if (pane->width >= CELLS_FOR_SCORE)
        add_score(&self->rows, row, out);
    if (shows_file(pane)) {
        g_autofree char *file = g_path_get_basename(log->input->name);
        row_add_field(out, ROLE_MUTED, file, FILE_CELLS);
        row_add(out, ROLE_TEXT, slice_of(" "));
    }
    row_printf(out, ROLE_MUTED, "%*u  ", self->line_digits, log_line_number(log, best_line));

    uint32_t times = log_set_occurrences(set, log_set_template(set, best_line)).fail;
    g_auto(LogLine) line = log_set_read(set, best_line);
    g_autofree char *gist = log_line_gist(&line);
    if (times > 1)
        row_printf(out, ROLE_MUTED, "%sx ", count_text(times).text);
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(line.is_lost ? "(the file no longer has this line)" : gist));
    log_source_mark(out);
    if (pane->wraps)
        row_cut_to_lines(out, pane->width, row == pane->cursor ? SELECTED_LINES : 1);
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = log_place(((const LogPane *)pane)->answer, best_line_at(pane, row));
}

/* The preview is moved and not made again, so that it keeps its folds and its context. */
static Pane *preview(Pane *pane, size_t row)
{
    const LogPane *self = (const LogPane *)pane;
    Pane *text =
        pane->preview ? pane->preview : log_text_new(pane->ui, self->answer, self->rows.lines);
    log_text_show(text, row < count(pane) ? best_line_at(pane, row)
                                          : ranking_of(pane)->set->first_failed);
    return text;
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    log_explain(ranking_of(pane), best_line_at(pane, row), out);
}

static void topic(const Pane *pane, size_t row, GString *out)
{
    log_topic(ranking_of(pane)->set, best_line_at(pane, row), out);
}

static bool can_read_again(const LogPane *self)
{
    for (unsigned i = 0; i < self->answer->run->evidence->len; i++)
        if (!run_evidence(self->answer->run, i)->input->path)
            return false;
    return true;
}

static bool is_stale(const LogPane *self)
{
    const LogSet *set = self->answer->log->set;
    for (unsigned i = 0; i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        if (log->failed && log->input->path && line_index_is_stale(log->index))
            return true;
    }
    return false;
}

static void label(LogPane *self)
{
    Pane *pane = &self->pane;
    const LogRanking *ranking = self->answer->log;
    const char *open = ui_key(pane->ui, ACTION_OPEN);
    unsigned passed = ranking->set->passed;
    if (count(pane))
        pane_label(&pane->detail, "%s, in %s order", count_text(count(pane)).text,
                   ranking->order->name);
    else
        g_clear_pointer(&pane->detail, g_free);
    if (passed) {
        pane_label(&pane->title, "Which lines: compared with %u passing run%s", passed,
                   text_plural(passed));
        pane_label(&pane->remark, "%s. %s shows %s.",
                   ranking->order->is_scored ? "Every line also occurs in a passing run"
                                             : "No template is more common than in a passing run",
                   open, ranking->missing->len ? "the lines this run lacks" : "the log");
        return;
    }
    pane_label(&pane->title, "%s. Add a passing run with %spassed FILE.",
               ranking->order->is_scored ? "Ranked by error words only" : "Every line is new",
               ui_key(pane->ui, ACTION_GO_TO));
    pane_label(&pane->remark, "No line looks like an error. %s shows the log.", open);
}

/* It looks only when a frame is drawn anyway, so an idle screen stays idle. */
static int tick(Pane *pane)
{
    LogPane *self = (LogPane *)pane;
    if (!self->is_stale && can_read_again(self) && is_stale(self)) {
        self->is_stale = true;
        pane_label(&pane->title, "The log has changed since this ranking. %s ranks it again.",
                   ui_key(pane->ui, ACTION_RETRY));
    }
    return TICK_NEVER;
}

static void on_reordered(Pane *pane, void *ranking)
{
    LogPane *self = (LogPane *)pane;
    LineId selected = count(pane) ? best_line_at(pane, pane->cursor) : ID_NONE;
    log_ranking_free(self->answer->log);
    self->answer->log = ranking;
    self->is_stale = false;
    best_lines_fill(&self->rows, ranking);
    pane_jump(pane, selected == ID_NONE ? 0 : best_lines_keep(&self->rows, ranking, selected));
    label(self);

    const LogOrder *order = self->answer->log->order;
    request_set(self->request, OPTION_ORDER, order->name);
    ui_notice(pane->ui, "By %s: %s.", order->name, order->summary);
}

static void on_failure(Pane *pane)
{
    if (error_is(pane->error, ERROR_CANCELLED))
        ui_notice(pane->ui, "Stopped, so the order is still %s.", ranking_of(pane)->order->name);
    else
        ui_error(pane->ui, pane->error);
    g_clear_error(&pane->error);
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_METHOD ? "order" : NULL;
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
    case ACTION_STEPS:
        return log_outline_exists(ranking_of(pane)->set);
    case ACTION_HIDE:
    case ACTION_NEXT_STALL:
    case ACTION_METHOD:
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
        pane->successor = log_pager_new(pane->ui, request_copy(self->request));
    } else if (action == ACTION_METHOD) {
        self->next_order = log_order_after(pane->task ? self->next_order : ranking_of(pane)->order);
        pane_load(pane, &reorder_ops, reordering_new(ranking_of(pane)->set, self->next_order),
                  on_reordered);
    } else if (action == ACTION_OPEN || action == ACTION_MISSING) {
        pane->opens = log_missing_pane_new(pane->ui, self->answer);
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
    best_lines_clear(&self->rows);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .topic = topic,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .tick = tick,
                             .failed = on_failure,
                             .clear = clear };

Pane *log_pane_new(UiContext *ui, Answer *answer, const Request *request)
{
    LogPane *self = pane_new(sizeof *self, &ops, ui);
    const LogSet *set = answer->log->set;
    self->pane.wraps = true;
    self->answer = answer;
    self->request = request_copy(request);
    self->line_digits = g_snprintf(NULL, 0, "%u", MAX(set->facts->len - set->first_failed, 1000));
    best_lines_fill(&self->rows, answer->log);
    label(self);
    return &self->pane;
}
