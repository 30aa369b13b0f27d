#include "report/session_report.h"

#include "base/date.h"

static const Column note_columns[] = {
    { "id", "note", CELL_NUMBER },
    { "created", "date", CELL_DAY },
    { "about", "about", CELL_CODE },
    { "text", "text", CELL_CODE },
    { 0 },
};

static const Column session_columns[] = {
    { "name", "name", CELL_CODE },
    { "current", "current", CELL_TEXT },
    { "updated", "updated", CELL_DAY },
    { "runs", "runs", CELL_NUMBER },
    { "notes", "notes", CELL_NUMBER },
    { "folder", "folder", CELL_CODE },
    { "path", NULL, CELL_CODE },
    { "error", "error", CELL_TEXT },
    { 0 },
};

static const Column run_columns[] = {
    { "run", "run", CELL_NUMBER },       { "created", "date", CELL_DAY },
    { "commit", "commit", CELL_COMMIT }, { "dirty", "dirty", CELL_TEXT },
    { "command", "command", CELL_CODE }, { "outcome", "outcome", CELL_TEXT },
    { "status", "status", CELL_NUMBER }, { 0 },
};

static json_t *line_or_null(uint32_t line)
{
    return line ? json_integer(line) : json_null();
}

static json_t *note_to_row(const Note *note)
{
    const Anchor *anchor = &note->anchor;
    g_autofree char *about = anchor_describe(anchor);
    json_t *json = json_pack("{s:I, s:s, s:o, s:o}", "id", (json_int_t)note->id, "created",
                             date_moment(note->created).text, "text", json_text(note->text),
                             "about", json_text(about));
    json_object_set_new(json, "commit", json_text(anchor->commit));
    json_object_set_new(json, "path", json_text(anchor->path));
    json_object_set_new(json, "function", json_text(anchor->function));
    json_object_set_new(json, "line", line_or_null(anchor->first_line));
    json_object_set_new(json, "last_line", line_or_null(anchor->last_line));
    json_object_set_new(json, "quote", json_text(anchor->quote));
    json_object_set_new(json, "stale", json_text(anchor->stale));
    return json;
}

json_t *notes_to_list(const Notes *notes)
{
    json_t *list = json_array();
    for (unsigned i = 0; notes && i < notes->all->len; i++)
        json_array_append_new(list, note_to_row(notes_at(notes, i)));
    return list;
}

json_t *notes_to_json(const Notes *notes)
{
    return json_pack("{s:o}", "notes", notes_to_list(notes));
}

json_t *note_to_json(const Note *note)
{
    return json_pack("{s:[o]}", "notes", note_to_row(note));
}

json_t *marks_to_list(const GArray *marks)
{
    json_t *list = json_array();
    for (unsigned i = 0; marks && i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "mark", mark_kind_name(mark->kind),
                            "subject", json_text(mark->subject), "name", json_text(mark->name),
                            "label", json_text(mark->label), "by", json_text(mark->by), "date",
                            json_text(date_moment(mark->created).text)));
    }
    return list;
}

static json_t *session_to_row(const ListedSession *session)
{
    const SessionSummary *summary = &session->summary;
    json_t *json = json_pack("{s:o, s:o, s:b}", "name", json_text(session->name), "path",
                             json_text(session->path), "current", session->is_current);
    if (session->error)
        json_object_set_new(json, "error", json_text(session->error->message));
    else
        json_object_update_new(
            json, json_pack("{s:o, s:s, s:I, s:I}", "folder", json_text(summary->folder), "updated",
                            date_moment(summary->updated).text, "runs", (json_int_t)summary->runs,
                            "notes", (json_int_t)summary->notes));
    return json;
}

json_t *sessions_to_json(const GArray *listed)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < listed->len; i++)
        json_array_append_new(list, session_to_row(&g_array_index(listed, ListedSession, i)));
    return json_pack("{s:o}", "sessions", list);
}

const char *run_outcome_name(const Run *run)
{
    static const char *const names[] = {
        [RUN_GREEN] = "green", [RUN_RED] = "red", [RUN_INTERRUPTED] = "interrupted"
    };
    return names[run->outcome];
}

static json_t *run_to_row(const Run *run)
{
    json_t *baselines = json_array();
    for (unsigned i = 0; i < run->baselines->len; i++)
        json_array_append_new(baselines, json_integer(g_array_index(run->baselines, int64_t, i)));
    return json_pack(
        "{s:I, s:s, s:o, s:o, s:b, s:s?, s:o?, s:o}", "run", (json_int_t)run->id, "created",
        date_moment(run->created).text, "command", json_text(run->title), "commit",
        json_text(run->commit), "dirty", run->is_dirty, "outcome", run_outcome_name(run), "status",
        run->outcome == RUN_OF_FILES ? NULL : json_integer(run->status), "baselines", baselines);
}

json_t *runs_to_json(const GPtrArray *runs)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < runs->len; i++)
        json_array_append_new(list, run_to_row(runs->pdata[i]));
    return json_pack("{s:o}", "runs", list);
}

json_t *message_to_json(const char *name, const char *path, const char *message)
{
    return json_pack("{s:o, s:o, s:o}", "name", json_text(name), "path", json_text(path), "message",
                     json_text(message));
}

static void describe_list(json_t *rows, const Column *columns, const char *if_empty,
                          Document *document)
{
    if (!json_array_size(rows))
        document_sentence(document, "%s", if_empty);
    document_table(document, columns, rows);
}

void notes_describe(const json_t *answer, Document *document)
{
    describe_list(json_object_get(answer, "notes"), note_columns,
                  "No notes yet. Add one with culprit note TEXT.", document);
}

void sessions_describe(const json_t *answer, Document *document)
{
    describe_list(json_object_get(answer, "sessions"), session_columns,
                  "No sessions yet. One starts with the first evidence or note.", document);
}

void runs_describe(const json_t *answer, Document *document)
{
    describe_list(json_object_get(answer, "runs"), run_columns,
                  "No runs yet. run, suspects, trace and log each add one.", document);
}

void message_describe(const json_t *answer, Document *document)
{
    document_sentence(document, "%s", json_get_text(answer, "message"));
}
