/* The pane that stands in for an answer while it is being computed. */
#include "report/format.h"
#include "ui/panes/panes.h"

typedef struct {
    Pane pane;
    Request *request;
    json_t *saved;
    size_t row;
    bool is_essential;
} QuestionPane;

static void *run_request(App *app, const void *request, Job *job, GError **error)
{
    return command_run(app, request, job, error);
}

const TaskOps request_task_ops = { run_request, (GDestroyNotify)request_free,
                                   (GDestroyNotify)answer_free };

static Pane *printed_pane(Desk *desk, const char *title, const json_t *json, DescribeFunc describe)
{
    g_autoptr(GString) text = format_answer(format_at(0), json, describe, desk->charset);
    return text_pane_new(desk, title, text->str, false);
}

static Pane *blame_pane(Desk *desk, const Annotation *annotation, bool shows_chains)
{
    const Chains *chains = annotation->chains;
    if (!shows_chains || !chains->len)
        return source_pane_new(
            desk, &(Place){ .commit = annotation->file.commit,
                            .path = annotation->file.path,
                            .line = chains->len ? chains_at(chains, 0)->start.line : 1 });

    GArray *lines = g_array_new(false, false, sizeof(SourceLine));
    for (unsigned i = 0; i < chains->len; i++)
        g_array_append_vals(lines, &chains_at(chains, i)->start, 1);
    return chain_pane_new(desk, lines, &skip_nothing, NULL);
}

static Pane *pane_for(Desk *desk, const Request *request, Answer *answer)
{
    if (answer->suspects)
        return suspects_pane_new(desk, answer);
    if (request_has(request, OPTION_DRY_RUN)) {
        g_autoptr(Answer) unsent = answer;
        return printed_pane(desk, "Dry run", unsent->json, unsent->describe);
    }
    if (answer->trace)
        return trace_pane_new(desk, answer);
    if (answer->log)
        return log_pane_new(desk, answer, request);
    if (request->command == command_find("trace") || request->command == command_find("fixes"))
        return fixes_pane_new(desk, answer, request);

    g_autoptr(Answer) used = answer;
    if (used->commits && request->command == command_find("commits"))
        return commits_pane_new(desk, g_steal_pointer(&used->commits), request);
    if (used->annotation)
        return blame_pane(desk, used->annotation, request_has(request, OPTION_CHAIN));
    return printed_pane(desk, request->command->name, used->json, used->describe);
}

static void show_saved(QuestionPane *self, const char *reason)
{
    Pane *pane = &self->pane;
    pane->successor =
        printed_pane(pane->desk, "As saved", self->saved, self->request->command->describe);
    if (reason)
        pane_label(&pane->notices, "%s", reason);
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

    pane->successor = pane_for(pane->desk, self->request, answer);
    pane->successor->run = run;
    if (self->row)
        pane_jump(pane->successor, self->row);
}

static void on_failure(Pane *pane)
{
    QuestionPane *self = (QuestionPane *)pane;
    if (error_is(pane->error, ERROR_CANCELLED))
        return;

    if (self->is_essential && !pane->desk->fatal)
        pane->desk->fatal = g_error_copy(pane->error);
    else if (self->saved)
        show_saved(self, pane->error->message);
}

static Outcome ask(Pane *pane, Action action G_GNUC_UNUSED)
{
    pane_load(pane, &request_task_ops, request_copy(((QuestionPane *)pane)->request), on_answer);
    return OUTCOME_STAY;
}

static size_t count(const Pane *pane G_GNUC_UNUSED)
{
    return 0;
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
}

static const PaneOps ops = {
    .count = count, .offers = offers, .act = ask, .failed = on_failure, .clear = clear
};

static QuestionPane *question_new(Desk *desk, Request *request)
{
    QuestionPane *self = pane_new(sizeof *self, &ops, desk);
    self->request = request;
    self->pane.title = request_describe(request);
    ask(&self->pane, ACTION_RETRY);
    return self;
}

Pane *question_pane_ask(Desk *desk, Request *request, bool is_essential)
{
    QuestionPane *self = question_new(desk, request);
    self->is_essential = is_essential;
    return &self->pane;
}

Pane *question_pane_recall(Desk *desk, Request *request, json_t *saved, size_t row)
{
    QuestionPane *self = question_new(desk, request);
    self->saved = saved;
    self->row = row;
    return &self->pane;
}
