#include "app/failure.h"

#include "base/pattern.h"

#define REPORTED_LINES 5
#define REPORTED_PLACES 3
#define REPORTED_SUSPECTS 2
#define ROWS "100"

/* The folders of a path: two or more, or one before a file's name, so that "read/write" is none. */
#define FOLDER "[\\w.@+~-]*+/"
#define FOLDERS "(?<![\\w.@+~/-])(?:(?:" FOLDER "){2,}+|" FOLDER "(?=[\\w+-]++\\.\\w))"

json_t *failure_result(App *app, const char *command, int64_t run, int64_t *used, Job *job,
                       GError **error)
{
    g_autoptr(Request) request = request_new(command_find(command));
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run);
    request_set(request, OPTION_NO_SESSION, "");
    request_set(request, OPTION_TOP, ROWS);
    if (run)
        request_set(request, OPTION_RUN, number);

    Session *session = app_session(app, SESSION_EXISTING, NULL);
    g_auto(SavedResult) saved = { 0 };
    if (session && run && session_load_result(session, command, run, &saved, NULL) &&
        saved.answer) {
        if (used)
            *used = run;
        return g_steal_pointer(&saved.answer);
    }

    g_autoptr(GError) cause = NULL;
    g_autoptr(Answer) answer = command_run(app, request, job, &cause);
    if (error_is(cause, ERROR_CANCELLED) || error_is(cause, ERROR_DAMAGED))
        error_pass(error, &cause);
    if (answer && used)
        *used = answer->run->source;
    return answer ? json_incref(answer->json) : NULL;
}

static void append_crash(GString *text, const json_t *crash)
{
    g_string_append_printf(text, "%s\n", json_get_text(crash, "cause"));
    const json_t *places = json_object_get(crash, "places");
    for (size_t i = 0; i < MIN(json_array_size(places), REPORTED_PLACES); i++) {
        const json_t *place = json_array_get(places, i);
        g_autofree char *file = g_path_get_basename(json_get_text(place, "path"));
        g_string_append_printf(text, "%s %s\n", json_get_text(place, "function"), file);
    }
}

char *failure_as_report(const json_t *log, const json_t *suspects)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const json_t *crash = json_array_get(json_object_get(log, "crashes"), 0);
    if (crash)
        append_crash(text, crash);

    const json_t *lines = json_object_get(log, "lines");
    for (size_t i = 0; i < MIN(json_array_size(lines), REPORTED_LINES); i++) {
        const json_t *line = json_array_get(lines, i);
        if (!i || json_is_true(json_object_get(line, "stands_out")))
            g_string_append_printf(text, "%s\n", json_get_text(line, "message"));
    }

    g_autoptr(GPtrArray) names = failure_suspects(suspects, REPORTED_SUSPECTS);
    for (unsigned i = 0; i < names->len; i++) {
        const char *colon = strchr(names->pdata[i], ':');
        g_string_append_printf(text, "%s\n", colon ? colon + 1 : "");
    }

    /* Where the build ran says nothing of the bug, yet a folder is named on line after line. */
    g_autoptr(Pattern) folders = pattern_builtin(FOLDERS);
    GString *report = g_string_new(NULL);
    pattern_replace(folders, slice_of_string(text), "", report);
    return g_string_free(report, false);
}

GPtrArray *failure_suspects(const json_t *suspects, size_t most)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const json_t *ranked = json_object_get(suspects, "suspects");
    for (size_t i = 0; i < MIN(json_array_size(ranked), most); i++)
        if (json_get_number(json_array_get(ranked, i), "score") > 0)
            g_ptr_array_add(names, g_strdup(json_get_text(json_array_get(ranked, i), "name")));
    return names;
}
