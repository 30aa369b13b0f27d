#include "ui/panes/log_lines.h"

#include "base/pattern.h"
#include "investigation/project.h"
#include "logs/cause.h"

#define MOST_PLACES 8
#define SUMMARY_CELLS 78

/* Of a longer crash, this many lines are searched for. */
#define MOST_TOPIC_LINES 200

static void summarise(const LogRanking *ranking, LineId line, const GArray *terms, GString *out)
{
    const Segment *segment = segments_holding(ranking->segments, line);
    g_string_append(out, "Why: ");
    for (unsigned i = 0; i < terms->len; i++) {
        const char *reason = g_array_index(terms, CauseTerm, i).reason;
        if (out->len + strlen(reason) >= SUMMARY_CELLS)
            break;
        g_string_append_printf(out, "%s%s", i ? "; " : "", reason);
    }

    if (!ranking->order->is_scored && segment)
        g_string_append_printf(out, "its Susp is %.2f, and its segment's context %.2f",
                               log_set_susp(ranking->set, log_set_template(ranking->set, line)),
                               segment->context);
    else if (!terms->len)
        g_string_append(out, "nothing sets this line apart");
}

static void describe_crash(const Crash *crash, GString *out)
{
    g_string_append_printf(
        out, "\nLines %u to %u are one %s report. Its root cause is on line %u:\n  %s\n",
        crash->first_line, crash->last_line, crash->kind, crash->cause_line, crash->cause);
    for (unsigned i = 0; i < MIN(crash->places->len, MOST_PLACES); i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_string_append_printf(out, "  at %s:%u %s\n", place->path, place->line,
                               place->function ? place->function : "");
    }
}

void log_explain(const LogRanking *ranking, LineId line, GString *out)
{
    const LogSet *set = ranking->set;
    uint32_t template = log_set_template(set, line);
    if (template == ID_NONE)
        return;

    g_autoptr(GArray) terms = log_ranking_explain(ranking, line);
    summarise(ranking, line, terms, out);
    g_string_append_printf(out, "\n\nThe order is %s: %s.\n\n", ranking->order->name,
                           ranking->order->summary);
    for (unsigned i = 0; i < terms->len; i++)
        g_string_append_printf(out, "%+6.2f  %s\n", g_array_index(terms, CauseTerm, i).points,
                               g_array_index(terms, CauseTerm, i).reason);

    Occurrences seen = log_set_occurrences(set, template);
    g_autofree char *text = drain_text(set->drain, template);
    g_string_append_printf(
        out, "\nTemplate  %s\nLines     %u in the failed logs, %u in the passing\nSusp      %.2f\n",
        text, seen.fail, seen.pass, log_set_susp(set, template));
    const Segment *segment = segments_holding(ranking->segments, line);
    if (segment)
        g_string_append_printf(out, "Context   %.2f: 1 minus the mean Susp of its segment of %u\n",
                               segment->context, segment->length);

    const Crash *crash = log_crash_at(log_set_log_of(set, line), line);
    if (crash)
        describe_crash(crash, out);
}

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
    g_autoptr(SourceFile) source =
        source_file_open(app_project(app), &place->commit, place->path, error);
    if (!source)
        return NULL;

    if (!oid_is_set(&source->file.commit))
        error_set(error, ERROR_NOT_FOUND,
                  "this version of %s is not committed, so it has no history", source->file.path);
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

Pane *log_source_history_new(UiContext *ui, const Place *place)
{
    static const PaneOps ops = { .count = pane_no_rows };
    static const TaskOps task_ops = { find_line, g_free, g_free };
    if (!place->line)
        return writers_pane_new(ui, place);

    Pane *pane = pane_new(sizeof *pane, &ops, ui);
    pane_label(&pane->title, "History of %s:%u", place->path, place->line);
    pane_load(pane, &task_ops, g_memdup2(place, sizeof *place), on_found);
    return pane;
}

Place log_place(const Answer *answer, LineId line)
{
    const Log *log = log_set_log_of(answer->log->set, line);
    return (Place){ .log = log->input->name,
                    .digest = run_log_digest(answer->run, log->input->name),
                    .line = log_line_number(log, line) };
}

void log_topic(const LogSet *set, LineId line, GString *out)
{
    const Log *log = log_set_log_of(set, line);
    const Crash *crash = log_crash_at(log, line);
    LineId first = crash ? log->first + crash->first_line - 1 : line;
    LineId last = crash ? log->first + crash->last_line - 1 : line;
    if (crash && first < last)
        g_string_append_printf(out, "%s\n\n", crash->cause);
    for (LineId at = first; at <= last && at - first < MOST_TOPIC_LINES; at++) {
        g_auto(LogLine) read = log_set_read(set, at);
        g_string_append_printf(out, "%s\n", read.message);
    }
}
