#include "ui/bench.h"

#include "ui/marks.h"
#include "ui/topic.h"

static const TabSpec tabs[TAB_COUNT] = {
    { "Suspects", "suspects",
      "Ranking needs a test run: culprit run -- make check, or culprit suspects FILE." },
    { "Trace", "trace", "Finding a bug's origin needs a repository: culprit -C DIR trace FIX." },
    { "Log", "log", "Ranking lines needs a log: culprit log FAILED --passed OK." },
    { "Similar", "similar", NULL },
    { "Verdict", "report", NULL },
};

const TabSpec *tab_spec(unsigned tab)
{
    return &tabs[tab];
}

Pane *bench_pane(const Bench *bench)
{
    const GPtrArray *stack = bench->stacks[bench->tab];
    return stack->pdata[stack->len - 1];
}

void bench_push(Bench *bench, unsigned tab, Pane *pane)
{
    pane->is_open = true;
    g_ptr_array_add(bench->stacks[tab], pane);
}

void bench_pop(Bench *bench, unsigned tab)
{
    GPtrArray *stack = bench->stacks[tab];
    pane_free(g_ptr_array_steal_index(stack, stack->len - 1));
}

void bench_settle(Bench *bench)
{
    /* Panes out of sight wait their turn, so that no one makes previews for nothing. */
    GPtrArray *stack = bench->stacks[bench->tab];
    stack->pdata[stack->len - 1] = pane_settle(bench_pane(bench));

    for (Pane *pane = bench_pane(bench); pane; pane = pane->preview)
        if (pane->opens)
            bench_push(bench, bench->tab, pane_settle(g_steal_pointer(&pane->opens)));
}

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
    case NEEDS_WORK:
        return pane_working(pane) != NULL;
    case NEEDS_PANE:
        return pane_offering(pane, action) != NULL;
    default:
        return true;
    }
}
