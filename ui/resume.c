/*
 * A tab's state is the view of its list, what
 * that list showed, and under "opened" the panes above it, as far as they can be made again.
 */
#include "ui/resume.h"

#include "app/evidence.h"
#include "app/parse.h"
#include "ui/core/workbench.h"
#include "ui/panes/empty_tab.h"
#include "ui/panes/panes.h"

/* So long after a key the view is saved, however many keys follow. */
#define SAVE_DELAY_MS 1000

#define EVIDENCE_KIND "evidence"

/* What is still to be put as the user left it, and what has been saved since. */
struct Resumption {
    json_t *awaited[TAB_COUNT];   /* a tab's saved state, until it is restored or out of date */
    unsigned restored[TAB_COUNT]; /* how many panes of that are */
    unsigned lists[TAB_COUNT];    /* the id of the list that it is for */
    bool is_announced;
    int64_t recording;   /* the session's newest when the panes were opened */
    Request *unanswered; /* what was being asked when the user left, and is asked again */
    int64_t passed_over; /* the traced fix's run, if the Trace tab shows the suspect commits */

    bool is_outdated[TAB_COUNT]; /* experiments have ended since the list was filled */

    size_t keys;     /* how many had been pressed when the view was last saved */
    gint64 deadline; /* for saving it again, in milliseconds; or 0 */
};

static json_t *working_folder(void)
{
    g_autofree char *folder = g_get_current_dir();
    return json_from_bytes(folder);
}

/* That of the present tab, or NULL. */
static json_t *unanswered_to_json(const Workbench *workbench)
{
    const GPtrArray *stack = workbench->stacks[workbench->tab];
    for (unsigned i = stack->len; i-- > 0;) {
        const Pane *pane = stack->pdata[i];
        if (pane->question && (!pane->error || error_is(pane->error, ERROR_CANCELLED))) {
            g_autofree char *line = request_describe(pane->question);
            return json_pack("{s:o, s:o}", "line", json_from_bytes(line), "folder",
                             working_folder());
        }
    }
    return NULL;
}

