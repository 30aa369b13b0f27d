/* What shows below a log's text: the same place in a passing run, then the source that it names. */
#include "ui/panes/log_source.h"
#include "ui/panes/log_text.h"
#include "ui/panes/room.h"

/* So many lines of a segment, from the selected one on, are searched for a file's name. */
#define SEGMENT_REACH 8

/* With one column, the room is better spent on the log itself. */
void log_evidence_fit(LogText *self)
{
    if (self->is_roomy == room_has_columns())
        return;
    self->is_roomy = !self->is_roomy;
    self->pane.previewed = 0;
    if (!self->pane.successor)
        pane_settle(&self->pane);
}

Place log_text_named(const LogText *self, uint32_t number)
{
    g_auto(LogLine) line = log_line_read(self->index, number);
    return log_source_named(line.message, log_text_is_judged(self, number)
                                              ? log_crash_at(self->log, self->log->first + number)
                                              : NULL);
}

static Place named_by_segment(const LogText *self, uint32_t number)
{
    const Segments *segments = self->answer->log->segments;
    const Segment *segment = segments_holding(segments, self->log->first + number);
    Place place = log_text_named(self, number);
    for (uint32_t at = number + 1;
         !place.path && segment && at < number + SEGMENT_REACH && log_text_is_judged(self, at);
         at++)
        if (segments_holding(segments, self->log->first + at) == segment)
            place = log_text_named(self, at);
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
    LogText *passing =
        present ? (LogText *)present : log_text_new(self->pane.ui, self->answer, NULL);
    self->source_shown = (Place){ 0 };
    passing->shows_headers = self->shows_headers;
    passing->source_wanted = source;
    log_text_show(passing,
                  alignment_passing_line(self->answer->log->alignment, self->log->first + number));
    return &passing->pane;
}

Pane *log_evidence_preview(Pane *pane, size_t row G_GNUC_UNUSED)
{
    LogText *self = (LogText *)pane;
    uint32_t number = log_text_line(self);
    if (!pane_count(pane) || !log_text_is_judged(self, number))
        return source_preview(self, pane->is_open ? (Place){ 0 } : self->source_wanted);

    Place source = self->is_roomy ? named_by_segment(self, number) : (Place){ 0 };
    return log_text_shows_passing(self) ? passing_preview(self, number, source)
                                        : source_preview(self, source);
}

bool log_text_shows_passing(const LogText *self)
{
    return self->answer->log->alignment &&
           (self->passing == PASSING_IF_ROOMY ? self->is_roomy : self->passing == PASSING_SHOWN);
}
