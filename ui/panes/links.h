/* Where the link keys lead from a line, a function or a commit, in whichever pane it shows. */
#pragma once

#include "git/commit.h"
#include "ui/core/pane.h"

/* What a row offers to follow. The trace key takes the first of these that it has. */
typedef struct {
    SourceLine line; /* its number is 0 if there is none */
    Place function;  /* its function is NULL if there is none */
    Oid commit;
    int64_t log_run; /* the session's run with the failed log, or 0 */
} RowLinks;

/* As a pane's offers, hint and act, for the keys that trace and that list a log's mentions. */
bool row_links_offers(const RowLinks *links, Action action);
const char *row_links_hint(const RowLinks *links, Action action);
Outcome row_links_follow(Pane *pane, const RowLinks *links, Action action);

/* Whether @action is one of those keys. */
static inline bool row_links_takes(Action action)
{
    return action == ACTION_TRACE || action == ACTION_MENTIONS;
}

/* As a pane's offers for reloading. A preview leaves the key to its list, unless it has failed. */
bool pane_can_reload(const Pane *pane);

/* As a pane's offers and act for reloading, if what it shows is borrowed from the pane beneath. */
bool pane_can_reload_beneath(const Pane *pane);
Outcome pane_reload_beneath(Pane *pane);

/* If a shallow clone ends at @commit, appends what to do about that, and returns true. */
bool pane_explain_boundary(const UiContext *ui, const CommitInfo *commit, GString *out);
