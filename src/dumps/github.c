/* An issue or a pull request as GitHub's REST API, or gh, gives it. */
#include "dumps/shape.h"

/* A dump that was cut down to a few members may have only the API's address. */
static char *web_address(const json_t *record)
{
    char *url = dump_url(record, "html_url");
    if (url)
        return url;

    g_autofree char *api = dump_url(record, "url");
    if (!api)
        return NULL;
    GString *web = g_string_new(api);
    g_string_replace(web, "://api.github.com/repos/", "://github.com/", 1);
    g_string_replace(web, "/api/v3/repos/", "/", 1);
    g_string_replace(web, "/pulls/", "/pull/", 1);
    return g_string_free(web, false);
}

/* Some exporters put an issue's events into it. */
static char *closing_commit(const json_t *events)
{
    for (size_t i = json_array_size(events); i-- > 0;)
        if (dump_says(json_array_get(events, i), "event", "closed"))
            return dump_hash(json_array_get(events, i), "commit_id");
    return NULL;
}

/* An issue that was moved from Jira keeps its resolution as a label. */
static bool was_fixed_in_jira(const json_t *labels)
{
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const json_t *label = json_array_get(labels, i);
        const char *path = json_is_object(label) ? "name" : "";
        if (dump_says(label, path, "resolution:fixed") ||
            dump_says(label, path, "resolution: fixed"))
            return true;
    }
    return false;
}

static void read_state(const json_t *record, Bug *bug)
{
    if (dump_member(record, "merged_at") || dump_member(record, "pull_request.merged_at")) {
        bug->state = BUG_FIXED;
        bug->fix_url = g_strdup(bug->url);
    } else if (dump_says(record, "state", "closed")) {
        const json_t *timeline = dump_member(record, "timeline");
        bug->fix_commit = closing_commit(timeline ? timeline : dump_member(record, "events"));
        bool is_fixed = bug->fix_commit || was_fixed_in_jira(dump_member(record, "labels"));
        bug->state = is_fixed ? BUG_FIXED : BUG_CLOSED;
    }

    const char *project_end = bug->project ? g_strrstr(bug->url, "/issues/") : NULL;
    if (bug->fix_commit && project_end)
        bug->fix_url = g_strdup_printf("%.*s/commit/%s", (int)(project_end - bug->url), bug->url,
                                       bug->fix_commit);
}

void dump_read_github(const json_t *record, Bug *bug)
{
    dump_place(bug, web_address(record), '#', dump_member(record, "number"));
    bug->title = dump_text(record, "title");
    bug->body = dump_text(record, "body");
    bug->labels = dump_join(dump_member(record, "labels"), "name", ",");
    bug->comments = dump_count(dump_member(record, "comments"));
    bug->discussion = dump_join(dump_member(record, "comments"), "body", "\n\n");
    bug->created = dump_date(json_get_text(record, "created_at"), ORDER_UNKNOWN);
    read_state(record, bug);
}

static void read_gh_fix(const json_t *record, Bug *bug)
{
    const json_t *closers = dump_member(record, "closedByPullRequestsReferences");
    if (dump_says(record, "state", "merged") ||
        dump_date(json_get_text(record, "mergedAt"), ORDER_UNKNOWN) > 0) {
        bug->state = BUG_FIXED;
        bug->fix_url = g_strdup(bug->url);
        bug->fix_commit = dump_hash(record, "mergeCommit.oid");
    } else if (json_array_size(closers) && dump_says(record, "stateReason", "completed")) {
        bug->state = BUG_FIXED;
        bug->fix_url = dump_url(json_array_get(closers, 0), "url");
    }
}

/* gh's --json has only the members that were asked for. */
void dump_read_gh(const json_t *record, Bug *bug)
{
    /* A REST issue has these members too, and comes here when it has no others. */
    dump_read_github(record, bug);

    bug->created = dump_date(json_get_text(record, "createdAt"), ORDER_UNKNOWN);
    if (!bug->comments)
        bug->comments = dump_count(dump_member(record, "commentsCount"));
    if (json_is_true(dump_member(record, "closed")) && bug->state == BUG_OPEN)
        bug->state = BUG_CLOSED;
    if (bug->state != BUG_FIXED)
        read_gh_fix(record, bug);
}