static bool are_at_hand(const GPtrArray *names, bool are_files)
{
    for (unsigned i = 0; i < names->len; i++)
        if ((are_files || g_str_equal(names->pdata[i], "-")) &&
            !g_file_test(names->pdata[i], G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            return false;
    return true;
}

/* A pipe has gone, and nothing may reach the network unless it is asked for afresh. */
static bool is_repeatable(const Request *request)
{
    const char *name = request->command->name;
    bool takes_files = tab_of(name) != tab_of("trace") || g_str_equal(name, "commits");
    return tab_of(name) < tab_of("report") && !request_has(request, OPTION_GITHUB) &&
           !request_has(request, OPTION_ASSIST) && are_at_hand(request->operands, takes_files) &&
           are_at_hand(request->values[OPTION_PASSED], true) &&
           are_at_hand(request->values[OPTION_FIXES], true);
}

/* NULL unless it can be asked here with nothing but the repository and plain files. */
static Request *unanswered_from_json(const json_t *json)
{
    g_autoptr(json_t) folder = working_folder();
    if (!json_equal(folder, json_object_get(json, "folder")))
        return NULL;

    g_autofree char *saved = json_to_bytes(json_object_get(json, "line"));
    g_autofree char *line = g_strconcat("culprit ", saved, NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(Request) request =
        g_shell_parse_argv(line, NULL, &words, NULL) ? parse_arguments(words, NULL) : NULL;
    return request && is_repeatable(request) ? g_steal_pointer(&request) : NULL;
}

static int64_t run_of(const Request *request)
{
    return request ? request_number(request, OPTION_RUN, 0) : 0;
}

/* As evidence_recall(), but a red recording that is newer needs no saved result. */
static Request *recall_commits(App *app, json_t **saved)
{
    g_autoptr(Request) request = evidence_recall(app, command_find("commits"), saved, NULL);
    int64_t named = app_reopened_run(app), red = evidence_latest_red(app, EVIDENCE_FAILED_LOG);
    if (named)
        red = evidence_beside(app, named, EVIDENCE_FAILED_LOG) == named ? named : 0;
    if (red <= run_of(request) || !app_repo(app, NULL))
        return g_steal_pointer(&request);

    g_clear_pointer(saved, json_decref);
    return evidence_request_about(app, "commits", red);
}

/*
 * Until a fix is traced, and again after a later failure, the tab shows the suspect commits. The
 * demo has a fix too, but tells its story from the failure, and goes on doing so when reopened.
 */
static void prefer_commits(Workbench *workbench, const json_t *view, Request **request,
                           json_t **saved)
{
    const UiContext *ui = &workbench->ui;
    g_autoptr(json_t) saved_commits = NULL;
    g_autoptr(Request) commits = recall_commits(ui->app, &saved_commits);
    bool is_demo = ui->command_line->command == command_find("demo");
    bool was_passed_over = run_of(*request) == json_get_integer(view, "passed_over");
    if (!commits || (run_of(commits) < run_of(*request) && !is_demo && !was_passed_over))
        return;

    workbench->resumption->passed_over = run_of(*request);
    g_clear_pointer(request, request_free);
    json_decref(*saved);
    *request = g_steal_pointer(&commits);
    *saved = g_steal_pointer(&saved_commits);
}

/* Lowers *@first_filled to @tab if that has a result. */
static Pane *recall_pane(Workbench *workbench, unsigned tab, const json_t *view,
                         unsigned *first_filled, GError **error)
{
    const TabSpec *spec = tab_spec(tab);
    if (tab == tab_of("report"))
        return verdict_pane_new(&workbench->ui);

    json_t *saved = NULL;
    Request *request =
        evidence_recall(workbench->ui.app, command_find(spec->command), &saved, error);
    if (tab == tab_of("similar")) {
        /* Its saved request is not run again, since that may have asked for the network. */
        *first_filled = request ? MIN(*first_filled, tab) : *first_filled;
        g_clear_pointer(&request, request_free);
        json_decref(saved);
        return similar_pane_new(&workbench->ui);
    }
    if (tab == tab_of("commits"))
        prefer_commits(workbench, view, &request, &saved);
    if (!request && tab == tab_of("fixes") && app_repo(workbench->ui.app, NULL))
        return question_pane_ask(&workbench->ui, recent_fixes_request(NULL), false);
    if (!request)
        return empty_tab_new(&workbench->ui, spec);

    *first_filled = MIN(*first_filled, tab);
    return question_pane_recall(&workbench->ui, request, saved, 0);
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

static int64_t latest_recording(App *app)
{
    g_autoptr(GPtrArray) runs = app_runs(app, NULL);
    return runs ? run_id(runs_latest(runs, LATEST_RECORDING)) : 0;
}

static bool has_news(const Workbench *workbench, const json_t *view)
{
    return workbench->resumption->recording > json_get_integer(view, "recording");
}

/* What has been recorded or proven since the user last looked is met at its verdict. */
static unsigned tab_to_resume(const Workbench *workbench, const json_t *view,
                              const Request *request)
{
    return tab_of(has_news(workbench, view) || request->command == command_find("demo") ||
                          request->command->face == FACE_PROOF
                      ? "report"
                      : json_get_text(view, "tab"));
}

bool resume_open(Workbench *workbench, const Request *request, GError **error)
{
    Session *session = app_session(workbench->ui.app, SESSION_EXISTING, NULL);
    g_autoptr(json_t) view = session ? session_load_view(session) : NULL;
    workbench->resumption = g_new0(Resumption, 1);
    workbench->resumption->recording = latest_recording(workbench->ui.app);
    ui_find_recording(&workbench->ui);
    bool is_plain = request->command == command_at(0) && !request_has(request, OPTION_RUN);
    if (is_plain && !has_news(workbench, view))
        workbench->resumption->unanswered =
            unanswered_from_json(json_object_get(view, "unanswered"));
    if (workbench->resumption->unanswered) {
        request = workbench->resumption->unanswered;
        g_autofree char *line = request_describe(request);
        ui_notice(&workbench->ui, "Resumed with %s.", line);
    }

    const char *name = request->command->name;
    unsigned asked = tab_of(name), first_filled = TAB_COUNT;

    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        g_autoptr(GError) cause = NULL;
        const char *command = tab_spec(tab)->command;
        if (!g_str_equal(command, name)) {
            workbench_push(workbench, tab,
                           recall_pane(workbench, tab, view, &first_filled, &cause));
            workbench->resumption->awaited[tab] = json_incref(json_object_get(view, command));
        }
        if (cause && asked == TAB_COUNT)
            return error_pass(error, &cause);
        if (tab == asked)
            workbench_push(workbench, tab, opening_pane(&workbench->ui, request));
        workbench->resumption->lists[tab] = workbench_list(workbench, tab)->id;
    }

    /* The rows that the user left are no longer those of the verdict. */
    if (request->command->face == FACE_PROOF)
        g_clear_pointer(&workbench->resumption->awaited[tab_of("report")], json_decref);

    unsigned last_seen = tab_to_resume(workbench, view, request);
    workbench->tab = asked < TAB_COUNT       ? asked
                     : last_seen < TAB_COUNT ? last_seen
                                             : first_filled % TAB_COUNT;
    workbench->resumption->is_announced = asked < TAB_COUNT ||
                                          request->command->face == FACE_PROOF ||
                                          workbench->tab != tab_of(json_get_text(view, "tab"));
    marking_load_notes(&workbench->ui);
    return true;
}

static const struct {
    const char *name;
    PaneMakeFunc make;
} kinds[] = { { "source", source_pane_new }, { "diff", diff_pane_new } };

static json_t *place_to_json(const Place *place)
{
    return json_pack("{s:s, s:o, s:o, s:I, s:b}", "commit", oid_hex(&place->commit).text, "path",
                     place->path ? json_from_bytes(place->path) : json_null(), "function",
                     json_text(place->function), "line", (json_int_t)place->line, "removed",
                     place->is_removed);
}

static Place place_from_json(const json_t *json)
{
    const json_t *path = json_object_get(json, "path");
    g_autofree char *bytes = json_is_string(path) ? json_to_bytes(path) : NULL;
    Place place = { .path = g_intern_string(bytes),
                    .function = json_string_value(json_object_get(json, "function")),
                    .line = (uint32_t)json_get_integer(json, "line"),
                    .is_removed = json_is_true(json_object_get(json, "removed")) };
    oid_parse(slice_of(json_get_text(json, "commit")), &place.commit);
    return place;
}

/* NULL if the pane cannot be made again. */
static json_t *opened_to_json(const Pane *pane)
{
    const char *kind = pane->was_preview && !pane->is_fleeting ? EVIDENCE_KIND : NULL;
    for (size_t i = 0; !kind && i < G_N_ELEMENTS(kinds); i++)
        kind = kinds[i].make == pane->make ? kinds[i].name : NULL;
    if (!kind)
        return NULL;

    View view = view_of(pane);
    json_t *json = view_to_json(&view);
    json_object_set_new(json, "kind", json_string(kind));
    json_object_set_new(json, "place", place_to_json(&pane->origin));
    return json;
}

/* May return NULL. */
static Pane *opened_from_json(const json_t *json, Pane *beneath)
{
    const char *kind = json_get_text(json, "kind");
    if (g_str_equal(kind, EVIDENCE_KIND))
        return beneath->preview ? pane_take_preview(beneath) : NULL;

    Place place = place_from_json(json_object_get(json, "place"));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kind, kinds[i].name))
            return kinds[i].make(beneath->ui, &place);
    return NULL;
}

/* A row only means the same in the same run or, without one, in the same list of the same state. */
static json_t *describe_list(const Workbench *workbench, const Pane *list)
{
    g_autofree char *text =
        g_strdup_printf("%s, %s, recording %" G_GINT64_FORMAT, list->title ? list->title : "",
                        workbench->location, workbench->resumption->recording);
    return json_text(text);
}

static bool is_same_list(const Workbench *workbench, const Pane *list, const json_t *state)
{
    g_autoptr(json_t) shows = describe_list(workbench, list);
    return list->run == json_get_integer(state, "run") &&
           (list->run || json_equal(shows, json_object_get(state, "shows")));
}

static json_t *name_of_row(const Pane *list, size_t row)
{
    g_autofree char *name = marking_name_of_row(list, row);
    return json_text(name);
}

/* The list may have been in another order. False if it no longer has the row that was selected. */
static bool find_selected(const Pane *list, const json_t *state, View *view)
{
    const json_t *selected = json_object_get(state, "selected");
    if (!json_is_string(selected))
        return true;

    for (size_t i = 0, count = pane_count(list); i < count; i++) {
        size_t row = (view->cursor + i) % count;
        g_autoptr(json_t) name = name_of_row(list, row);
        if (json_equal(name, selected)) {
            view->top = row - MIN(row, view->cursor - view->top);
            view->cursor = row;
            return true;
        }
    }
    return false;
}

static json_t *tab_to_json(const Workbench *workbench, unsigned tab)
{
    const GPtrArray *stack = workbench->stacks[tab];
    const Pane *list = workbench_list(workbench, tab);
    json_t *opened = json_array(), *next;
    for (unsigned i = 1; i < stack->len && (next = opened_to_json(stack->pdata[i])); i++)
        json_array_append_new(opened, next);

    View view = view_of(list);
    json_t *state = view_to_json(&view);
    json_object_set_new(state, "run", json_integer(list->run));
    json_object_set_new(state, "shows", describe_list(workbench, list));
    json_object_set_new(state, "selected", name_of_row(list, view.cursor));
    json_object_set_new(state, "opened", opened);
    return state;
}

/* Nothing more is restored on @tab. */
static void give_up(Resumption *resumption, unsigned tab)
{
    g_clear_pointer(&resumption->awaited[tab], json_decref);
}

static void restore_lists(Workbench *workbench)
{
    Resumption *resumption = workbench->resumption;
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = workbench_list(workbench, tab);
        if (list->id != resumption->lists[tab])
            give_up(resumption, tab); /* a typed command has replaced it */
        const json_t *state = resumption->awaited[tab];
        if (!state || resumption->restored[tab] || list->task || !pane_count(list))
            continue;

        View view = view_from_json(state);
        resumption->restored[tab] = 1;
        if (is_same_list(workbench, list, state) && find_selected(list, state, &view))
            view_restore(list, &view);
        else
            give_up(resumption, tab);
    }
}

