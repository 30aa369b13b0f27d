/* An issue or a merge request as GitLab's API, or glab, gives it. */
#include "dumps/shape.h"

static char *merged_commit(const json_t *record)
{
    char *hash = dump_hash(record, "squash_commit_sha");
    return hash ? hash : dump_hash(record, "merge_commit_sha");
}

void dump_read_gitlab(const json_t *record, Bug *bug)
{
    bool is_request = dump_member(record, "source_branch") ||
                      strstr(json_get_text(record, "web_url"), "/merge_requests/");
    dump_place(bug, dump_url(record, "web_url"), is_request ? '!' : '#',
               dump_member(record, "iid"));
    bug->title = dump_text(record, "title");
    bug->body = dump_text(record, "description");
    bug->labels = dump_join(dump_member(record, "labels"), "name", ",");
    bug->comments = dump_count(dump_member(record, "user_notes_count"));
    bug->created = dump_date(json_get_text(record, "created_at"), ORDER_UNKNOWN);

    if (dump_says(record, "state", "merged")) {
        bug->state = BUG_FIXED;
        bug->fix_url = g_strdup(bug->url);
        bug->fix_commit = merged_commit(record);
    } else if (dump_says(record, "state", "closed")) {
        bug->state = BUG_CLOSED;
    }
}
