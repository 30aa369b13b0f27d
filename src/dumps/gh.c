/* An issue or a pull request from gh's --json, which has only the members that were asked for. */
#include "dumps/shape.h"

static void read_fix(const json_t *record, Bug *bug)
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
        read_fix(record, bug);
}
