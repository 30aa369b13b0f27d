#include "app/commands/commands.h"
#include "base/save.h"
#include "base/text.h"
#include "report/session_report.h"
#include "session/export.h"

typedef struct {
    App *app;
    const Request *request;
    const char *operand;
    Answer *answer;
    Job *job;
} Call;

typedef struct {
    Subcommand usage;
    bool (*run)(const Call *call, GError **error);
} SessionAction;

/* Takes @message. */
static bool report(const Call *call, const char *path, char *message)
{
    g_autofree char *name = session_dir_name(path);
    call->answer->json = message_to_json(name, path, message);
    g_free(message);
    return true;
}

static bool summarise(const char *path, SessionSummary *summary, GError **error)
{
    g_autoptr(Session) session = session_open_unchanged(path, error);
    return session && session_summarise(session, summary, error);
}

static void listed_clear(void *data)
{
    ListedSession *listed = data;
    g_free(listed->name);
    session_summary_clear(&listed->summary);
    g_clear_error(&listed->error);
}

static char *current_session(App *app)
{
    const char *named = app_named_session(app);
    return named ? g_strdup(named) : session_dir_current(app_session_dir(app));
}

static bool list_sessions(const Call *call, GError **error G_GNUC_UNUSED)
{
    const SessionDir *dir = app_session_dir(call->app);
    g_autofree char *current = current_session(call->app);
    g_autoptr(GPtrArray) paths = session_dir_list(dir);
    if (current && g_file_test(current, G_FILE_TEST_EXISTS) &&
        !g_ptr_array_find_with_equal_func(paths, current, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(current));

    g_autoptr(GArray) sessions = g_array_new(false, false, sizeof(ListedSession));
    g_array_set_clear_func(sessions, listed_clear);
    for (unsigned i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i];
        ListedSession listed = { session_dir_name(path), path, g_strcmp0(path, current) == 0 };
        summarise(path, &listed.summary, &listed.error);
        g_array_append_val(sessions, listed);
    }
    call->answer->json = sessions_to_json(sessions);
    call->answer->describe = sessions_describe;
    return true;
}

static bool list_runs(const Call *call, GError **error)
{
    g_autoptr(GPtrArray) runs = app_runs(call->app, error);
    if (!runs)
        return false;
    call->answer->json = runs_to_json(runs);
    call->answer->describe = runs_describe;
    return true;
}

static bool make_current(const Call *call, const char *path, GError **error)
{
    g_autoptr(Session) session = session_open(path, app_folder(call->app), error);
    if (!session || !session_dir_choose(app_session_dir(call->app), path, error))
        return false;

    if (app_named_session(call->app))
        job_notice(call->job, "--session and CULPRIT_SESSION still override the current session");
    g_autofree char *name = session_dir_name(path);
    return report(call, path,
                  g_strdup_printf("%s is now the session of %s.", name, app_folder(call->app)));
}

static bool new_session(const Call *call, GError **error)
{
    g_autofree char *path = session_dir_reserve(app_session_dir(call->app), error);
    bool ok = path && make_current(call, path, error);
    if (path && !ok)
        db_remove(path, NULL);
    return ok;
}

static bool copy_session(const char *from, const char *to, GError **error)
{
    g_autoptr(Input) input = input_open(from, NULL, error);
    if (input && !input_size(input))
        return error_set(error, ERROR_FAILED, "it is empty");
    g_autoptr(Session) copy =
        input && save_input(input, to, error) ? session_open(to, NULL, error) : NULL;
    return copy && session_check(copy, error);
}

/* A session from elsewhere is copied to our folder, so that the file as it came stays untouched. */
static bool import_session(const Call *call, GError **error)
{
    g_autofree char *path = session_dir_reserve(app_session_dir(call->app), error);
    if (!path)
        return false;

    g_autoptr(GError) cause = NULL;
    if (copy_session(call->operand, path, &cause) && make_current(call, path, &cause))
        return true;

    db_remove(path, NULL);
    g_autoptr(GString) message = g_string_new(cause->message);
    g_string_replace(message, path, "its copy", 0);
    if (error_is(cause, ERROR_DAMAGED))
        g_string_truncate(message, strcspn(message->str, ";"));
    return error_set(error, ERROR_FAILED, "cannot open %s: %s", call->operand, message->str);
}

