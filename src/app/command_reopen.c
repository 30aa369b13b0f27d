/* With no command and no terminal, culprit prints what the session has found so far. */
#include "app/commands.h"
#include "app/evidence.h"
#include "report/session_report.h"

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
    for (size_t i = 0; command_at(i); i++) {
        g_autoptr(GError) cause = NULL;
        json_t *saved = NULL;
        g_autoptr(Request) recalled = evidence_recall(app, command_at(i), &saved, &cause);
        if (cause)
            return error_pass(error, &cause);
        command_cut(command_at(i), saved, request_top(request));
        if (recalled)
            json_object_set_new(answer->json, command_at(i)->name, saved);
    }
    json_object_update(answer->json, notes->json);
    return true;
}

void investigation_describe(const json_t *answer, Document *document)
{
    for (size_t i = 0; command_at(i); i++) {
        const json_t *saved = json_object_get(answer, command_at(i)->name);
        if (saved)
            command_at(i)->describe(saved, document);
    }

    if (json_array_size(json_object_get(answer, "notes"))) {
        document_heading(document, "Notes");
        notes_describe(answer, document);
    }
    if (!document->len)
        document_sentence(document, "Nothing has been investigated here yet. "
                                    "Try culprit demo, or see culprit --help.");
}
