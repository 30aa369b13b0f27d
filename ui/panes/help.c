/* The keys that work in the pane from which help was opened, and what its markers mean. */
#include "ui/panes/panes.h"

#define GAP 2
#define MOST_KEYS_WIDTH 24

/* In a pane that leaves less than this beside two columns, an action's name follows its help. */
#define LEAST_HELP_WIDTH 40

typedef enum {
    GROUP_ROW,
    GROUP_MARKS,
    GROUP_FINDING,
    GROUP_PANES,
    GROUP_MOVING,
    GROUP_WORKBENCH,
    GROUP_COUNT,
} Group;

static const char *const group_titles[GROUP_COUNT] = {
    "This row and pane", "Marks and notes", "Search and filter", "Panes", "Moving", "The workbench",
};

/* The first range that holds an action gives its group. One in no range is in GROUP_ROW. */
static const struct {
    Action first, last;
    Group group;
} ranges[] = {
    { ACTION_CONFIRM, ACTION_RULE_OUT, GROUP_MARKS },
    { ACTION_PIN, ACTION_UNDO, GROUP_MARKS },
    { ACTION_LIST_NOTES, ACTION_LIST_NOTES, GROUP_MARKS },
    { ACTION_SEARCH, ACTION_UNDO_FILTER, GROUP_FINDING },
    { ACTION_GO_TO, ACTION_GO_TO, GROUP_WORKBENCH },
    { ACTION_DOWN, ACTION_WRAP, GROUP_MOVING },
    { ACTION_TAB_1, ACTION_LATER, GROUP_PANES },
    { ACTION_STOP, ACTION_QUIT, GROUP_WORKBENCH },
};

static const struct {
    const char *symbol;
    Role role;
    const char *meaning;
} markers[] = {
    { ">", ROLE_KEY, "The selected row or, at the right edge, a line that is cut" },
    { "=", ROLE_TEXT, "A tie in rank" },
    { "+", ROLE_NEW_LINE, "A log line that stands out" },
    { "!", ROLE_ERROR, "A crash or a time-out; in a log, a long pause" },
    { "L", ROLE_NEW_LINE, "A suspect that the log names" },
    { "C", ROLE_NEW_LINE, "A suspect that has changed since the tests passed" },
    { "~", ROLE_RELATED, "A row about the same thing as the selected one" },
    { "c", ROLE_NOTE, "A row that you confirmed" },
    { "x", ROLE_NOTE, "A row that you ruled out" },
    { "m", ROLE_NOTE, "A row that you pinned" },
    { "*", ROLE_NOTE, "A row with a note" },
    { ".", ROLE_MUTED, "In blame, the same commit as above" },
};

typedef struct {
    enum {
        LINE_BLANK,
        LINE_TITLE,
        LINE_ACTION,
        LINE_MARKER
    } kind;
    const char *title;
    unsigned index; /* of the action or the marker */
} HelpLine;

typedef struct {
    Pane pane;
    GArray *lines; /* of HelpLine */
    size_t keys_width, names_width;
} HelpPane;

static const HelpLine *line_at(const Pane *pane, size_t row)
{
    return &g_array_index(((const HelpPane *)pane)->lines, HelpLine, row);
}

static size_t count(const Pane *pane)
{
    return ((const HelpPane *)pane)->lines->len;
}

static void format_action(const HelpPane *self, Action action, Row *out)
{
    const ActionSpec *spec = action_spec(action);
    g_autofree char *keys = keymap_list(self->pane.ui->keymap, action);
    bool is_wide = self->pane.width >= self->keys_width + self->names_width + LEAST_HELP_WIDTH;
    row_add_field(out, *keys ? ROLE_KEY : ROLE_MUTED, *keys ? keys : "(none)", self->keys_width);
    if (is_wide)
        row_add_field(out, ROLE_MUTED, spec->name, self->names_width);
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(spec->help));
    if (!is_wide)
        row_printf(out, ROLE_MUTED, " (%s)", spec->name);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const HelpPane *self = (const HelpPane *)pane;
    const HelpLine *line = line_at(pane, row);
    if (line->kind == LINE_TITLE) {
        row_add(out, ROLE_TITLE, slice_of(line->title));
    } else if (line->kind == LINE_ACTION) {
        format_action(self, line->index, out);
    } else if (line->kind == LINE_MARKER) {
        row_add_field(out, markers[line->index].role, markers[line->index].symbol, 1 + GAP);
        row_begin_body(out);
        row_add(out, ROLE_TEXT, slice_of(markers[line->index].meaning));
    }
}

static bool offers(const Pane *pane, Action action)
{
    return action == ACTION_HELP ||
           (action == ACTION_OPEN && line_at(pane, pane->cursor)->kind == LINE_ACTION);
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_OPEN ? "do it" : NULL;
}

static Outcome act(Pane *pane, Action action)
{
    if (action == ACTION_OPEN) {
        pane->ui->pending = line_at(pane, pane->cursor)->index;
        pane->ui->has_pending = true;
    }
    return OUTCOME_CLOSE;
}

static void clear(Pane *pane)
{
    g_array_unref(((HelpPane *)pane)->lines);
}

static const PaneOps ops = {
    .count = count, .format = format, .offers = offers, .hint = hint, .act = act, .clear = clear
};

static Group group_of(Action action)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (action >= ranges[i].first && action <= ranges[i].last)
            return ranges[i].group;
    return GROUP_ROW;
}

static void add_line(HelpPane *self, HelpLine line)
{
    g_array_append_val(self->lines, line);
}

static void add_title(HelpPane *self, const char *title)
{
    if (self->lines->len)
        add_line(self, (HelpLine){ .kind = LINE_BLANK });
    add_line(self, (HelpLine){ .kind = LINE_TITLE, .title = title });
}

static void add_action(HelpPane *self, Action action)
{
    g_autofree char *keys = keymap_list(self->pane.ui->keymap, action);
    g_autofree char *shown = text_safe(keys, self->pane.ui->charset);
    size_t keys_width = MIN(text_width(slice_of(shown)) + GAP, MOST_KEYS_WIDTH);
    self->keys_width = MAX(self->keys_width, keys_width);
    self->names_width = MAX(self->names_width, strlen(action_spec(action)->name) + GAP);
    add_line(self, (HelpLine){ .kind = LINE_ACTION, .index = action });
}

static void add_group(HelpPane *self, Group group, const bool is_allowed[ACTION_COUNT])
{
    bool has_title = false;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (!is_allowed[action] || group_of(action) != group)
            continue;
        if (!has_title)
            add_title(self, group_titles[group]);
        has_title = true;
        add_action(self, action);
    }
}

Pane *help_pane_new(UiContext *ui, const bool is_allowed[ACTION_COUNT])
{
    HelpPane *self = pane_new(sizeof *self, &ops, ui);
    self->lines = g_array_new(false, false, sizeof(HelpLine));
    for (Group group = 0; group < GROUP_COUNT; group++)
        add_group(self, group, is_allowed);
    add_title(self, "Markers");
    for (unsigned i = 0; i < G_N_ELEMENTS(markers); i++)
        add_line(self, (HelpLine){ .kind = LINE_MARKER, .index = i });

    self->pane.cursor = 1; /* under the first title */
    self->pane.wraps = true;
    pane_label(&self->pane.title, "Keys");
    pane_label(&self->pane.detail, "markers are explained at the end");
    return &self->pane;
}
