#include "app/commands/commands.h"
#include "base/date.h"
#include "report/session_report.h"

static bool add_note(App *app, const GPtrArray *words, Answer *answer, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < words->len; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", (const char *)words->pdata[i]);
    if (!slice_trim(slice_of_string(text)).len)
        return error_set(error, ERROR_USAGE, "the note is empty; write culprit note TEXT");

    Session *session = app_session(app, SESSION_CREATE, error);
    Note note = { .created = date_now(), .text = text->str };
    if (!session || !session_add_note(session, &note, error))
        return false;
    answer->json = note_to_json(&note);
    return true;
}

static bool list_notes(App *app, Answer *answer, Job *job, GError **error)
{
    g_autoptr(Notes) notes = NULL;
    if (!app_notes(app, &notes, job, error))
        return false;
    answer->json = notes_to_json(notes);
    return true;
}

bool command_note(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    return request->operands->len ? add_note(app, request->operands, answer, error)
                                  : list_notes(app, answer, job, error);
}
