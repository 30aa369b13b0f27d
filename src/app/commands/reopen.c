/* With no command and no terminal, culprit prints what the session has found so far. */
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "report/session_report.h"
#include "session/recordings.h"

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

/* Puts @command's result in @results, and the number of its run in @runs. */
static bool add_result(App *app, const Request *request, const Command *command, json_t *results,
                       json_t *runs, Job *job, GError **error)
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
        json_object_set_new(results, command->name, json);
        json_object_set_new(runs, command->name,
                            json_integer(request_number(recalled, OPTION_RUN, 0)));
    }
    return true;
}

static bool add_latest(App *app, json_t *results, json_t *runs, GError **error)
{
    Session *session = app_session(app, SESSION_EXISTING, NULL);
    Latest latest = { 0 };
    if (session && !session_latest_recording(session, &latest, error))
        return false;
    if (latest.run) {
        json_object_set_new(results, "latest",
                            json_pack("{s:I, s:s, s:i}", "run", (json_int_t)latest.run, "outcome",
                                      latest.is_green ? "green" : "red", "status", latest.status));
        json_object_set(results, "runs", runs);
    }
    return true;
}

bool command_reopen(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(Request) listing = request_new(command_find("note"));
    g_autoptr(Answer) notes = command_run(app, listing, job, error);
    if (!notes)
        return false;

    const char *named = app_named_session(app);
    if (named && !g_file_test(named, G_FILE_TEST_EXISTS))
        job_notice(job, "the session %s does not exist yet", named);

    answer->json = json_object();
    g_autoptr(json_t) runs = json_object();
    for (size_t i = 0; command_at(i); i++)
        if (!add_result(app, request, command_at(i), answer->json, runs, job, error))
            return false;
    json_object_update(answer->json, notes->json);
    return add_latest(app, answer->json, runs, error);
}

static void describe_latest(const json_t *answer, Document *document)
{
    static const struct {
        const char *command, *subject;
    } results[] = { { "suspects", "The suspects" }, { "log", "The log's lines" } };

    const json_t *latest = json_object_get(answer, "latest");
    if (!latest)
        return;
    json_int_t run = json_get_integer(latest, "run");
    document_sentence(document, "The latest run, %" JSON_INTEGER_FORMAT ", was %s.", run,
                      json_get_text(latest, "outcome"));
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        json_int_t shown = json_get_integer(json_object_get(answer, "runs"), results[i].command);
        if (shown && shown < run)
            document_sentence(document, "%s are those of the older run %" JSON_INTEGER_FORMAT ".",
                              results[i].subject, shown);
    }
}

void investigation_describe(const json_t *answer, Document *document)
{
    describe_latest(answer, document);
    for (size_t i = 0; command_at(i); i++) {
        const json_t *saved = json_object_get(answer, command_at(i)->name);
        if (saved)
            document_part(document, command_at(i)->name, command_at(i)->describe, saved);
    }

    if (json_array_size(json_object_get(answer, "notes"))) {
        document_heading(document, "Notes");
        document_part(document, "note", notes_describe, answer);
    }
    if (!document->len)
        document_sentence(document, "Nothing has been investigated here yet. "
                                    "Try culprit demo, or see culprit --help.");
}
