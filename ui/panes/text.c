/* A pane of fixed text. */
#include "ui/panes/panes.h"

typedef struct {
    Pane pane;
    GStrv lines;
    size_t count;
} TextPane;

static size_t count(const Pane *pane)
{
    return ((const TextPane *)pane)->count;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    /* The last column of a table wraps under itself. */
    const char *line = ((const TextPane *)pane)->lines[row];
    const char *gap = pane->wraps ? g_strrstr(line, "  ") : NULL;
    size_t start = gap ? (size_t)(gap - line) + 2 : 0;
    row_add(out, ROLE_TEXT, (Slice){ line, start });
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(line + start));
}

static void clear(Pane *pane)
{
    g_strfreev(((TextPane *)pane)->lines);
}

static const PaneOps ops = { .count = count, .format = format, .clear = clear };

Pane *text_pane_new(UiContext *ui, const char *title, const char *text, bool wraps)
{
    TextPane *self = pane_new(sizeof *self, &ops, ui);
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    self->lines = g_strsplit(trimmed, "\n", -1);
    self->count = g_strv_length(self->lines);
    self->pane.title = g_strdup(title);
    self->pane.wraps = wraps;
    return &self->pane;
}