static bool open_session(const Call *call, GError **error)
{
    if (g_file_test(call->operand, G_FILE_TEST_IS_REGULAR))
        return import_session(call, error);
    g_autofree char *path = session_dir_find(app_session_dir(call->app), call->operand, error);
    return path && make_current(call, path, error);
}

static bool export_damaged(const Call *call, const char *path, GError **error)
{
    g_autofree char *damaged = current_session(call->app);
    g_autofree char *losses = session_export_damaged(damaged, path, call->job, error);
    if (!losses)
        return false;

    g_autofree char *outcome = *losses ? g_strconcat("some of these may be lost: ", losses, NULL)
                                       : g_strdup("all its rows could be read");
    job_notice(call->job, "%s is damaged; %s", damaged, outcome);
    return report(
        call, path,
        g_strdup_printf("Exported to %s, with likely secrets masked. The session is damaged; %s.",
                        call->operand, outcome));
}

static bool export_session(const Call *call, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Session *session = app_session(call->app, SESSION_EXISTING, &cause);
    g_autofree char *path = g_canonicalize_filename(call->operand, NULL);
    if (session && session_export(session, path, call->job, &cause))
        return report(call, path,
                      g_strdup_printf("Exported to %s, with likely secrets masked. "
                                      "culprit session open FILE opens it.",
                                      call->operand));
    if (error_is(cause, ERROR_DAMAGED))
        return export_damaged(call, path, error);
    return error_pass(error, &cause);
}

static void append_count(GString *list, int64_t count, const char *noun)
{
    if (count)
        g_string_append_printf(list, "%s%" G_GINT64_FORMAT " %s%s", list->len ? ", " : "", count,
                               noun, text_plural((size_t)count));
}

/* Results can be worked out again, but what the user wrote and decided cannot. */
static bool check_expendable(const char *path, const char *name, GError **error)
{
    g_auto(SessionSummary) summary = { 0 };
    if (!summarise(path, &summary, NULL))
        return error_set(error, ERROR_FAILED,
                         "%s cannot be read, and may hold notes; add --force to delete it", name);

    g_autoptr(GString) work = g_string_new(NULL);
    append_count(work, summary.notes, "note");
    append_count(work, summary.marks, "mark");
    append_count(work, summary.pins, "pin");
    return !work->len ||
           error_set(error, ERROR_FAILED, "%s has %s; add --force to delete it", name, work->str);
}

static bool delete_session(const Call *call, GError **error)
{
    g_autofree char *path = session_dir_find(app_session_dir(call->app), call->operand, error);
    bool is_forced = request_has(call->request, OPTION_FORCE);
    if (!path || !(is_forced || check_expendable(path, call->operand, error)) ||
        !db_remove(path, error))
        return false;
    return report(
        call, path,
        g_strdup_printf("Deleted %s. culprit session open NAME chooses another.", call->operand));
}

static const SessionAction actions[] = {
    { { "list", "", "List the sessions" }, list_sessions },
    { { "runs", "", "List this session's runs" }, list_runs },
    { { "new", "", "Start an empty session" }, new_session },
    { { "open", "NAME|FILE", "Switch to another session, or to a copy of an exported one" },
      open_session },
    { { "export", "FILE", "Write a copy to share, with likely secrets masked" }, export_session },
    { { "delete", "NAME", "Delete a session", .options = TAKES(FORCE) }, delete_session },
};

const Subcommand *session_subcommand(size_t index)
{
    return index < G_N_ELEMENTS(actions) ? &actions[index].usage : NULL;
}

bool command_session(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    const GPtrArray *operands = request->operands;
    size_t index;
    if (!command_find_subcommand(request, &index, error))
        return false;

    const Subcommand *usage = &actions[index].usage;
    Call call = { app, request, operands->len > 1 ? operands->pdata[1] : NULL, answer, job };
    if (!*usage->operands != !call.operand)
        return error_set(error, ERROR_USAGE, "session %s takes %s", usage->name,
                         *usage->operands ? usage->operands : "no argument");
    return actions[index].run(&call, error);
}
