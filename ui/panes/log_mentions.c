/* Some lines of a run's failed log, above the log: those that name a function, or a given one. */
#include "investigation/links.h"
#include "ui/panes/log_lines.h"
#include "ui/panes/log_text.h"

#define MOST_LINES 1000

typedef struct {
    Request *request;
    char *suspect; /* "path:function", or NULL */
    char *log;     /* with the number of the one line that is wanted */
    uint32_t line;
} Wanted;

typedef struct {
    Answer *answer;
    GArray *lines; /* of LineId */
} Found;

typedef struct {
    Pane pane;
    Found *found;
} MentionsPane;

static void wanted_free(Wanted *wanted)
{
    request_free(wanted->request);
    g_free(wanted->suspect);
    g_free(wanted->log);
    g_free(wanted);
}

static void found_free(Found *found)
{
    answer_free(found->answer);
    g_array_unref(found->lines);
    g_free(found);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Found, found_free)

static void add_once(GArray *lines, LineId line)
{
    for (unsigned i = 0; i < lines->len; i++)
        if (g_array_index(lines, LineId, i) == line)
            return;
    g_array_append_val(lines, line);
}

static void add_numbered(Found *found, const char *name, uint32_t number)
{
    const GPtrArray *logs = found->answer->log->set->logs;
    for (unsigned i = 0; i < logs->len; i++) {
        const Log *log = logs->pdata[i];
        if (log->failed && g_str_equal(log->input->name, name) && number &&
            number <= log->end - log->first)
            add_once(found->lines, log->first + number - 1);
    }
}

/* Those that earn a suspect its L come first, and then the rest in the log's order. */
static bool add_mentions(Found *found, const char *suspect, Job *job, GError **error)
{
    g_autoptr(Highlights) best = highlights_of(found->answer->log);
    g_autoptr(GArray) top = links_mentions(best, suspect);
    for (unsigned i = 0; i < top->len; i++)
        add_numbered(found, g_array_index(top, Mention, i).log,
                     g_array_index(top, Mention, i).line);

    const LogSet *set = found->answer->log->set;
    for (LineId id = set->first_failed; id < set->facts->len && found->lines->len < MOST_LINES;
         id++) {
        g_auto(LogLine) line = log_set_read(set, id);
        if (links_text_names(slice_of(line.message), suspect))
            add_once(found->lines, id);
        if (!job_step(job, "Searching the log, line", id - set->first_failed,
                      set->facts->len - set->first_failed, error))
            return false;
    }
    return true;
}

static void *find(App *app, const void *input, Job *job, GError **error)
{
    const Wanted *wanted = input;
    Answer *answer = command_run(app, wanted->request, job, error);
    if (!answer)
        return NULL;

    g_autoptr(Found) found = g_new(Found, 1);
    *found = (Found){ answer, g_array_new(false, false, sizeof(LineId)) };
    if (!wanted->suspect)
        add_numbered(found, wanted->log, wanted->line);
    else if (!add_mentions(found, wanted->suspect, job, error))
        return NULL;
    return g_steal_pointer(&found);
}

static const Found *found_of(const Pane *pane)
{
    return ((const MentionsPane *)pane)->found;
}

static LineId line_at(const Pane *pane, size_t row)
{
    return g_array_index(found_of(pane)->lines, LineId, row);
}

static size_t count(const Pane *pane)
{
    return found_of(pane) ? found_of(pane)->lines->len : 0;
}

static void on_found(Pane *pane, void *found)
{
    ((MentionsPane *)pane)->found = found;
    if (count(pane) > 1)
        pane_label(&pane->detail, "%s%zu lines", count(pane) < MOST_LINES ? "" : "the first ",
                   count(pane));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const LogSet *set = found_of(pane)->answer->log->set;
    LineId id = line_at(pane, row);
    g_auto(LogLine) line = log_set_read(set, id);
    g_autofree char *gist = log_line_gist(&line);
    row_printf(out, ROLE_NUMBER, "%6u  ", log_line_number(log_set_log_of(set, id), id));
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(gist));
    log_source_mark(out);
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = log_place(found_of(pane)->answer, line_at(pane, row));
}

static Pane *preview(Pane *pane, size_t row)
{
    if (row >= count(pane))
        return NULL;

    return log_text_new_unfolded(pane->ui, found_of(pane)->answer, found_of(pane)->lines,
                                 line_at(pane, row), false);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    log_explain(found_of(pane)->answer->log, line_at(pane, row), out);
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((MentionsPane *)pane)->found, found_free);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .clear = clear };

static Pane *pane_for(UiContext *ui, int64_t run, Wanted wanted)
{
    static const TaskOps task_ops = { find, (GDestroyNotify)wanted_free,
                                      (GDestroyNotify)found_free };
    Pane *pane = pane_new(sizeof(MentionsPane), &ops, ui);
    wanted.request = evidence_request_about(ui->app, "log", run);
    pane_load(pane, &task_ops, g_memdup2(&wanted, sizeof wanted), on_found);
    return pane;
}

Pane *log_mentions_pane_new(UiContext *ui, int64_t run, const Suspect *suspect)
{
    Pane *pane = pane_for(ui, run, (Wanted){ .suspect = g_strdup(suspect->name) });
    pane_label(&pane->title, "Where the log names %s", suspect_function(suspect));
    pane_label(&pane->remark, "No line of the failed log names it.");
    return pane;
}

Pane *log_line_pane_new(UiContext *ui, int64_t run, const Place *place)
{
    Pane *pane = pane_for(ui, run, (Wanted){ .log = g_strdup(place->log), .line = place->line });
    g_autofree char *name = pane_short_name(place->log);
    pane_label(&pane->title, "Line %u of %s", place->line, name);
    pane_label(&pane->remark, "The log no longer has that line.");
    return pane;
}
