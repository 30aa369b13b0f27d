/* What shows below a log's text: a passing run, and the source that a line names. */
#include "ui/panes/links.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_text_internal.h"
#include "ui/terminal/layout.h"

/* So many lines of a segment, from the selected one on, are searched for a file's name. */
#define SEGMENT_REACH 8

/* With one column, the room is better spent on the log itself. */
void log_text_fit_preview(LogText *self)
{
    if (self->has_columns == layout_has_columns())
        return;
    self->has_columns = !self->has_columns;
    self->pane.previewed = 0;
    if (!self->pane.successor)
        pane_settle(&self->pane);
}

Place log_text_named_by_line(const LogText *self, uint32_t number)
{
    g_auto(LogLine) line = log_line_read_named(self->index, number, log_text_fields(self));
    return log_source_named(line.message, log_text_is_judged(self, number)
                                              ? log_crash_at(self->log, self->log->first + number)
                                              : NULL);
}

static Place named_by_segment(const LogText *self, uint32_t number)
{
    const Segments *segments = self->answer->log->segments;
    const Segment *segment = segments_holding(segments, self->log->first + number);
    Place place = log_text_named_by_line(self, number);
    for (uint32_t at = number + 1;
         !place.path && segment && at < number + SEGMENT_REACH && log_text_is_judged(self, at);
         at++)
        if (segments_holding(segments, self->log->first + at) == segment)
            place = log_text_named_by_line(self, at);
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
        present ? (LogText *)present : log_text_alloc(self->pane.ui, self->answer, NULL);
    self->source_shown = (Place){ 0 };
    passing->shows_headers = self->shows_headers;
    passing->shows_times = self->shows_times;
    passing->source_wanted = source;
    log_text_show_line(
        passing, alignment_passing_line(self->answer->log->alignment, self->log->first + number));
    return &passing->pane;
}

bool log_text_shows_passing_run(const LogText *self)
{
    return self->answer->log->alignment &&
           (self->passing == PASSING_IF_COLUMNS ? self->has_columns
                                                : self->passing == PASSING_SHOWN);
}

/* Below the text is the same place in a passing run, and below that the source that it names. */
Pane *log_text_preview(Pane *pane, size_t row G_GNUC_UNUSED)
{
    LogText *self = (LogText *)pane;
    uint32_t number = log_text_selected_line(self);
    if (!pane_count(pane) || !log_text_is_judged(self, number))
        return source_preview(self, pane->is_open ? (Place){ 0 } : self->source_wanted);

    Place source = self->has_columns ? named_by_segment(self, number) : (Place){ 0 };
    return log_text_shows_passing_run(self) ? passing_preview(self, number, source)
                                            : source_preview(self, source);
}
