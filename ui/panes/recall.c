#include "ui/panes/recall.h"

Request *request_about_run(App *app, const char *command, int64_t run)
{
    Session *session = app_session(app, SESSION_EXISTING, NULL);
    g_auto(SavedResult) saved = { 0 };
    if (session && run)
        session_load_result(session, command, run, &saved, NULL);

    Request *request = request_from_json(command_find(command), saved.request);
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run);
    if (run)
        request_set(request, OPTION_RUN, number);
    request_set(request, OPTION_NO_SESSION, "");
    return request;
}

Request *request_for_verdict(App *app, const Request *command_line)
{
    Request *request = request_about_run(app, "report", app_reopened_run(app));
    for (Option option = OPTION_DIRECTORY; option <= OPTION_SESSION; option++)
        if (request_has(command_line, option))
            request_set(request, option, request_text(command_line, option));
    return request;
}

/* Its row of the session's @runs, unless it is a recording. */
static const json_t *row_of_files(const json_t *runs, int64_t id)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *row = json_array_get(runs, i);
        if (json_get_integer(row, "run") == id && !*json_get_text(row, "outcome"))
            return row;
    }
    return NULL;
}

int64_t run_beside(App *app, const Run *run, EvidenceKind kind)
{
    if (run_has(run, kind))
        return run->id;

    Session *session = app_session(app, SESSION_EXISTING, NULL);
    int64_t newest = 0;
    g_autoptr(json_t) runs = session && session_newest_run(session, kind, &newest, NULL)
                                 ? session_list_runs(session, NULL)
                                 : NULL;
    const json_t *one = row_of_files(runs, run->id), *other = row_of_files(runs, newest);
    bool belongs =
        one && other && g_str_equal(json_get_text(one, "commit"), json_get_text(other, "commit"));
    return belongs ? newest : 0;
}