static void announce(Workbench *workbench)
{
    const Pane *pane = workbench_focused(workbench);
    View view = view_of(pane);
    g_autoptr(GString) text = g_string_new(tab_spec(workbench->tab)->title);
    if (pane != workbench_list(workbench, workbench->tab) && pane->title)
        g_string_append_printf(text, " > %s", pane->title);
    g_string_append_printf(text, ", %s %zu", view.log_line ? "line" : "row",
                           view.log_line ? view.log_line : view.cursor + 1);
    if (*view.filter && !view.is_lifted)
        g_string_append_printf(text, ", with the filter &%s", view.filter);

    if (!workbench->resumption->is_announced && !workbench->keys && !workbench->ui.message)
        ui_notice(&workbench->ui, "Resumed at %s.", text->str);
    workbench->resumption->is_announced = true;
}

/* Opens the next pane that was open on the present tab, if it is time; true if it did. */
static bool restore_opened(Workbench *workbench)
{
    Resumption *resumption = workbench->resumption;
    unsigned tab = workbench->tab, restored = resumption->restored[tab];
    Pane *beneath = workbench_focused(workbench);
    if (!resumption->awaited[tab] || !restored || !pane_count(beneath))
        return false;

    /* Once the user has taken over, nothing opens by itself. */
    const json_t *opened = json_object_get(resumption->awaited[tab], "opened");
    const json_t *state = json_array_get(opened, restored - 1);
    bool is_due = state && workbench->stacks[tab]->len == restored && !beneath->is_touched;
    Pane *pane = is_due ? opened_from_json(state, beneath) : NULL;
    if (!pane) {
        give_up(resumption, tab);
        announce(workbench);
        return false;
    }

    View view = view_from_json(state);
    workbench_push(workbench, tab, pane);
    view_restore(pane, &view);
    resumption->restored[tab]++;
    return true;
}

