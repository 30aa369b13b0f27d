#include "ui/bench.h"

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
    desk_clear(&bench->desk);
    prompt_close(&bench->prompt);
    search_clear(&bench->search);
    g_free(bench->location);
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

int bench_tick(Bench *bench)
{
    return pane_tick(bench_pane(bench));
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
