#include "ui/commands/ask.h"

#include "app/parse.h"
#include "ui/commands/work.h"
#include "ui/panes/empty_tab.h"
#include "ui/panes/question.h"

/* The row of the commit that the user added last, or 0. */
static size_t row_of_added(App *app, const Request *request, const Answer *answer)
{
    const char *revision = request_text(request, OPTION_CANDIDATE);
    Oid added;
    if (!revision || !repo_resolve(app_repo(app, NULL), revision, &added, NULL))
        return 0;
    for (size_t row = 0; answer->trace && row < answer->trace->candidates->len; row++)
        if (oid_equal(&trace_candidate(answer->trace, row)->commit, &added))
            return row;
    for (size_t row = 0; answer->commits && row < answer->commits->ranked->len; row++)
        if (oid_equal(&suspect_commit_at(answer->commits, row)->commit, &added))
            return row;
    return 0;
}

static void show_answer(Workbench *workbench, unsigned typed_on, const Request *request,
                        void *result)
{
    Answer *answer = result;
    int64_t run = answer->run ? answer->run->id : 0;
    size_t row = row_of_added(workbench->ui.app, request, answer);
    Pane *pane = answer_pane_new(&workbench->ui, request, answer);
    pane->run = run;
    if (row)
        pane_jump(pane, row);

    /* A file's blame is evidence, and takes the place of no ranking. */
    bool is_blame = request->command == command_find("blame");
    unsigned tab = is_blame ? typed_on : tab_of(request->command->name);
    if (is_blame)
        workbench_push(workbench, tab, pane);
    else
        workbench_replace(workbench, tab, pane);

    /* A user who has gone to read something else is not pulled away from it. */
    if (workbench->tab == typed_on || workbench->tab == tab)
        workbench->tab = tab;
    else
        ui_message(&workbench->ui, "The result is in %s. Press %s to go there.",
                   tab_spec(tab)->title, ui_key(&workbench->ui, ACTION_TAB_1 + tab));
}

/* Reading the terminal, or a pipe that nobody writes to, would never end. */
static bool check_files(const GPtrArray *paths, bool must_exist, GError **error)
{
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_str_equal(path, "-"))
            return error_set(error, ERROR_USAGE, "standard input cannot be read here; name a file");
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            if (must_exist)
                return error_from_errno(error, "cannot open %s", path);
        } else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)) {
            return error_set(error, ERROR_USAGE, "%s is neither a file nor a folder", path);
        }
    }
    return true;
}

static bool check_request(const Request *request, GError **error)
{
    static const Option fixed[] = { OPTION_DIRECTORY, OPTION_SESSION, OPTION_FORMAT, OPTION_HELP,
                                    OPTION_VERSION };
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        if (request_has(request, fixed[i]))
            return error_set(error, ERROR_USAGE, "--%s works only on the shell's command line",
                             option_spec(fixed[i])->name);
    return check_files(request->operands, request->command == command_find("similar"), error) &&
           check_files(request->values[OPTION_PASSED], false, error) &&
           check_files(request->values[OPTION_FIXES], false, error);
}

/* Takes @taken. */
static bool ask(Workbench *workbench, const Typed *typed, Request *taken, GError **error)
{
    g_autoptr(Request) request = taken;
    if (!request || !check_request(request, error))
        return false;
    investigations_forget(app_investigations(workbench->ui.app));
    if (request->command != command_find("similar"))
        return command_task_start(workbench, typed->line, &request_task_ops,
                                  g_steal_pointer(&request), show_answer, error);

    /* That pane does its own searching, so it goes on top of the one that is there. */
    workbench->tab = tab_of("similar");
    workbench_open(workbench, similar_pane_ask(&workbench->ui, g_steal_pointer(&request), false));
    return true;
}

bool ask_as_typed(Workbench *workbench, const Typed *typed, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "culprit");
    g_strv_builder_addv(builder, (const char **)typed->words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    Request *request = parse_arguments(arguments, error);
    if (request && request->command == command_find("fixes") && !request->operands->len &&
        !request_has(request, OPTION_LIMIT)) {
        g_autoptr(Request) unlimited = request;
        request = recent_fixes_request(unlimited);
    }
    return ask(workbench, typed, request, error);
}

/* The run of the topmost pane of @tab that has one, or 0. */
static int64_t run_shown(const Workbench *workbench, unsigned tab)
{
    int64_t run = 0;
    for (unsigned i = workbench->stacks[tab]->len; !run && i-- > 0;)
        run = ((const Pane *)workbench->stacks[tab]->pdata[i])->run;
    return run;
}

/* What asked for the answer of @command that no session has; NULL if nothing did. */
static const Request *asked_before(const UiContext *ui, const Command *command)
{
    const Request *typed = command_task_recall(ui, command);
    return typed || ui->command_line->command != command ? typed : ui->command_line;
}

/* Asks again for what the tab of the command called @name shows, and keeps the new answer. */
static Request *request_again(Workbench *workbench, const char *name)
{
    int64_t run = run_shown(workbench, tab_of(name));
    const Request *before = run ? NULL : asked_before(&workbench->ui, command_find(name));
    Request *request =
        before ? request_copy(before) : evidence_request_about(workbench->ui.app, name, run);
    for (Option option = OPTION_FIRST_COMMON; option < OPTION_COUNT; option++)
        if (option != OPTION_RUN)
            g_ptr_array_set_size(request->values[option], 0);
    request_set(request, OPTION_QUIET, "");
    return request;
}

static bool shows_a_fix(const Workbench *workbench)
{
    int64_t run = run_shown(workbench, tab_of("trace"));
    Session *session = app_session(workbench->ui.app, SESSION_EXISTING, NULL);
    g_auto(SavedResult) saved = { 0 };
    if (!run || !session)
        return asked_before(&workbench->ui, command_find("trace")) != NULL;
    return session_load_result(session, "trace", run, &saved, NULL) && saved.run;
}

bool ask_again_with(Workbench *workbench, const Typed *typed, GError **error)
{
    const PromptCommand *command = typed->command;
    Option option = option_find(command->name);
    if (option == OPTION_ALGORITHM && !shows_a_fix(workbench))
        return error_set(error, ERROR_USAGE, "algorithm needs a fix; :trace REV names one");

    unsigned tab = tab_of(command->asks);
    if (pane_is_empty_tab(workbench_list(workbench, tab)))
        return error_set(error, ERROR_USAGE, "%s", workbench_list(workbench, tab)->remark);

    g_autoptr(Request) request = request_again(workbench, command->asks);
    if (command->kind == ARGUMENT_CHOICE)
        g_ptr_array_set_size(request->values[option], 0);
    if (option == OPTION_ALGORITHM)
        g_ptr_array_set_size(request->values[OPTION_DEPTH], 0);

    for (char **word = typed->words + 1; *word; word++)
        if (!request_add(request, option, *word, error))
            return false;
    return ask(workbench, typed, g_steal_pointer(&request), error);
}

bool ask_with_candidates(Workbench *workbench, const Typed *typed, GError **error)
{
    Repo *repo = app_repo(workbench->ui.app, error);
    g_autoptr(Request) request =
        request_again(workbench, shows_a_fix(workbench) ? "trace" : "commits");

    /* The session keeps the hash, since a branch moves on. */
    for (char **word = typed->words + 1; *word; word++) {
        Oid commit;
        if (!repo || !repo_resolve(repo, *word, &commit, error))
            return false;
        request_add(request, OPTION_CANDIDATE, oid_hex(&commit).text, NULL);
    }
    return ask(workbench, typed, g_steal_pointer(&request), error);
}
