#include "ui/panes/log_outline.h"

#include "base/count.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_times.h"

#define FILE_CELLS 18

typedef struct {
    const Log *log;
    const LogStep *step;
} OutlineRow;

typedef struct {
    Pane pane;
    Pane *text;
    const LogTextCalls *calls;
    const Answer *answer;
    GArray *rows;     /* of OutlineRow */
    const Log *timed; /* the log that the index is of */
    LineIndex *index; /* its own, since another thread may be reading the log's */
    bool has_files, has_times;
} Outline;

static const OutlineRow *row_at(const Pane *pane, size_t row)
{
    return &g_array_index(((const Outline *)pane)->rows, OutlineRow, row);
}

static LineId start_of(const OutlineRow *row)
{
    return row->log->first + row->step->first_line - 1;
}

/* A step lasts until the first line after it. */
static int64_t time_of(Outline *self, const OutlineRow *row)
{
    if (self->timed != row->log) {
        g_clear_pointer(&self->index, line_index_free);
        self->index = line_index_copy(row->log->index);
        self->timed = row->log;
    }
    return log_time_between(self->index, &self->answer->log->set->fields, row->step->first_line - 1,
                            MIN(row->step->last_line, line_index_count(self->index) - 1));
}

static size_t count(const Pane *pane)
{
    return ((const Outline *)pane)->rows->len;
}

static void heading(const Pane *pane, Row *out)
{
    const Outline *self = (const Outline *)pane;
    if (self->has_files)
        row_add_field(out, ROLE_HEADING, "file", FILE_CELLS);
    row_printf(out, ROLE_HEADING, "  line   lines%s  result  step",
               self->has_times ? "    time" : "");
}

static void format(const Pane *pane, size_t index, Row *out)
{
    Outline *self = (Outline *)pane;
    const OutlineRow *row = row_at(pane, index);
    const LogStep *step = row->step;
    if (self->has_files) {
        g_autofree char *file = g_path_get_basename(row->log->input->name);
        row_add_field(out, ROLE_MUTED, file, FILE_CELLS);
    }
    row_printf(out, ROLE_MUTED, "%6u %7s", step->first_line,
               count_text(step->last_line - step->first_line + 1).text);
    if (self->has_times) {
        g_autofree char *time = log_time_text(time_of(self, row));
        row_printf(out, ROLE_NUMBER, "%8s", time);
    }

    Role role = step->is_cleanup ? ROLE_MUTED : ROLE_TEXT;
    if (step->result == LOG_STEP_FAILED)
        role = ROLE_ERROR;
    bool is_news =
        step->result == LOG_STEP_FAILED || (step->result == LOG_STEP_PASSED && !step->depth);
    row_printf(out, role, "  %-6s  %*s", is_news ? step_result_name(step->result) : "",
               2 * (int)step->depth, "");
    row_begin_body(out);
    row_add(out, role, slice_of(step->name));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = log_place(((const Outline *)pane)->answer, start_of(row_at(pane, row)));
}

static Pane *preview(Pane *pane, size_t row)
{
    const Outline *self = (Outline *)pane;
    LineId start = start_of(row_at(pane, row));
    if (!pane->preview)
        return self->calls->new_unfolded(pane->ui, self->answer, NULL, start, false);
    self->calls->show(pane->preview, start);
    return pane->preview;
}

static bool offers(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_OPEN || action == ACTION_STEPS;
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    if (action == ACTION_OPEN)
        return "go";
    return action == ACTION_STEPS ? "close" : NULL;
}

static Outcome act(Pane *pane, Action action)
{
    const Outline *self = (Outline *)pane;
    if (action == ACTION_OPEN)
        self->calls->show_step(self->text, start_of(row_at(pane, pane->cursor)));
    return OUTCOME_CLOSE;
}

static void clear(Pane *pane)
{
    Outline *self = (Outline *)pane;
    g_array_unref(self->rows);
    g_clear_pointer(&self->index, line_index_free);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .clear = clear };

bool log_outline_exists(const LogSet *set)
{
    for (unsigned i = 0; i < set->logs->len; i++)
        if (((const Log *)set->logs->pdata[i])->steps->len)
            return true;
    return false;
}

Pane *log_outline_new(Pane *text, const LogTextCalls *calls, const Answer *answer, LineId line)
{
    const LogSet *set = answer->log->set;
    g_assert(log_outline_exists(set));
    Outline *self = pane_new(sizeof *self, &ops, text->ui);
    self->text = text;
    self->calls = calls;
    self->answer = answer;
    self->rows = g_array_new(false, false, sizeof(OutlineRow));

    unsigned failed = 0;
    for (unsigned i = 0; i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        for (unsigned j = 0; j < log->steps->len; j++) {
            OutlineRow row = { log, steps_get(log->steps, j) };
            if (start_of(&row) <= line &&
                (line < log->first + row.step->last_line || !row.step->depth))
                self->pane.cursor = self->rows->len;
            g_array_append_val(self->rows, row);
            failed += row.step->result == LOG_STEP_FAILED && !row.step->depth;
            self->has_files |= log != row_at(&self->pane, 0)->log;
            self->has_times |= j == 0 && time_of(self, &row) != TIME_UNKNOWN;
        }
    }
    pane_jump(&self->pane, self->pane.cursor);
    pane_label(&self->pane.title, "Steps");
    pane_label(&self->pane.detail, "%s, %u failed", count_text(self->rows->len).text, failed);
    return &self->pane;
}

const LogStep *log_step_beyond(const Log *log, uint32_t number, bool forwards)
{
    const LogStep *above = NULL;
    for (unsigned i = 0; i < log->steps->len; i++) {
        const LogStep *step = steps_get(log->steps, i);
        if (forwards && step->first_line > number)
            return step;
        if (!forwards && step->first_line < number)
            above = step;
    }
    return above;
}

char *log_step_describe(const Log *log, uint32_t number)
{
    const LogStep *step = steps_at(log->steps, number);
    if (!step)
        return NULL;

    g_autofree char *path = steps_path(log->steps, step);
    bool has_failed = steps_outermost_at(log->steps, number)->result == LOG_STEP_FAILED;
    return g_strconcat(has_failed ? ", failed step: " : ": ", path, NULL);
}