static void refill(Workbench *workbench, unsigned tab)
{
    Session *session = app_session(workbench->ui.app, SESSION_EXISTING, NULL);
    g_autoptr(json_t) view =
        json_pack("{s:I}", "passed_over", (json_int_t)workbench->resumption->passed_over);
    unsigned first_filled = TAB_COUNT;
    if (session)
        workbench_replace(workbench, tab, recall_pane(workbench, tab, view, &first_filled, NULL));
    workbench->resumption->is_outdated[tab] = false;
}

static void take_news(Workbench *workbench)
{
    UiContext *ui = &workbench->ui;
    Resumption *resumption = workbench->resumption;
    if (workbench->news == NEWS_RUN) {
        ui->has_recorded = true;
        app_reopen_latest(ui->app);
        resumption->recording = latest_recording(ui->app);
    }
    investigations_forget(app_investigations(ui->app));
    marking_load_notes(ui);
    ui_find_recording(ui);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        resumption->is_outdated[tab] |=
            workbench->news == NEWS_RUN || tab == tab_of("commits") || tab == tab_of("report");

    if (workbench->wants_verdict)
        refill(workbench, workbench->tab = tab_of("report"));
    workbench->news = NEWS_NONE;
}

/* No row changes under a prompt, and a list waits until what was opened from it is closed. */
static void refresh(Workbench *workbench)
{
    if (workbench->prompt.label)
        return;
    if (workbench->news)
        take_news(workbench);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        if (workbench->resumption->is_outdated[tab] && workbench->stacks[tab]->len == 1)
            refill(workbench, tab);
}

