#include "ui/resume.h"

#include "app/evidence.h"
#include "session/recordings.h"
#include "ui/empty_tab.h"
#include "ui/panes/panes.h"
#include "ui/unanswered.h"

static int64_t run_of(const Request *request)
{
    return request ? request_number(request, OPTION_RUN, 0) : 0;
}

/* As evidence_recall(), but a red recording that is newer needs no saved result. */
static Request *recall_commits(App *app, json_t **saved)
{
    g_autoptr(Request) request = evidence_recall(app, command_find("commits"), saved, NULL);
    json_t *saved_log = NULL;
    g_autoptr(Request) log = evidence_recall(app, command_find("log"), &saved_log, NULL);
    json_decref(saved_log);

    Session *session = app_session(app, SESSION_EXISTING, NULL);
    int64_t red = 0;
    if (session)
        session_newest_red(session, EVIDENCE_FAILED_LOG, &red, NULL);
    if (app_reopened_run(app))
        red = run_of(log);
    if (red <= run_of(request) || !app_repo(app, NULL))
        return g_steal_pointer(&request);

    g_clear_pointer(saved, json_decref);
    return request_about_run(app, "commits", red);
}

/*
 * Until a fix is traced, and again after a later failure, the tab shows the suspect commits. The
 * demo has a fix too, but tells its story from the failure, and goes on doing so when reopened.
 */
static void prefer_commits(Bench *bench, const json_t *view, Request **request, json_t **saved)
{
    const UiContext *ui = &bench->ui;
    g_autoptr(json_t) saved_commits = NULL;
    g_autoptr(Request) commits = recall_commits(ui->app, &saved_commits);
    bool is_demo = ui->command_line->command == command_find("demo");
    bool was_passed_over = run_of(*request) == json_get_integer(view, "passed_over");
    if (!commits || (run_of(commits) < run_of(*request) && !is_demo && !was_passed_over))
        return;

    bench->resumption.passed_over = run_of(*request);
    g_clear_pointer(request, request_free);
    json_decref(*saved);
    *request = g_steal_pointer(&commits);
    *saved = g_steal_pointer(&saved_commits);
}

/* Lowers *@first_filled to @tab if that has a result. */
static Pane *recall_pane(Bench *bench, unsigned tab, const json_t *view, unsigned *first_filled,
                         GError **error)
{
    const TabSpec *spec = tab_spec(tab);
    if (tab == tab_of("report"))
        return verdict_pane_new(&bench->ui);

    json_t *saved = NULL;
    Request *request = evidence_recall(bench->ui.app, command_find(spec->command), &saved, error);
    if (tab == tab_of("similar")) {
        /* Its saved request is not run again, since that may have asked for the network. */
        *first_filled = request ? MIN(*first_filled, tab) : *first_filled;
        g_clear_pointer(&request, request_free);
        json_decref(saved);
        return similar_pane_new(&bench->ui);
    }
    if (tab == tab_of("commits"))
        prefer_commits(bench, view, &request, &saved);
    if (!request && tab == tab_of("fixes") && app_repo(bench->ui.app, NULL))
        return question_pane_ask(&bench->ui, recent_fixes_request(NULL), false);
    if (!request)
        return empty_tab_new(&bench->ui, spec);

    *first_filled = MIN(*first_filled, tab);
    return question_pane_recall(&bench->ui, request, saved, 0);
}

/* Only what the command line asks is so essential that its failure ends the workbench. */
static Pane *asking_pane(UiContext *ui, const Request *request)
{
    bool is_essential = request == ui->command_line;
    if (request->command == command_find("log") && is_essential)
        return log_pager_new(ui, request_copy(request));
    if (request->command == command_find("similar"))
        return similar_pane_ask(ui, request_copy(request), is_essential);

    /* "trace" with nothing to trace offers the recent fixes. */
    bool offers_fixes = request->command == command_find("trace") && !request->operands->len &&
                        !request_has(request, OPTION_FIXES) && !request_has(request, OPTION_RUN) &&
                        !request_has(request, OPTION_UNCOMMITTED);
    return question_pane_ask(
        ui, offers_fixes ? recent_fixes_request(request) : request_copy(request), is_essential);
}

static Pane *opening_pane(UiContext *ui, const Request *request)
{
    Pane *pane = asking_pane(ui, request);
    if (request->operands->len || request_has(request, OPTION_QUERY) ||
        request_has(request, OPTION_FIXES))
        pane->question = request;
    return pane;
}

static int64_t latest_recording(Session *session)
{
    Latest latest = { 0 };
    if (session)
        session_latest_recording(session, &latest, NULL);
    return latest.run;
}

static bool has_news(const Bench *bench, const json_t *view)
{
    return bench->recording > json_get_integer(view, "recording");
}

/* What has been recorded since the user last looked is met at its verdict. */
static unsigned tab_to_resume(const Bench *bench, const json_t *view, const Request *request)
{
    return tab_of(has_news(bench, view) || request->command == command_find("demo")
                      ? "report"
                      : json_get_text(view, "tab"));
}

bool resume_open(Bench *bench, const Request *request, GError **error)
{
    Session *session = app_session(bench->ui.app, SESSION_EXISTING, NULL);
    g_autoptr(json_t) view = session ? session_load_view(session) : NULL;
    bench->recording = latest_recording(session);
    bool is_plain = request->command == command_at(0) && !request_has(request, OPTION_RUN);
    if (is_plain && !has_news(bench, view))
        bench->resumption.unanswered = unanswered_from_json(json_object_get(view, "unanswered"));
    if (bench->resumption.unanswered) {
        request = bench->resumption.unanswered;
        g_autofree char *line = request_describe(request);
        ui_mention(&bench->ui, "Resumed with %s.", line);
    }

    const char *name = request->command->name;
    unsigned asked = tab_of(name), first_filled = TAB_COUNT;

    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        g_autoptr(GError) cause = NULL;
        const char *command = tab_spec(tab)->command;
        if (!g_str_equal(command, name)) {
            bench_push(bench, tab, recall_pane(bench, tab, view, &first_filled, &cause));
            bench->resumption.awaited[tab] = json_incref(json_object_get(view, command));
        }
        if (cause && asked == TAB_COUNT)
            return error_pass(error, &cause);
        if (tab == asked)
            bench_push(bench, tab, opening_pane(&bench->ui, request));
    }

    unsigned last_seen = tab_to_resume(bench, view, request);
    bench->tab = asked < TAB_COUNT       ? asked
                 : last_seen < TAB_COUNT ? last_seen
                                         : first_filled % TAB_COUNT;
    bench->resumption.is_announced =
        asked < TAB_COUNT || bench->tab != tab_of(json_get_text(view, "tab"));
    ui_load_notes(&bench->ui);
    return true;
}
