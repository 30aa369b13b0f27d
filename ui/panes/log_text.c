/* The whole of a failed log, with its new lines marked. { and } go through the ranked segments. */
#include "ui/panes/panes.h"

typedef struct {
    Pane pane;
    const Answer *answer;
    const Log *log;
    size_t place;    /* of the segment that was last gone to */
    LineId from, to; /* that segment's first and last line */
} LogTextPane;

Place log_place(const Answer *answer, LineId line)
{
    const Log *log = log_set_log_of(answer->log->set, line);
    Place place = { .log = log->input->name, .line = log_line_number(log, line) };
    for (unsigned i = 0; i < answer->run->evidence->len; i++)
        if (run_evidence(answer->run, i)->input == log->input)
            place.digest = run_evidence(answer->run, i)->digest;
    return place;
}

static size_t count(const Pane *pane)
{
    return ((const LogTextPane *)pane)->log->line_count;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const LogTextPane *self = (const LogTextPane *)pane;
    LineId line = self->log->first + (LineId)row;
    bool is_new = log_ranking_is_rank_one(self->answer->log, line);
    g_autofree char *text = log_line_text(self->log, line);

    row_printf(out, line >= self->from && line <= self->to ? ROLE_NUMBER : ROLE_MUTED, "%5zu ",
               row + 1);
    row_add(out, ROLE_NEW_LINE, slice_of(is_new ? "+ " : "  "));
    row_begin_body(out);
    row_add(out, is_new ? ROLE_NEW_LINE : ROLE_TEXT, slice_of(text));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    const LogTextPane *self = (const LogTextPane *)pane;
    *out = log_place(self->answer, self->log->first + (LineId)row);
}

static void go_to_segment(LogTextPane *self, size_t place)
{
    const LogRanking *ranking = self->answer->log;
    const RankedSegment *ranked = &g_array_index(ranking->ranked_segments, RankedSegment, place);
    const LineId *lines = segment_lines(ranking->segments, ranked->segment);
    self->place = place;
    self->log = log_set_log_of(ranking->set, ranked->best);
    self->from = lines[0];
    self->to = lines[ranked->segment->length - 1];
    pane_label(&self->pane.title, "%s, segment %zu", self->log->input->name, place + 1);
    pane_label(&self->pane.detail, "%u lines", self->log->line_count);
    pane_jump(&self->pane, ranked->best - self->log->first);
}

static bool offers(const Pane *pane, Action action)
{
    return (action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART) && pane->is_open &&
           ((const LogTextPane *)pane)->answer->log->ranked_segments->len > 1;
}

static Outcome act(Pane *pane, Action action)
{
    LogTextPane *self = (LogTextPane *)pane;
    size_t segments = self->answer->log->ranked_segments->len;
    go_to_segment(self, (self->place + (action == ACTION_NEXT_PART ? 1 : segments - 1)) % segments);
    return OUTCOME_STAY;
}

static const PaneOps ops = {
    .count = count, .format = format, .locate = locate, .offers = offers, .act = act
};

Pane *log_text_pane_new(Desk *desk, const Answer *answer, size_t place)
{
    LogTextPane *self = pane_new(sizeof *self, &ops, desk);
    const GPtrArray *logs = answer->log->set->logs;
    self->answer = answer;
    self->pane.is_plain_text = true;
    self->log = logs->pdata[answer->log->set->passed];
    self->from = ID_NONE;
    pane_label(&self->pane.title, "%s", self->log->input->name);
    if (place < answer->log->ranked_segments->len)
        go_to_segment(self, place);
    return &self->pane;
}
