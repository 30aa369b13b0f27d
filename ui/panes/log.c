/* The ranked segments of a failed log, each with its lines in context. */
#include "ui/panes/panes.h"

typedef struct {
    Pane pane;
    Answer *answer;
} LogPane;

static const LogRanking *ranking_of(const Pane *pane)
{
    return ((const LogPane *)pane)->answer->log;
}

static const RankedSegment *ranked_at(const Pane *pane, size_t row)
{
    return &g_array_index(ranking_of(pane)->ranked_segments, RankedSegment, row);
}

static size_t count(const Pane *pane)
{
    return ranking_of(pane)->ranked_segments->len;
}

static void heading(const Pane *pane G_GNUC_UNUSED, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of("  #    line  context  first new line"));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const RankedSegment *ranked = ranked_at(pane, row);
    const Log *log = log_set_log_of(ranking_of(pane)->set, ranked->best);
    g_autofree char *text = log_line_text(log, ranked->best);
    row_printf(out, ROLE_TEXT, "%3zu %7u", row + 1, log_line_number(log, ranked->best));
    row_printf(out, ROLE_NUMBER, " %8.2f  ", ranked->segment->context);
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_trim(slice_of(text)));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = log_place(((const LogPane *)pane)->answer, ranked_at(pane, row)->best);
}

static Pane *preview(Pane *pane, size_t row)
{
    return log_text_pane_new(pane->desk, ((LogPane *)pane)->answer, row);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const LogRanking *ranking = ranking_of(pane);
    const LogSet *set = ranking->set;
    const RankedSegment *ranked = ranked_at(pane, row);
    const Segment *segment = ranked->segment;
    const LineId *lines = segment_lines(ranking->segments, segment);

    unsigned fresh = 0;
    for (uint32_t i = 0; i < segment->length; i++)
        fresh += log_ranking_is_rank_one(ranking, lines[i]);
    if (!set->passed)
        g_string_append(out, "Why: with no passing run every line is new. Add one with --passed.");
    else
        g_string_append_printf(out, "Why: %u of its segment's %u lines %s", fresh, segment->length,
                               ranking->top_susp < 1
                                   ? "are far more common here than when it passes"
                                   : "occur in no passing run");

    uint32_t template = log_set_template(set, ranked->best);
    Occurrences seen = log_set_occurrences(set, template);
    g_autofree char *text = drain_text(set->drain, template);
    g_string_append_printf(out,
                           "\n\nThe order is %s: %s.\n\nTemplate  %s\n"
                           "Seen      %u times in %u failed logs, and %u times in %u passing\n"
                           "Susp      %.2f\nContext   %.2f, which is 1 - the segment's mean Susp\n",
                           ranking->order->name, ranking->order->summary, text, seen.fail,
                           set->failed, seen.pass, set->passed, log_set_susp(set, template),
                           segment->context);
}

static void clear(Pane *pane)
{
    answer_free(((LogPane *)pane)->answer);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .clear = clear };

Pane *log_pane_new(Desk *desk, Answer *answer)
{
    LogPane *self = pane_new(sizeof *self, &ops, desk);
    const LogSet *set = answer->log->set;
    self->answer = answer;
    pane_label(&self->pane.title, "Which lines: new against %u passing run%s", set->passed,
               text_plural(set->passed));
    pane_label(&self->pane.detail, "%zu by %s", count(&self->pane), answer->log->order->name);
    pane_label(&self->pane.remark, "Every line also occurs in a passing run. Enter opens the log.");
    return &self->pane;
}
