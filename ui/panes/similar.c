/* The bugs that are like a failure, a report or a row, each above its discussion and its fix. */
#include "base/count.h"
#include "similar/bug_search.h"
#include "ui/panes/links.h"
#include "ui/panes/question.h"
#include "ui/panes/similar_rows.h"

#define ROWS 50

typedef struct {
    Pane pane;
    Request *request;
    char *origin;       /* what to call the query, if not what the answer does */
    Oid source;         /* the commit that the query came from, which is no news */
    Similar *similar;   /* the latest of @results, or NULL */
    GPtrArray *results; /* of Similar. A pane that the user has opened may borrow from any */
    SimilarRows rows;
    size_t first_row; /* to select in its first answer */
    bool has_asked, is_essential, is_typed, is_partial, wants_weak;
} SimilarPane;

static const SimilarRow *entry_at(const Pane *pane, size_t row)
{
    return &g_array_index(((const SimilarPane *)pane)->rows.list, SimilarRow, row);
}

static bool hides_weak(const SimilarPane *self)
{
    return self->rows.list->len && !self->rows.has_close && !self->wants_weak;
}

static size_t count(const Pane *pane)
{
    const SimilarPane *self = (const SimilarPane *)pane;
    return hides_weak(self) ? 0 : self->rows.list->len;
}

static void heading(const Pane *pane, Row *out)
{
    similar_rows_heading(&((const SimilarPane *)pane)->rows, pane->width, out);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    similar_rows_format(&((const SimilarPane *)pane)->rows, row, pane->width, out);
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    out->commit = entry_at(pane, row)->fix;
}

static Pane *preview(Pane *pane, size_t row)
{
    if (row >= count(pane))
        return NULL;
    const SimilarRow *entry = entry_at(pane, row);
    return bug_pane_new(pane->ui, entry->match, oid_is_set(&entry->fix));
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    match_explain(((const SimilarPane *)pane)->similar, entry_at(pane, row)->match, out);
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    const Bug *bug = entry_at(pane, row)->match->bug;
    *out = (Markable){ MARK_ON_BUG, g_strdup(bug->key), g_strdup(bug->title) };
}

static void append_query(GString *out, const Similar *similar)
{
    for (unsigned i = 0; i < similar->words->len; i++)
        g_string_append_printf(out, "%s%s", i ? " " : "", (const char *)similar->words->pdata[i]);
    if (!similar->words->len)
        g_string_append(out, similar->title);
}

static void label(SimilarPane *self)
{
    Pane *pane = &self->pane;
    const Similar *similar = self->similar;
    CountText searched = count_text(similar->searched);
    g_autoptr(GString) words = g_string_new(NULL);
    append_query(words, similar);

    g_autofree char *origin = pane_short_name(similar->origin);

    /* The title may be too long to leave room for the detail. */
    pane_label(&pane->title, "%s %s: %s",
               self->is_partial ? "So far (partial), similar to" : "Similar to",
               self->origin ? self->origin : origin, words->str);
    pane_label(&pane->detail, "%s searched", searched.text);

    if (hides_weak(self))
        pane_label(&pane->remark, "No close match in %s commits and issues. %s shows weak matches.",
                   searched.text, ui_key(pane->ui, ACTION_OPEN));
    else if (similar->searched || request_has(self->request, OPTION_GITHUB))
        pane_label(
            &pane->remark,
            "No match in %s commits and issues%s. %s edits the query, and culprit index adds "
            "other projects' bugs.",
            searched.text, request_has(self->request, OPTION_GITHUB) ? ", or on GitHub" : "",
            ui_key(pane->ui, ACTION_EDIT_QUERY));
    else
        pane_label(&pane->remark, "There are no bugs to search. Add some with culprit index "
                                  "REPOSITORY|FILE, or use culprit similar --github.");
}

static const char *selected_key(const Pane *pane)
{
    return pane->cursor < count(pane) ? entry_at(pane, pane->cursor)->match->bug->key : "";
}

