#include "ui/commands/experiments.h"

#include "app/commands/commands.h"
#include "app/parse.h"
#include "ui/panes/panes.h"

typedef struct {
    Run *run;
    Action action;
    TryoutChoice choice;
    Request *options; /* for recording again */
} ExperimentInput;

typedef struct {
    char *words; /* what happened */
    Action action;
} ExperimentResult;

static void experiment_input_free(ExperimentInput *wanted)
{
    run_free(wanted->run);
    request_free(wanted->options);
    g_free(wanted);
}

static void result_free(ExperimentResult *result)
{
    g_free(result->words);
    g_free(result);
}

static Request *request_about(const char *command, const Run *run)
{
    Request *request = request_new(command_find(command));
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run->id);
    request_set(request, OPTION_RUN, number);
    request_set(request, OPTION_QUIET, "");
    return request;
}

static char *say_tryout(const Tryout *tryout)
{
    const char *name = tryout->name;
    switch (tryout->outcome) {
    case TRYOUT_PASSES:
        return g_strdup_printf("Without %s the failure is gone, so that is the likely cause.",
                               name);
    case TRYOUT_PASSES_IN_PART:
        return g_strdup_printf("Without %s, %u of the %u failing tests now pass%s.", name,
                               tryout->passing, tryout->tests, tryout->passing == 1 ? "es" : "");
    case TRYOUT_FAILS:
        return g_strdup_printf("Without %s it still fails the same way.", name);
    case TRYOUT_FAILS_OTHERWISE:
        return g_strdup_printf("Without %s it still fails, but in another way.", name);
    default:
        return g_strdup_printf("Without %s the tests do not build or run, so nothing is learned.",
                               name);
    }
}

static char *try_choice(App *app, const ExperimentInput *wanted, Job *job, GError **error)
{
    g_autoptr(Request) request = request_about("bisect", wanted->run);
    g_autoptr(Tryout) tryout = bisect_try(app, request, &wanted->choice, job, error);
    return tryout ? say_tryout(tryout) : NULL;
}

static char *prove(App *app, const ExperimentInput *wanted, Job *job, GError **error)
{
    g_autoptr(Request) request = request_about("why", wanted->run);
    g_autoptr(Answer) answer = command_run(app, request, job, error);
    if (!answer)
        return NULL;
    const Cause *cause = causes_at(answer->verdict->causes, 0);
    if (job_is_cancelled(job))
        return g_strdup("Stopped. The verdict has what is known so far.");
    return g_strdup(cause && cause->certainty == CERTAINTY_PROVEN
                        ? "The cause is proven."
                        : "No commit could be proven. The verdict says what was found.");
}

static char *run_again(App *app, const ExperimentInput *wanted, Job *job, GError **error)
{
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    if (!record_again(app, wanted->run, wanted->options, answer, job, error))
        return NULL;
    return g_strdup_printf("Run %" G_GINT64_FORMAT " %s.", answer->run->id,
                           answer->run->outcome == RUN_GREEN ? "passed" : "failed");
}

static void *work(App *app, const void *input, Job *job, GError **error)
{
    const ExperimentInput *wanted = input;
    ExperimentResult result = { .action = wanted->action };
    if (wanted->action == ACTION_TRY)
        result.words = try_choice(app, wanted, job, error);
    else if (wanted->action == ACTION_PROVE)
        result.words = prove(app, wanted, job, error);
    else
        result.words = run_again(app, wanted, job, error);
    return result.words ? g_memdup2(&result, sizeof result) : NULL;
}

static void on_news(void *owner, const char *line)
{
    ui_clear_message(&((Workbench *)owner)->ui);
    ui_notice(&((Workbench *)owner)->ui, "%s", line);
}

