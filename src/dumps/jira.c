/* An issue as Jira's REST API gives it. */
#include "dumps/shape.h"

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

    dump_name_jira(bug, key, id);
    bug->url = web_address(record, key);
    bug->title = dump_text(fields, "summary");
    bug->body = text_of(dump_member(fields, "description"));
    bug->labels = dump_join(dump_member(fields, "labels"), "name", ",");
    bug->discussion = discussion_of(comments);
    bug->comments = MAX(dump_count(comments), dump_count(dump_member(fields, "comment.total")));
    bug->created = dump_date(json_get_text(fields, "created"), ORDER_UNKNOWN);
    bug->state = state_of(fields);
}