/* Takes @similar. A bug that the user has moved to stays selected. */
static void show(SimilarPane *self, Similar *similar, bool is_partial)
{
    Pane *pane = &self->pane;
    const char *key = selected_key(pane);
    SimilarRow chosen =
        *key && pane->is_touched ? *entry_at(pane, pane->cursor) : (SimilarRow){ 0 };
    self->similar = similar;
    self->is_partial = is_partial;
    g_ptr_array_add(self->results, similar);
    similar_rows_fill(&self->rows, similar, app_repo(pane->ui->app, NULL), &self->source);
    pane->cursor = chosen.match ? similar_rows_keep(&self->rows, chosen) : 0;
    if (g_str_equal(key, selected_key(pane)) && pane->previewed)
        pane->previewed = pane->cursor + 1;
    else
        pane_drop_preview(pane);
    label(self);
}

static void on_partial(void *owner, void *partial)
{
    SimilarPane *self = owner;
    GPtrArray *matches = ((Similar *)partial)->matches;
    g_ptr_array_set_size(matches, (int)MIN(matches->len, ROWS));
    show(self, partial, true);
}

static void on_answer(Pane *pane, void *result)
{
    SimilarPane *self = (SimilarPane *)pane;
    g_autoptr(Answer) answer = result;
    self->is_essential = false;
    if (answer->run && answer->run->id)
        pane->question = NULL;
    show(self, g_steal_pointer(&answer->similar), false);
    if (self->first_row)
        pane_jump(pane, self->first_row);
    self->first_row = 0;
}

static void on_failure(Pane *pane)
{
    const SimilarPane *self = (const SimilarPane *)pane;
    if (question_was_stopped(pane))
        return;

    if (self->is_essential && !pane->ui->fatal) {
        pane->ui->fatal = g_error_copy(pane->error);
    } else if (count(pane)) {
        ui_error(pane->ui, pane->error);
    } else if (error_is(pane->error, ERROR_NOT_FOUND) &&
               !request_has(self->request, OPTION_QUERY)) {
        pane_label(&pane->remark,
                   "%s. %s types a query, and %s in another pane asks about its row.",
                   pane->error->message, ui_key(pane->ui, ACTION_EDIT_QUERY),
                   ui_key(pane->ui, ACTION_SIMILAR));
        pane->remark[0] = g_ascii_toupper(pane->remark[0]);
        g_clear_error(&pane->error);
    }
}

/* The rows stay until there are better ones. */
static void search(SimilarPane *self)
{
    static const TaskOps task_ops = { .work = request_task_work,
                                      .free_input = (GDestroyNotify)request_free,
                                      .free_result = (GDestroyNotify)answer_free,
                                      .partial_kind = &similar_partial,
                                      .on_partial = on_partial };
    Request *request = request_copy(self->request);
    if (!request_has(request, OPTION_TOP))
        request_set(request, OPTION_TOP, G_STRINGIFY(ROWS));
    pane_load(&self->pane, &task_ops, request, on_answer);
}

static void ask(SimilarPane *self)
{
    Pane *pane = &self->pane;
    pane_drop_preview(pane);
    g_array_set_size(self->rows.list, 0);
    g_ptr_array_set_size(self->results, 0);
    g_clear_pointer(&pane->detail, g_free);
    pane_label(&pane->title, "Similar bugs");
    pane_jump(pane, 0);
    self->similar = NULL;
    self->has_asked = true;
    self->is_partial = self->wants_weak = pane->is_touched = false;
    search(self);
}

static int tick(Pane *pane)
{
    if (!((SimilarPane *)pane)->has_asked)
        ask((SimilarPane *)pane);
    return TICK_NEVER;
}

static bool offers(const Pane *pane, Action action)
{
    Place place = pane_place(pane, pane->cursor);
    switch (action) {
    case ACTION_OPEN:
        return hides_weak((const SimilarPane *)pane);
    case ACTION_TRACE:
        return oid_is_set(&place.commit);
    case ACTION_DIFF:
        return pane_offering(pane->preview, action) != NULL;
    case ACTION_RETRY:
        return !pane->task;
    default:
        return action == ACTION_EDIT_QUERY;
    }
}

