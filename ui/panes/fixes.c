/* A list of fixes, each with the trace of its origin. */
#include "szz/fix_list.h"
#include "ui/panes/panes.h"

typedef struct {
    Pane pane;
    Answer *answer;
    Request *request; /* what traces one of them, once it is named */
} FixesPane;

static const json_t *entry_at(const Pane *pane, size_t row)
{
    return json_array_get(((const FixesPane *)pane)->answer->json, row);
}

static size_t count(const Pane *pane)
{
    return json_array_size(((const FixesPane *)pane)->answer->json);
}

static void heading(const Pane *pane G_GNUC_UNUSED, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of("fix      origin   subject"));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const json_t *entry = entry_at(pane, row);
    const char *origin =
        json_string_value(json_array_get(json_object_get(entry, "inducing_commit_hash"), 0));
    const char *error = json_get_text(entry, "error");

    row_printf(out, ROLE_COMMIT, "%-*.*s  ", OID_SHORT_SIZE, OID_SHORT_SIZE,
               json_get_text(entry, FIX_KEY));
    row_printf(out, ROLE_COMMIT, "%-*.*s  ", OID_SHORT_SIZE, OID_SHORT_SIZE, origin ? origin : "-");
    row_begin_body(out);
    row_add(out, *error ? ROLE_ERROR : ROLE_TEXT,
            slice_of(*error ? error : json_get_text(entry, "fix_subject")));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    oid_parse(slice_of(json_get_text(entry_at(pane, row), FIX_KEY)), &out->commit);
}

static Pane *preview(Pane *pane, size_t row)
{
    Place place = pane_place(pane, row);
    if (!oid_is_set(&place.commit))
        return NULL;

    Request *request = request_copy(((FixesPane *)pane)->request);
    request_add_operand(request, oid_hex(&place.commit).text);
    return question_pane_ask(pane->desk, request, false);
}

static void clear(Pane *pane)
{
    answer_free(((FixesPane *)pane)->answer);
    request_free(((FixesPane *)pane)->request);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .clear = clear };

Pane *fixes_pane_new(Desk *desk, Answer *answer, const Request *request)
{
    FixesPane *self = pane_new(sizeof *self, &ops, desk);
    g_autoptr(json_t) options = request_to_json(request);
    self->answer = answer;
    self->request = request_from_json(command_find("trace"), options);

    /* Looking through the list adds no runs to the session. */
    request_set(self->request, OPTION_NO_SESSION, "");
    pane_label(&self->pane.title, "%zu fixes", count(&self->pane));
    pane_label(&self->pane.remark, "The list has no fixes.");
    return &self->pane;
}
