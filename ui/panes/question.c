/* The pane that stands in for an answer while it is being computed, with any rows so far. */
#include "ui/panes/question.h"
#include "app/batch.h"
#include "base/count.h"
#include "report/format.h"

typedef struct {
    Pane pane;
    Request *request;
    json_t *saved;
    size_t row;
    bool is_essential;

    GPtrArray *traced; /* a batch's partial result, or NULL */
    Pane *so_far;      /* lists those fixes, and is only shown through this pane */
} QuestionPane;

void *request_task_work(App *app, const void *request, Job *job, GError **error)
{
    return command_run(app, request, job, error);
}

const TaskOps request_task_ops = { request_task_work, (GDestroyNotify)request_free,
                                   (GDestroyNotify)answer_free };

static Pane *printed_pane(UiContext *ui, const char *title, const json_t *json,
                          DescribeFunc describe)
{
    g_autoptr(GString) text = format_answer(format_at(0), json, describe, ui->charset);
    return text_pane_new(ui, title, text->str, false);
}

static Pane *blame_pane(UiContext *ui, const Annotation *annotation, bool shows_chains)
{
    const Chains *chains = annotation->chains;
    if (!shows_chains || !chains->len)
        return source_pane_with_rules(
            ui,
            &(Place){ .commit = annotation->file.commit,
                      .path = annotation->file.path,
                      .line = chains->len ? chains_at(chains, 0)->start.line : 1 },
            annotation->rules);

    GArray *lines = g_array_new(false, false, sizeof(SourceLine));
    for (unsigned i = 0; i < chains->len; i++)
        g_array_append_vals(lines, &chains_at(chains, i)->start, 1);
    return chain_pane_new(ui, lines, annotation->rules, NULL);
}

Pane *answer_pane_new(UiContext *ui, const Request *request, Answer *answer)
{
    if (answer->suspects)
        return ui->kinds->suspects(ui, answer);
    if (request_has(request, OPTION_DRY_RUN)) {
        g_autoptr(Answer) unsent = answer;
        return printed_pane(ui, "Dry run", unsent->json, unsent->describe);
    }
    if (answer->trace)
        return ui->kinds->trace(ui, answer);
    if (answer->log)
        return ui->kinds->log(ui, answer, request);
    if (request->command == command_find("trace") || request->command == command_find("fixes"))
        return ui->kinds->fixes(ui, answer, request);

    g_autoptr(Answer) used = answer;
    if (used->commits && request->command == command_find("commits"))
        return ui->kinds->commits(ui, g_steal_pointer(&used->commits), request);
    if (used->annotation)
        return blame_pane(ui, used->annotation, request_has(request, OPTION_CHAIN));
    return printed_pane(ui, request->command->name, used->json, used->describe);
}

static void show_saved(QuestionPane *self, const char *reason)
{
    Pane *pane = &self->pane;
    pane->successor =
        printed_pane(pane->ui, "As saved", self->saved, self->request->command->describe);
    if (reason)
        pane_label(&pane->notices, "%s", reason);
}

/* The row of @pane whose commit is that of the selected row of @earlier; or else the first. */
static size_t row_like(const Pane *pane, const Pane *earlier)
{
    Place selected = pane_place(earlier, earlier->cursor);
    for (size_t row = 0; earlier->is_touched && row < pane_count(pane); row++) {
        Place place = pane_place(pane, row);
        if (oid_equal(&place.commit, &selected.commit))
            return row;
    }
    return 0;
}

static void on_traced(void *owner, void *partial)
{
    QuestionPane *self = owner;
    Pane *pane = &self->pane;
    g_clear_pointer(&self->traced, g_ptr_array_unref);
    self->traced = partial;

    Answer *answer = g_new0(Answer, 1);
    answer->traced = fix_list_new();
    for (unsigned i = 0; i < self->traced->len; i++)
        if (self->traced->pdata[i])
            g_ptr_array_add(answer->traced, listed_fix_ref(self->traced->pdata[i]));

    Pane *list = pane->ui->kinds->fixes(pane->ui, answer, self->request);
    Place before = pane_place(pane, pane->cursor);
    pane->cursor = row_like(list, pane);
    Place after = pane_place(list, pane->cursor);
    if (!oid_equal(&before.commit, &after.commit))
        pane_drop_preview(pane);
    g_clear_pointer(&self->so_far, pane_free);
    self->so_far = list;
    pane_label(&pane->title, "The fixes");
    pane_label(&pane->detail, "%s of %s, partial", count_text(pane_count(list)).text,
               count_text(self->traced->len).text);
}