static Outcome act(Pane *pane, Action action)
{
    switch (action) {
    case ACTION_OPEN:
        ((SimilarPane *)pane)->wants_weak = true;
        pane_drop_preview(pane);
        return OUTCOME_STAY;
    case ACTION_TRACE:
        return row_links_follow(pane, &(RowLinks){ .commit = entry_at(pane, pane->cursor)->fix },
                                action);
    case ACTION_DIFF:
        pane->opens = pane_take_preview(pane);
        return OUTCOME_AGAIN;
    case ACTION_RETRY:
        pane->is_touched = pane->cursor > 0; /* stopping was no choice of the first row */
        search((SimilarPane *)pane);
        return OUTCOME_STAY;
    default:
        return OUTCOME_PASS_ON;
    }
}

static void draft(const Pane *pane, Action action, GString *out)
{
    const SimilarPane *self = (const SimilarPane *)pane;
    if (action == ACTION_EDIT_QUERY && self->is_typed)
        g_string_append(out, request_text(self->request, OPTION_QUERY));
    else if (action == ACTION_EDIT_QUERY && self->similar)
        append_query(out, self->similar);
}

static bool enter(Pane *pane, Action action G_GNUC_UNUSED, const char *text, GError **error)
{
    SimilarPane *self = (SimilarPane *)pane;
    if (!slice_trim(slice_of(text)).len)
        return error_set(error, ERROR_USAGE, "Type some words to look for, or press Esc.");

    g_ptr_array_set_size(self->request->operands, 0);
    request_set(self->request, OPTION_QUERY, text);
    pane_label(&self->origin, "your query");
    pane->question = self->request;
    self->is_typed = true;
    self->is_essential = false;
    ask(self);
    return true;
}

static void clear(Pane *pane)
{
    SimilarPane *self = (SimilarPane *)pane;
    g_ptr_array_unref(self->results);
    g_array_unref(self->rows.list);
    request_free(self->request);
    g_free(self->origin);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .identify = identify,
                             .offers = offers,
                             .act = act,
                             .draft = draft,
                             .enter = enter,
                             .tick = tick,
                             .failed = on_failure,
                             .clear = clear };

static SimilarPane *pane_for(UiContext *ui, Request *request)
{
    SimilarPane *self = pane_new(sizeof *self, &ops, ui);
    self->request = request;
    self->rows.list = g_array_new(false, false, sizeof(SimilarRow));
    self->results = g_ptr_array_new_with_free_func((GDestroyNotify)similar_free);
    return self;
}

/* It searches where this command line does, and never where a saved one did. */
static Request *own_request(const UiContext *ui)
{
    static const Option inherited[] = { OPTION_CORPUS, OPTION_RANKING, OPTION_GITHUB };
    Request *request = request_new(command_find("similar"));
    request_set(request, OPTION_NO_SESSION, "");
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        if (request_has(ui->command_line, inherited[i]))
            request_set(request, inherited[i], request_text(ui->command_line, inherited[i]));
    return request;
}

Pane *similar_pane_new(UiContext *ui)
{
    Request *request = own_request(ui);
    if (app_reopened_run(ui->app))
        request_set(request, OPTION_RUN, request_text(ui->command_line, OPTION_RUN));
    return &pane_for(ui, request)->pane;
}

Pane *similar_pane_for_run(UiContext *ui, int64_t run, size_t row)
{
    SimilarPane *self = pane_for(ui, own_request(ui));
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run);
    request_set(self->request, OPTION_RUN, number);
    self->first_row = row;
    return &self->pane;
}

Pane *similar_pane_about(UiContext *ui, const Topic *topic)
{
    SimilarPane *self = pane_for(ui, own_request(ui));
    request_set(self->request, OPTION_QUERY, topic->text);
    self->origin = g_strdup(topic->origin);
    self->source = topic->commit;
    return &self->pane;
}

Pane *similar_pane_ask(UiContext *ui, Request *request, bool is_essential)
{
    SimilarPane *self = pane_for(ui, request);

    /* With nothing to ask about, the user can still type a query. */
    self->is_essential =
        is_essential && (request->operands->len || request_has(request, OPTION_QUERY));
    self->is_typed = request_has(request, OPTION_QUERY);
    return &self->pane;
}