void resume_settle(Workbench *workbench)
{
    refresh(workbench);
    workbench_update_lists(workbench);
    restore_lists(workbench);
    do
        workbench_settle(workbench);
    while (restore_opened(workbench));
}

void resume_save(Workbench *workbench)
{
    Resumption *resumption = workbench->resumption;
    g_autoptr(json_t) unanswered = unanswered_to_json(workbench);
    Session *session =
        app_session(workbench->ui.app, unanswered ? SESSION_CREATE : SESSION_EXISTING, NULL);
    if (!session)
        return;

    g_autoptr(json_t) view = session_load_view(session);
    view = view ? view : json_object();
    g_autoptr(json_t) before = json_deep_copy(view);
    json_object_set_new(view, "tab", json_string(tab_spec(workbench->tab)->command));
    json_object_set_new(view, "recording", json_integer(workbench->resumption->recording));
    json_object_set_new(view, "passed_over", json_integer(resumption->passed_over));
    json_object_set(view, "unanswered", unanswered ? unanswered : json_null());

    /* A tab whose result was never shown, or is not yet as it was, keeps what it had. */
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        const Pane *list = workbench_list(workbench, tab);
        if (pane_count(list) && !list->task && (!resumption->awaited[tab] || list->is_touched))
            json_object_set_new(view, tab_spec(tab)->command, tab_to_json(workbench, tab));
    }
    if (!json_equal(view, before))
        session_save_view(session, view, NULL);
}

/* The session of a demo that was given no folder goes when the workbench does. */
static bool is_kept(const UiContext *ui)
{
    const Request *request = ui->command_line;
    return !(request->command == command_find("demo") && !request->operands->len) &&
           app_session(ui->app, SESSION_EXISTING, NULL);
}

int resume_tick(Workbench *workbench)
{
    Resumption *resumption = workbench->resumption;
    workbench->is_kept = workbench->is_kept || is_kept(&workbench->ui);

    /* A question in hand may hold the session, and keys must not wait for that. */
    if (!workbench->is_kept || resumption->keys == workbench->keys ||
        workbench_list(workbench, workbench->tab)->task)
        return TICK_NEVER;

    gint64 now = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
    if (!resumption->deadline)
        resumption->deadline = now + SAVE_DELAY_MS;
    if (now < resumption->deadline)
        return (int)(resumption->deadline - now);

    resume_save(workbench);
    resumption->keys = workbench->keys;
    resumption->deadline = 0;
    return TICK_NEVER;
}

void resume_free(Resumption *resumption)
{
    g_clear_pointer(&resumption->unanswered, request_free);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        give_up(resumption, tab);
    g_free(resumption);
}
