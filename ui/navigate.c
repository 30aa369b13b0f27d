#include "ui/navigate.h"

#include "ui/resume.h"
#include "ui/viewport.h"

void navigate_open(Bench *bench, Pane *pane)
{
    bench_push(bench, bench->tab, pane);
}

static void go_back(Bench *bench)
{
    if (bench->stacks[bench->tab]->len > 1)
        trail_close(bench);
    else
        bench->is_done = true;
}

void navigate_replace(Bench *bench, unsigned tab, Pane *pane)
{
    while (bench->stacks[tab]->len)
        bench_pop(bench, tab);
    bench_push(bench, tab, pane);
    resume_give_up(&bench->resumption, tab);
}

bool navigate_allows(const Bench *bench, Action action)
{
    return action == ACTION_MAXIMISE || trail_leads(bench, action == ACTION_EARLIER ? -1 : 1);
}

void navigate(Bench *bench, Action action)
{
    Pane *pane = bench_pane(bench);
    switch (action) {
    case ACTION_OPEN:
        navigate_open(bench, pane_take_preview(pane));
        break;
    case ACTION_TAB_1:
    case ACTION_TAB_2:
    case ACTION_TAB_3:
    case ACTION_TAB_4:
    case ACTION_TAB_5:
        bench->tab = action - ACTION_TAB_1;
        break;
    case ACTION_NEXT_TAB:
    case ACTION_PREVIOUS_TAB:
        bench->tab = (bench->tab + (action == ACTION_NEXT_TAB ? 1 : TAB_COUNT - 1)) % TAB_COUNT;
        break;
    case ACTION_MAXIMISE:
        bench->is_maximised = !bench->is_maximised;
        break;
    case ACTION_EARLIER:
    case ACTION_LATER:
        trail_follow(bench, action == ACTION_EARLIER ? -1 : 1);
        break;
    case ACTION_BACK:
        go_back(bench);
        break;
    default:
        viewport_move(pane, action);
    }
}
