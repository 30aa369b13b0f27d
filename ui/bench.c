#include "ui/bench.h"

#include "ui/layout.h"
#include "ui/resume.h"

static const TabSpec tabs[TAB_COUNT] = {
    { "Suspects", "suspects",
      "Ranking needs a test run: culprit run -- make check, or :suspects FILE." },
    { "Trace", "trace", "Finding a bug's origin needs a repository: culprit -C DIR trace FIX." },
    { "Log", "log", "Ranking lines needs a log: culprit run -- make check, or :log FILE." },
    { "Similar", "similar", NULL },
    { "Verdict", "report", NULL },
};

const TabSpec *tab_spec(unsigned tab)
{
    return &tabs[tab];
}

/* The commands that have no tab of their own open on top of another's. */
static const struct {
    const char *command, *host;
} guests[] = {
    { "blame", "trace" }, { "fixes", "trace" }, { "commits", "trace" }, { "templates", "log" }
};

unsigned tab_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(guests); i++)
        if (g_str_equal(guests[i].command, name))
            name = guests[i].host;

    unsigned tab = 0;
    while (tab < TAB_COUNT && !g_str_equal(tab_spec(tab)->command, name))
        tab++;
    return tab;
}

void bench_init(Bench *bench)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        bench->stacks[tab] = g_ptr_array_new();
}

void bench_clear(Bench *bench)
{
    /* The terminal goes back first, in case a task is slow to stop. */
    g_clear_pointer(&bench->screen, screen_close);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        while (bench->stacks[tab]->len)
            bench_pop(bench, tab);
        g_ptr_array_unref(bench->stacks[tab]);
    }
    ui_clear(&bench->ui);
    prompt_close(&bench->prompt);
    search_clear(&bench->search);
    resume_clear(&bench->resumption);
    g_free(bench->location);
}

Pane *bench_pane(const Bench *bench)
{
    const GPtrArray *stack = bench->stacks[bench->tab];
    return stack->pdata[stack->len - 1];
}

Pane *bench_list(const Bench *bench, unsigned tab)
{
    return bench->stacks[tab]->pdata[0];
}

void bench_push(Bench *bench, unsigned tab, Pane *pane)
{
    pane->is_open = true;
    if (!pane->id)
        pane->id = ++bench->trail.last_id;
    g_ptr_array_add(bench->stacks[tab], pane);
}

void bench_pop(Bench *bench, unsigned tab)
{
    GPtrArray *stack = bench->stacks[tab];
    pane_free(g_ptr_array_steal_index(stack, stack->len - 1));
}

/* The lists beside the pane that has the keys begin after the first frame, and after its answer. */
static int tick_lists(Bench *bench)
{
    const Pane *focused = bench_pane(bench);
    if (layout_shape(screen_begin(bench->screen), bench->is_maximised) != SHAPE_COLUMNS ||
        (focused->task && (!pane_count(focused) || focused == bench_list(bench, bench->tab))))
        return TICK_NEVER;
    if (!bench->has_drawn)
        return 0;

    int soonest = TICK_NEVER;
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = bench_list(bench, tab);
        if (list != focused && list->ops->tick)
            soonest = tick_sooner(soonest, list->ops->tick(list));
    }
    return soonest;
}

int bench_tick(Bench *bench)
{
    int soonest = pane_tick(bench_pane(bench));
    soonest = tick_sooner(soonest, tick_lists(bench));
    return tick_sooner(soonest, resume_tick(bench));
}

/* A list with rows may have lent them to the panes above it, and so cannot give way yet. */
static void update_lists(Bench *bench)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = bench_list(bench, tab);
        if (!list->successor || bench->stacks[tab]->len == 1 || !pane_count(list))
            bench->stacks[tab]->pdata[0] = pane_update(list);
    }
}

/* The others wait their turn for previews, so that no one makes them for nothing. */
static void settle_focused(Bench *bench)
{
    GPtrArray *stack = bench->stacks[bench->tab];
    Pane *focused = pane_settle(bench_pane(bench));
    stack->pdata[stack->len - 1] = focused;

    for (Pane *pane = focused; pane; pane = pane->preview) {
        if (pane->opens) {
            pane->opens->is_fleeting = pane != focused;
            for (Pane *lender = focused; lender != pane; lender = lender->preview)
                lender->is_lending = true;
            bench_push(bench, bench->tab, pane_settle(g_steal_pointer(&pane->opens)));
        }
    }
}

void bench_settle(Bench *bench)
{
    update_lists(bench);
    resume_lists(bench);
    do {
        settle_focused(bench);
        trail_note(bench);
    } while (resume_opened(bench));
}
