/* What every passing run has and the failed one lacks, each at the place where it would have been.
 */
#include "ui/panes/log_lines.h"
#include "ui/panes/log_text.h"

typedef struct {
    Pane pane;
    const Answer *answer;
} MissingPane;

static const LogRanking *ranking_of(const Pane *pane)
{
    return ((const MissingPane *)pane)->answer->log;
}

static const Missing *missing_at(const Pane *pane, size_t row)
{
    return &g_array_index(ranking_of(pane)->missing, Missing, row);
}

static size_t count(const Pane *pane)
{
    return ranking_of(pane)->missing->len;
}

static void heading(const Pane *pane G_GNUC_UNUSED, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of("after line  line in a passing run"));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const LogSet *set = ranking_of(pane)->set;
    const Missing *missing = missing_at(pane, row);
    g_auto(LogLine) line = log_set_read(set, missing->passing);
    row_printf(out, ROLE_NUMBER, "%10u  ",
               missing->after == ID_NONE
                   ? 0
                   : log_line_number(log_set_log_of(set, missing->after), missing->after));
    row_begin_body(out);
    g_autofree char *gist = log_line_gist(&line);
    row_add(out, ROLE_TEXT, slice_of(gist));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = log_place(((const MissingPane *)pane)->answer, missing_at(pane, row)->passing);
}

static Pane *preview(Pane *pane, size_t row)
{
    if (row >= count(pane))
        return NULL;

    LineId after = missing_at(pane, row)->after;
    return log_text_new_unfolded(pane->ui, ((MissingPane *)pane)->answer, NULL,
                                 after == ID_NONE ? ranking_of(pane)->set->first_failed : after,
                                 true);
}

static const PaneOps ops = {
    .count = count, .format = format, .heading = heading, .locate = locate, .preview = preview
};

Pane *log_missing_pane_new(UiContext *ui, const Answer *answer)
{
    MissingPane *self = pane_new(sizeof *self, &ops, ui);
    self->answer = answer;
    pane_label(&self->pane.title, "Lines missing from the failed run");
    pane_label(&self->pane.detail, "%zu template%s", count(&self->pane),
               text_plural(count(&self->pane)));
    pane_label(&self->pane.remark,
               "This run has every kind of line that all the passing runs have.");
    return &self->pane;
}
