/* A row of Jira's CSV export, as dump_cut_csv() gives it. */
#include "base/table.h"
#include "dumps/shape.h"

static bool cell_is(const json_t *row, const char *heading, const char *word)
{
    return dump_says(json_array_get(json_object_get(row, heading), 0), "", word);
}

/* A comment is "date;author;text". */
static Slice comment_text(const char *comment)
{
    Slice rest = slice_of(comment);
    g_autofree char *date = slice_dup(slice_cut(&rest, ';'));
    slice_cut(&rest, ';');
    return rest.len && dump_date(date, ORDER_MONTH_FIRST) ? rest : slice_of(comment);
}

static char *discussion_of(const json_t *comments)
{
    g_autoptr(json_t) texts = json_array();
    for (size_t i = 0; i < json_array_size(comments); i++) {
        const char *comment = json_string_value(json_array_get(comments, i));
        json_array_append_new(texts, json_slice(comment_text(comment ? comment : "")));
    }
    return dump_join(texts, "", "\n\n");
}

static BugState state_of(const json_t *row)
{
    if (cell_is(row, "resolution", "fixed"))
        return BUG_FIXED;
    bool is_resolved = table_cell(row, "resolution") && !cell_is(row, "resolution", "unresolved");
    bool is_closed = is_resolved || cell_is(row, "status_category", "done") ||
                     cell_is(row, "status", "done") || cell_is(row, "status", "closed") ||
                     cell_is(row, "status", "resolved");
    return is_closed ? BUG_CLOSED : BUG_OPEN;
}

void dump_read_jira_csv(const json_t *record, Bug *bug)
{
    const char *key = table_cell(record, "issue_key");
    dump_name_jira(bug, key ? key : table_cell(record, "key"), table_cell(record, "issue_id"));
    bug->title = g_strdup(table_cell(record, "summary"));
    bug->body = g_strdup(table_cell(record, "description"));
    bug->labels = dump_join(dump_member(record, "labels"), "", ",");
    bug->discussion = discussion_of(dump_member(record, "comment"));
    bug->comments = dump_count(dump_member(record, "comment"));
    bug->created = dump_date(table_cell(record, "created"), ORDER_UNKNOWN);
    bug->state = state_of(record);
}
