/* Tells whether what an action needs is there, and if not, what that is. */
#include "ui/dispatch.h"
#include "ui/marks.h"
#include "ui/navigate.h"
#include "ui/outside.h"
#include "ui/topic.h"
#include "ui/undo.h"
#include "ui/work.h"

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
        return marks_can_take(pane, action == ACTION_PIN ? MARK_PINNED : MARK_CONFIRMED);
    case NEEDS_CHANGE:
        return undo_is_possible(&bench->ui);
    case NEEDS_SESSION:
        return app_keeps_session(bench->ui.app);
    case NEEDS_WAY:
        return navigate_allows(bench, action);
    case NEEDS_OUTSIDE:
        return outside_allows(bench, action);
    case NEEDS_WORK:
        return work_is_running(bench);
    case NEEDS_PANE:
        return pane_offering(pane, action) != NULL;
    default:
        return true;
    }
}

static const char *describe_need(const ActionSpec *spec)
{
    static const char *const usual[] = {
        [NEEDS_ROWS] = "a pane that has rows",
        [NEEDS_PREVIEW] = "a row that has evidence to open",
        [NEEDS_SOURCE] = "a row that names a source file",
        [NEEDS_COMMIT] = "a row that names a commit",
        [NEEDS_REASON] = "a ranked row",
        [NEEDS_TOPIC] = "a row with words to search for",
        [NEEDS_MARKABLE] = "a function, a commit, a log line or a bug",
        [NEEDS_PANE] = "another kind of pane",
    };
    return spec->lack ? spec->lack : usual[spec->need];
}

bool needs_check(const Bench *bench, Action action, const char *name, GError **error)
{
    const ActionSpec *spec = action_spec(action);
    if (bench_allows(bench, action))
        return true;
    if (spec->need == NEEDS_WORK)
        return error_set(error, ERROR_USAGE, "Nothing is running. %s quits.",
                         ui_key(&bench->ui, ACTION_QUIT));

    bool is_stored =
        spec->need == NEEDS_SESSION || spec->need == NEEDS_MARKABLE || spec->need == NEEDS_CHANGE;
    if (is_stored && !app_keeps_session(bench->ui.app))
        return error_set(error, ERROR_USAGE, "%s need a session, and --no-session was given.",
                         spec->need == NEEDS_MARKABLE ? "Marks" : "Notes");
    return error_set(error, ERROR_USAGE, "%s needs %s.", name, describe_need(spec));
}