static void *traced_earlier(void *owner)
{
    GPtrArray *traced = ((QuestionPane *)owner)->traced;
    return traced ? g_ptr_array_ref(traced) : NULL;
}

static void on_answer(Pane *pane, void *result)
{
    QuestionPane *self = (QuestionPane *)pane;
    Answer *answer = result;
    int64_t run = answer->run ? answer->run->id : 0;

    /* The logs have changed, and what was found in the old ones is what the user came back for. */
    if (self->saved && !run) {
        answer_free(answer);
        show_saved(self, NULL);
        return;
    }

    pane->successor = answer_pane_new(pane->ui, self->request, answer);
    pane->successor->run = run;
    if (self->so_far && pane->is_touched) {
        pane->successor->cursor = row_like(pane->successor, pane);
        pane->successor->top = pane->top;
    } else if (self->row)
        pane_jump(pane->successor, self->row);
}

bool question_was_stopped(Pane *pane)
{
    bool was_stopped = error_is(pane->error, ERROR_CANCELLED);
    if (was_stopped)
        ui_notice(pane->ui, "Stopped%s. %s continues.",
                  pane_count(pane) ? ", so this is partial" : "", ui_key(pane->ui, ACTION_RETRY));
    return was_stopped;
}

static void on_failure(Pane *pane)
{
    QuestionPane *self = (QuestionPane *)pane;
    if (question_was_stopped(pane))
        return;

    if (self->is_essential && !pane->ui->fatal)
        pane->ui->fatal = g_error_copy(pane->error);
    else if (self->saved)
        show_saved(self, pane->error->message);
    else if (pane_count(pane))
        ui_error(pane->ui, pane->error);
}

static Outcome ask(Pane *pane, Action action G_GNUC_UNUSED)
{
    static const TaskOps task_ops = { .work = request_task_work,
                                      .free_input = (GDestroyNotify)request_free,
                                      .free_result = (GDestroyNotify)answer_free,
                                      .partial_kind = &batch_partial,
                                      .on_partial = on_traced,
                                      .earlier = traced_earlier };
    pane_drop_preview(pane); /* it was stopped too */
    pane_load(pane, &task_ops, request_copy(((QuestionPane *)pane)->request), on_answer);
    return OUTCOME_STAY;
}

/* The list of the rows so far, as wide as @pane; or NULL. */
static Pane *list_of(const Pane *pane)
{
    Pane *list = ((const QuestionPane *)pane)->so_far;
    if (list)
        list->width = pane->width;
    return list;
}

static size_t count(const Pane *pane)
{
    return list_of(pane) ? pane_count(list_of(pane)) : 0;
}

static void heading(const Pane *pane, Row *out)
{
    if (count(pane))
        list_of(pane)->ops->heading(list_of(pane), out);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    list_of(pane)->ops->format(list_of(pane), row, out);
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = pane_place(list_of(pane), row);
}

static Pane *preview(Pane *pane, size_t row)
{
    return count(pane) ? list_of(pane)->ops->preview(list_of(pane), row) : NULL;
}

static bool offers(const Pane *pane, Action action)
{
    return action == ACTION_RETRY && !pane->task;
}

static void clear(Pane *pane)
{
    QuestionPane *self = (QuestionPane *)pane;
    request_free(self->request);
    json_decref(self->saved);
    g_clear_pointer(&self->traced, g_ptr_array_unref);
    g_clear_pointer(&self->so_far, pane_free);
}

static const PaneOps ops = { .count = count,
                             .heading = heading,
                             .format = format,
                             .locate = locate,
                             .preview = preview,
                             .offers = offers,
                             .act = ask,
                             .failed = on_failure,
                             .clear = clear };

static QuestionPane *question_new(UiContext *ui, Request *request)
{
    QuestionPane *self = pane_new(sizeof *self, &ops, ui);
    self->request = request;
    self->pane.title = request_describe(request);
    ask(&self->pane, ACTION_RETRY);
    return self;
}

Pane *question_pane_ask(UiContext *ui, Request *request, bool is_essential)
{
    QuestionPane *self = question_new(ui, request);
    self->is_essential = is_essential;
    return &self->pane;
}

Pane *question_pane_recall(UiContext *ui, Request *request, json_t *saved, size_t row)
{
    QuestionPane *self = question_new(ui, request);
    self->saved = saved;
    self->row = row;
    return &self->pane;
}
