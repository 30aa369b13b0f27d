/* With no command and no terminal, culprit prints what the session has found so far. */
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "report/overview_report.h"

/* A recording that cannot be ranked, as when no test in it failed, hides nothing else. */
static bool answer_afresh(App *app, Request *recalled, const Request *request, json_t **json,
                          Job *job, GError **error)
{
    request_set(recalled, OPTION_QUIET, "");
    if (request_has(request, OPTION_TOP))
        request_set(recalled, OPTION_TOP, request_text(request, OPTION_TOP));

    g_autoptr(GError) cause = NULL;
    g_autoptr(Answer) answer = command_run(app, recalled, job, &cause);
    if (error_is(cause, ERROR_CANCELLED))
        return error_pass(error, &cause);
    if (cause)
        job_notice(job, "no %s for run %s: %s", recalled->command->name,
                   request_text(recalled, OPTION_RUN), cause->message);
    *json = answer ? json_incref(answer->json) : NULL;
    return true;
}

static bool add_part(App *app, const Request *request, const Command *command, GArray *parts,
                     Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    json_t *json = NULL;
    g_autoptr(Request) recalled = evidence_recall(app, command, &json, &cause);
    if (cause)
        return error_pass(error, &cause);
    if (recalled && !json && !answer_afresh(app, recalled, request, &json, job, error))
        return false;

    if (json) {
        command_cut(command, json, request_top(request));
        OverviewPart part = { command->name, request_number(recalled, OPTION_RUN, 0), json };
        g_array_append_val(parts, part);
    }
    return true;
}

static void part_clear(void *part)
{
    json_decref(((OverviewPart *)part)->answer);
}

bool command_reopen(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(Notes) notes = NULL;
    g_autoptr(GPtrArray) runs = app_notes(app, &notes, job, error) ? app_runs(app, error) : NULL;
    if (!runs)
        return false;

    const char *named = app_named_session(app);
    if (named && !g_file_test(named, G_FILE_TEST_EXISTS))
        job_notice(job, "the session %s does not exist yet", named);

    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(OverviewPart));
    g_array_set_clear_func(parts, part_clear);
    for (size_t i = 0; command_at(i); i++)
        if (!add_part(app, request, command_at(i), parts, job, error))
            return false;
    answer->json = overview_to_json(parts, notes, runs_latest(runs, LATEST_RECORDING));
    return true;
}
