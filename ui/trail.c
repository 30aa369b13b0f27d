#include "ui/trail.h"

#include "ui/bench.h"

/* The pane called @id among @pane and those that were closed on it, or on those; else NULL. */
static Pane *find_within(Pane *pane, unsigned id)
{
    Pane *found = pane->id == id ? pane : NULL;
    for (unsigned i = 0; !found && i < pane->closed->len; i++)
        found = find_within(pane->closed->pdata[i], id);
    return found;
}

/* The open pane that is the visit's, or that keeps it; else NULL. */
static Pane *keeper_of(const Bench *bench, const Visit *visit)
{
    const GPtrArray *stack = bench->stacks[visit->tab];
    for (unsigned i = 0; i < stack->len; i++)
        if (find_within(stack->pdata[i], visit->pane))
            return stack->pdata[i];
    return NULL;
}

/* Frees the closed panes on @pane that no visit leads to, and tells whether one leads to @pane. */
static bool prune(const Trail *trail, Pane *pane)
{
    for (unsigned i = pane->closed->len; i-- > 0;)
        if (!prune(trail, pane->closed->pdata[i]))
            g_ptr_array_remove_index(pane->closed, i);

    bool is_wanted = pane->closed->len > 0;
    for (unsigned i = 0; i < trail->count; i++)
        is_wanted |= trail->visits[i].pane == pane->id;
    return is_wanted;
}

static Visit present_visit(const Bench *bench)
{
    const Pane *pane = bench_pane(bench);
    return (Visit){ bench->tab, pane->id, pane_count(pane), view_of(pane) };
}

/* Makes the present place visit number @index. A full trail loses its far end. */
static void insert_visit(Bench *bench, unsigned index)
{
    Trail *trail = &bench->trail;
    Visit *visits = trail->visits;
    if (trail->count == TRAIL_LENGTH && index > TRAIL_LENGTH / 2) {
        memmove(visits, visits + 1, (TRAIL_LENGTH - 1) * sizeof *visits);
        index--;
    }
    trail->count = MIN(trail->count, TRAIL_LENGTH - 1);
    memmove(visits + index + 1, visits + index, (trail->count++ - index) * sizeof *visits);
    visits[index] = present_visit(bench);
    trail->present = index;

    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        for (unsigned i = 0; i < bench->stacks[tab]->len; i++)
            prune(trail, bench->stacks[tab]->pdata[i]);
}

static bool has_jumped(const Pane *pane, const Visit *from)
{
    size_t distance = MAX(pane->cursor, from->view.cursor) - MIN(pane->cursor, from->view.cursor);
    return pane->wants_centre && pane->page && pane_count(pane) == from->rows &&
           distance > (size_t)pane->page;
}

void trail_note(Bench *bench)
{
    Trail *trail = &bench->trail;
    Visit *visit = &trail->visits[trail->present];
    const Pane *pane = bench_pane(bench);
    if (visit->pane == pane->id && !has_jumped(pane, visit)) {
        *visit = present_visit(bench);
        return;
    }

    /* As in a browser, going somewhere new forgets the later places. */
    trail->count = MIN(trail->count, trail->present + 1);
    insert_visit(bench, trail->count);
}

static bool can_retry(const Pane *pane)
{
    return pane->ops->offers && pane->ops->offers(pane, ACTION_RETRY);
}

/* What is loading beneath may replace what the pane borrows, and then the pane cannot be kept. */
static void close_pane(Bench *bench)
{
    GPtrArray *stack = bench->stacks[bench->tab];
    Pane *pane = g_ptr_array_steal_index(stack, stack->len - 1), *beneath = bench_pane(bench);
    pane_rest(pane);
    pane->beneath = view_of(beneath);
    if (pane->is_fleeting || beneath->task ||
        (pane->is_cut_short && !pane->make && !can_retry(pane)))
        pane_free(pane);
    else
        g_ptr_array_add(beneath->closed, pane);
}

static Pane *resume_work(Pane *pane)
{
    pane->is_cut_short = false;
    if (!pane->make) {
        pane->ops->act(pane, ACTION_RETRY);
        return pane;
    }

    if (pane_count(pane)) {
        pane->awaited_view = view_of(pane);
        pane->awaits_view = true;
    }
    return pane_replace(pane, pane->make(pane->ui, &pane->origin));
}

/* Opens the closed pane that is the one called @id, or that keeps it. */
static void reopen_towards(Bench *bench, unsigned id)
{
    Pane *beneath = bench_pane(bench);
    unsigned index = 0;
    while (!find_within(beneath->closed->pdata[index], id))
        index++;

    Pane *pane = g_ptr_array_steal_index(beneath->closed, index);
    view_restore(beneath, &pane->beneath);
    bench_push(bench, bench->tab, pane->is_cut_short ? resume_work(pane) : pane);
}

void trail_close(Bench *bench)
{
    Trail *trail = &bench->trail;
    trail_note(bench);
    close_pane(bench);
    if (trail->present > 0 && trail->visits[trail->present - 1].pane == bench_pane(bench)->id)
        trail->visits[--trail->present] = present_visit(bench);
    else
        insert_visit(bench, trail->present);
}

/* The nearest visit that way that can be reached and is somewhere else; or -1. */
static int next_visit(const Bench *bench, int step)
{
    const Trail *trail = &bench->trail;
    const Pane *pane = bench_pane(bench);
    for (int i = (int)trail->present + step; i >= 0 && i < (int)trail->count; i += step) {
        const Visit *visit = &trail->visits[i];
        bool is_here = visit->pane == pane->id && visit->view.cursor == pane->cursor;
        if (!is_here && keeper_of(bench, visit))
            return i;
    }
    return -1;
}

bool trail_leads(const Bench *bench, int step)
{
    return next_visit(bench, step) >= 0;
}

void trail_follow(Bench *bench, int step)
{
    trail_note(bench);
    int next = next_visit(bench, step);
    if (next < 0)
        return;

    Visit *visit = &bench->trail.visits[next];
    const Pane *keeper = keeper_of(bench, visit);
    bench->trail.present = (unsigned)next;
    bench->tab = visit->tab;
    while (bench_pane(bench) != keeper)
        close_pane(bench);
    while (bench_pane(bench)->id != visit->pane && find_within(bench_pane(bench), visit->pane))
        reopen_towards(bench, visit->pane);

    /* A pane that had no rows then had no view to speak of. */
    if (bench_pane(bench)->id == visit->pane && visit->rows)
        view_restore(bench_pane(bench), &visit->view);
    *visit = present_visit(bench);
}
