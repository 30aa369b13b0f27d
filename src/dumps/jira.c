/* An issue as Jira's REST API gives it, or as a row of its CSV export. */
#include "base/table.h"
#include "dumps/shape.h"

/* Jira's CSV has no address, so the id is all that tells two sites' CORE-1 apart. */
static void set_names(Bug *bug, const char *key, const char *id)
{
    const char *dash = key ? strrchr(key, '-') : NULL;
    bug->project = dash ? g_strndup(key, (size_t)(dash - key)) : NULL;
    bug->number = g_strdup(key ? key : id);
    bug->key = bug->number ? g_strdup_printf("jira:%s:%s", key ? key : "", id ? id : "") : NULL;
}

/* A text is a string or, from version 3 of the API on, a tree of blocks with text at its leaves. */
static void append_text(GString *out, const json_t *node)
{
    const json_t *children = dump_member(node, "content");
    g_string_append(out,
                    json_is_string(node) ? json_string_value(node) : json_get_text(node, "text"));
    for (size_t i = 0; i < json_array_size(children); i++)
        append_text(out, json_array_get(children, i));

    bool ends_line = children || dump_says(node, "type", "hardBreak");
    if (ends_line && out->len && out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
}

static char *text_of(const json_t *node)
{
    GString *text = g_string_new(NULL);
    append_text(text, node);
    return g_strchomp(g_string_free(text, false));
}

static char *discussion_of(const json_t *comments)
{
    g_autoptr(json_t) texts = json_array();
    for (size_t i = 0; i < json_array_size(comments); i++) {
        g_autofree char *text = text_of(dump_member(json_array_get(comments, i), "body"));
        json_array_append_new(texts, json_text(text));
    }
    return dump_join(texts, "", "\n\n");
}

static char *web_address(const json_t *record, const char *key)
{
    g_autofree char *self = dump_url(record, "self");
    const char *api = self ? strstr(self, "/rest/") : NULL;
    return api && key ? g_strdup_printf("%.*s/browse/%s", (int)(api - self), self, key) : NULL;
}

static BugState state_of(const json_t *fields)
{
    if (dump_says(fields, "resolution.name", "fixed"))
        return BUG_FIXED;
    bool is_closed = dump_member(fields, "resolution") ||
                     dump_says(fields, "status.statusCategory.key", "done") ||
                     dump_says(fields, "status.name", "closed") ||
                     dump_says(fields, "status.name", "resolved");
    return is_closed ? BUG_CLOSED : BUG_OPEN;
}

void dump_read_jira(const json_t *record, Bug *bug)
{
    const json_t *fields = dump_member(record, "fields");
    const json_t *comments = dump_member(fields, "comment.comments");
    g_autofree char *key = dump_text(record, "key");
    g_autofree char *id = dump_text(record, "id");

    set_names(bug, key, id);
    bug->url = web_address(record, key);
    bug->title = dump_text(fields, "summary");
    bug->body = text_of(dump_member(fields, "description"));
    bug->labels = dump_join(dump_member(fields, "labels"), "name", ",");
    bug->discussion = discussion_of(comments);
    bug->comments = MAX(dump_count(comments), dump_count(dump_member(fields, "comment.total")));
    bug->created = dump_date(json_get_text(fields, "created"), ORDER_UNKNOWN);
    bug->state = state_of(fields);
}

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

static char *csv_discussion_of(const json_t *comments)
{
    g_autoptr(json_t) texts = json_array();
    for (size_t i = 0; i < json_array_size(comments); i++) {
        const char *comment = json_string_value(json_array_get(comments, i));
        json_array_append_new(texts, json_slice(comment_text(comment ? comment : "")));
    }
    return dump_join(texts, "", "\n\n");
}

static BugState csv_state_of(const json_t *row)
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
    set_names(bug, key ? key : table_cell(record, "key"), table_cell(record, "issue_id"));
    bug->title = g_strdup(table_cell(record, "summary"));
    bug->body = g_strdup(table_cell(record, "description"));
    bug->labels = dump_join(dump_member(record, "labels"), "", ",");
    bug->discussion = csv_discussion_of(dump_member(record, "comment"));
    bug->comments = dump_count(dump_member(record, "comment"));
    bug->created = dump_date(table_cell(record, "created"), ORDER_UNKNOWN);
    bug->state = csv_state_of(record);
}
