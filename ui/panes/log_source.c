#include "ui/panes/log_source.h"

#include "app/source_file.h"
#include "base/pattern.h"

static const char *intern(Slice text)
{
    g_autofree char *copy = slice_dup(text);
    return g_intern_string(copy);
}

/* As in gcc's "a.c: In function 'main':" and pytest's "FAILED tests/a.py::test_sum". */
static Place function_named(const char *message)
{
    if (!strstr(message, ": In ") && !strstr(message, ".py::"))
        return (Place){ 0 };

    g_autoptr(Pattern) pattern = pattern_builtin(
        "([\\w./+-]{1,400}\\.\\w+)(?:: In function \\W{1,3}|(?<=\\.py)::(?:\\w+::)*)(\\w+)");
    return pattern_find(pattern, slice_of(message), 0)
               ? (Place){ .path = intern(pattern_group(pattern, 1)),
                          .function = intern(pattern_group(pattern, 2)) }
               : (Place){ 0 };
}

Place log_source_named(const char *message, const Crash *crash)
{
    Slice path;
    uint32_t line;
    if (crash_find_place(slice_of(message), &path, &line))
        return (Place){ .path = intern(path), .line = line };

    Place place = function_named(message);
    for (unsigned i = 0; !place.path && crash && i < crash->places->len; i++) {
        const CodePlace *frame = &g_array_index(crash->places, CodePlace, i);
        if (frame->line)
            place = (Place){ .path = g_intern_string(frame->path), .line = frame->line };
    }
    return place;
}

void log_source_mark(Row *row)
{
    Slice path;
    uint32_t line;
    if (!crash_find_place(slice_skip(slice_of_string(row->text), row->body), &path, &line))
        return;

    size_t start = (size_t)(path.data - row->text->str), end = start + path.len;
    if (row->text->str[end] == ':' && g_ascii_isdigit(row->text->str[end + 1]))
        end += 1 + strspn(row->text->str + end + 1, "0123456789");
    row_mark(row, start, end, ROLE_NUMBER);
}

/* A log's path may be another machine's, so the file has to be looked for. */
static void *find_line(App *app, const void *input, Job *job G_GNUC_UNUSED, GError **error)
{
    const Place *place = input;
    g_autoptr(SourceFile) source = source_file_open(app, &place->commit, place->path, error);
    if (!source)
        return NULL;

    if (!oid_is_set(&source->file.commit))
        error_set(error, ERROR_NOT_FOUND, "%s is not committed as it is, so it has no history",
                  source->file.path);
    else if (place->line > source->blob->line_count)
        error_set(error, ERROR_NOT_FOUND, "%s has no line %u; the log may be of another commit",
                  source->file.path, place->line);
    else
        return g_memdup2(&((SourceLine){ source->file, place->line }), sizeof(SourceLine));
    return NULL;
}

static void on_found(Pane *pane, void *result)
{
    g_autofree SourceLine *line = result;
    GArray *lines = g_array_new(false, false, sizeof(SourceLine));
    g_array_append_vals(lines, line, 1);
    pane->successor = chain_pane_new(pane->ui, lines, &skip_nothing, NULL);
}

static size_t count(const Pane *pane G_GNUC_UNUSED)
{
    return 0;
}

Pane *log_source_history_new(UiContext *ui, const Place *place)
{
    static const PaneOps ops = { .count = count };
    static const TaskOps task_ops = { find_line, g_free, g_free };
    if (!place->line)
        return writers_pane_new(ui, place);

    Pane *pane = pane_new(sizeof *pane, &ops, ui);
    pane_label(&pane->title, "History of %s:%u", place->path, place->line);
    pane_load(pane, &task_ops, g_memdup2(place, sizeof *place), on_found);
    return pane;
}
