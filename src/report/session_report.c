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

json_t *note_to_json(const Note *note)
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

json_t *notes_to_json(const Notes *notes)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < notes->all->len; i++)
        json_array_append_new(list, note_to_json(notes_at(notes, i)));
    return list;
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
