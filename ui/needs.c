/* Tells whether what an action needs is there. */
#include "ui/bench.h"
#include "ui/marks.h"
#include "ui/navigate.h"
#include "ui/outside.h"
#include "ui/topic.h"

static bool can_explain(const Pane *pane)
{
    g_autofree char *explanation = pane_explanation(pane);
    return explanation && strchr(explanation, '\n');
}

bool bench_allows(const Bench *bench, Action action)
{
    Pane *pane = bench_pane(bench);
    Place place = pane_place(pane, pane->cursor);
    switch (action_spec(action)->need) {
    case NEEDS_ROWS:
        return pane_count(pane) || pane_offering(pane, action);
    case NEEDS_PREVIEW:
        return pane->preview || pane_offering(pane, action);
    case NEEDS_SOURCE:
        return place.path && !place.is_removed;
    case NEEDS_COMMIT:
        return (oid_is_set(&place.commit) && !place.function) || pane_offering(pane, action);
    case NEEDS_TOPIC:
        return topic_exists(pane);
    case NEEDS_REASON:
        return can_explain(pane);
    case NEEDS_MARKABLE:
        return marks_can_take(pane);
    case NEEDS_SESSION:
        return app_keeps_session(bench->desk.app);
    case NEEDS_WAY:
        return navigate_allows(bench, action);
    case NEEDS_OUTSIDE:
        return outside_allows(bench, action);
    case NEEDS_WORK:
        return pane_working(pane) != NULL;
    case NEEDS_PANE:
        return pane_offering(pane, action) != NULL;
    default:
        return true;
    }
}