static void on_done(void *owner, void *taken, const GError *error, const GPtrArray *notices)
{
    Workbench *workbench = owner;
    UiContext *ui = &workbench->ui;
    ExperimentResult *result = taken;
    ui->experiment = NULL;
    for (unsigned i = 0; i < notices->len; i++)
        ui_notice(ui, "%s", (const char *)notices->pdata[i]);
    if (error_is(error, ERROR_CANCELLED))
        ui_message(ui, "Stopped the tests.");
    else if (error)
        ui_error(ui, error);
    if (!result)
        return;

    ui_message(ui, "%s", result->words);
    workbench->news = MAX(workbench->news, result->action == ACTION_RERUN ? NEWS_RUN : NEWS_RESULT);
    workbench->wants_verdict =
        result->action != ACTION_TRY && workbench->keys == ui->experiment_keys;
    result_free(result);
}

/* A pane that shows hunks chooses among them; any other row stands for its commit. */
static TryoutChoice choice_of(const Pane *pane)
{
    TryoutChoice choice = { 0 };
    Place place = pane_place(pane, pane->cursor);
    if (pane->ops->choose && filter_shows(pane, pane->cursor))
        pane->ops->choose(pane, pane->cursor, &choice);
    else if (!place.function && !pane->is_plain_text)
        choice.commit = place.commit;
    return choice;
}

/* Only those that shape a recording, since the title may be a stranger's and is not shown. */
static Request *recording_options(const Run *run)
{
    static const Option kept[] = { OPTION_FULL_STACKS, OPTION_CASE, OPTION_TIMEOUT };
    g_autofree char *line = g_strconcat("culprit ", run_request_line(run), NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(Request) earlier =
        g_shell_parse_argv(line, NULL, &words, NULL) ? parse_arguments(words, NULL) : NULL;
    bool has_stalled = earlier && earlier->command == command_find("why");
    Request *options = request_new(command_find(has_stalled ? "why" : "run"));
    for (size_t i = 0; earlier && i < G_N_ELEMENTS(kept); i++)
        for (unsigned value = 0; value < earlier->values[kept[i]]->len; value++)
            request_add(options, kept[i], earlier->values[kept[i]]->pdata[value], NULL);
    return options;
}

bool experiments_check(const Workbench *workbench, Action action, GError **error)
{
    const UiContext *ui = &workbench->ui;
    if (ui->experiment)
        return error_set(error, ERROR_BUSY, "The tests are running already. %s stops them.",
                         ui_key(ui, ACTION_STOP));
    if (pane_is_consent(workbench_focused(workbench)))
        return error_set(error, ERROR_USAGE, "Answer this question first.");
    if (!ui->recording)
        return error_set(error, ERROR_USAGE,
                         "No command is recorded; culprit run -- make check records one.");
    if (!app_repo(ui->app, NULL))
        return error_set(error, ERROR_USAGE, "A private copy needs a repository.");
    if (action != ACTION_RERUN && ui->recording->outcome != RUN_RED)
        return error_set(error, ERROR_USAGE,
                         "Run %" G_GINT64_FORMAT " did not fail. %s runs the tests again.",
                         ui->recording->id, ui_key(ui, ACTION_RERUN));

    TryoutChoice choice = choice_of(workbench_focused(workbench));
    return action != ACTION_TRY || oid_is_set(&choice.commit) ||
           error_set(error, ERROR_USAGE, "%s needs a commit, or a hunk of one.",
                     ui_key(ui, action));
}

void experiments_start(Workbench *workbench, Action action)
{
    static const TaskOps ops = { work, (GDestroyNotify)experiment_input_free,
                                 (GDestroyNotify)result_free, .on_news = on_news };
    UiContext *ui = &workbench->ui;
    Run *run = ui->recording;
    Session *session = app_session(ui->app, SESSION_EXISTING, NULL);
    if (ui->agreed_run != run->id && !(session && session_owns_run(session, run->id))) {
        workbench_open(workbench, consent_pane_new(ui, run, action));
        return;
    }

    ExperimentInput wanted = { run_ref(run), action, choice_of(workbench_focused(workbench)),
                               recording_options(run) };
    investigations_forget(app_investigations(ui->app));
    ui->experiment =
        tasks_start(ui->tasks, &ops, g_memdup2(&wanted, sizeof wanted), on_done, workbench);
    ui->experiment_keys = workbench->keys;
    ui_message(ui, "In a private copy: %s", run->command);
}
