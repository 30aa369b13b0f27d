#include "ui/core/workbench.h"

#include "ui/core/marking.h"

#define MOST_VISITS 50

/* A visit names its pane by id, and is passed over once that pane is gone. */
typedef struct {
    unsigned tab, pane;
    size_t rows; /* how many the pane had */
    View view;
} Visit;

/* The places to go back and forth among. A closed pane is kept while a visit leads to it. */
struct JumpList {
    Visit visits[MOST_VISITS]; /* oldest first */
    unsigned count, present;
    unsigned last_id; /* of a pane */
};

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
    g_assert(tab < TAB_COUNT);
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

void workbench_init(Workbench *workbench)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        workbench->stacks[tab] = g_ptr_array_new();
    workbench->jumps = g_new0(JumpList, 1);
}

void workbench_clear(Workbench *workbench)
{
    /* The terminal goes back first, in case a task is slow to stop. */
    g_clear_pointer(&workbench->screen, screen_close);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        while (workbench->stacks[tab]->len)
            workbench_pop(workbench, tab);
        g_ptr_array_unref(workbench->stacks[tab]);
    }
    marking_clear(&workbench->ui);
    ui_clear(&workbench->ui);
    prompt_close(&workbench->prompt);
    search_clear(&workbench->search);
    g_free(workbench->jumps);
    g_free(workbench->location);
}

Pane *workbench_focused(const Workbench *workbench)
{
    const GPtrArray *stack = workbench->stacks[workbench->tab];
    g_assert(stack->len > 0);
    return stack->pdata[stack->len - 1];
}

Pane *workbench_list(const Workbench *workbench, unsigned tab)
{
    return workbench->stacks[tab]->pdata[0];
}

void workbench_push(Workbench *workbench, unsigned tab, Pane *pane)
{
    g_assert(tab < TAB_COUNT);
    pane->is_open = true;
    if (!pane->id)
        pane->id = ++workbench->jumps->last_id;
    g_ptr_array_add(workbench->stacks[tab], pane);
}

void workbench_pop(Workbench *workbench, unsigned tab)
{
    GPtrArray *stack = workbench->stacks[tab];
    pane_free(g_ptr_array_steal_index(stack, stack->len - 1));
}

/* A list with rows may have lent them to the panes above it, and so cannot give way yet. */
void workbench_update_lists(Workbench *workbench)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = workbench_list(workbench, tab);
        if (!list->successor || workbench->stacks[tab]->len == 1 || !pane_count(list))
            workbench->stacks[tab]->pdata[0] = pane_update(list);
    }
}

void workbench_open(Workbench *workbench, Pane *pane)
{
    workbench_push(workbench, workbench->tab, pane);
}

void workbench_replace(Workbench *workbench, unsigned tab, Pane *pane)
{
    while (workbench->stacks[tab]->len)
        workbench_pop(workbench, tab);
    workbench_push(workbench, tab, pane);
}

/* The pane called @id among @pane and those that were closed on it, or on those; else NULL. */
static Pane *find_within(Pane *pane, unsigned id)
{
    Pane *found = pane->id == id ? pane : NULL;
    for (unsigned i = 0; !found && i < pane->closed->len; i++)
        found = find_within(pane->closed->pdata[i], id);
    return found;
}

/* The open pane that is the visit's, or that keeps it; else NULL. */
static Pane *keeper_of(const Workbench *workbench, const Visit *visit)
{
    const GPtrArray *stack = workbench->stacks[visit->tab];
    for (unsigned i = 0; i < stack->len; i++)
        if (find_within(stack->pdata[i], visit->pane))
            return stack->pdata[i];
    return NULL;
}

/* Frees the closed panes on @pane that no visit leads to, and tells whether one leads to @pane. */
static bool prune(const JumpList *jumps, Pane *pane)
{
    for (unsigned i = pane->closed->len; i-- > 0;)
        if (!prune(jumps, pane->closed->pdata[i]))
            g_ptr_array_remove_index(pane->closed, i);

    bool is_wanted = pane->closed->len > 0;
    for (unsigned i = 0; i < jumps->count; i++)
        is_wanted |= jumps->visits[i].pane == pane->id;
    return is_wanted;
}

static Visit present_visit(const Workbench *workbench)
{
    const Pane *pane = workbench_focused(workbench);
    return (Visit){ workbench->tab, pane->id, pane_count(pane), view_of(pane) };
}

/* Makes the present place visit number @index. A full list loses its far end. */
static void insert_visit(Workbench *workbench, unsigned index)
{
    JumpList *jumps = workbench->jumps;
    Visit *visits = jumps->visits;
    g_assert(index <= jumps->count);
    if (jumps->count == MOST_VISITS && index > MOST_VISITS / 2) {
        memmove(visits, visits + 1, (MOST_VISITS - 1) * sizeof *visits);
        index--;
    }
    jumps->count = MIN(jumps->count, MOST_VISITS - 1);
    memmove(visits + index + 1, visits + index, (jumps->count++ - index) * sizeof *visits);
    visits[index] = present_visit(workbench);
    jumps->present = index;

    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        for (unsigned i = 0; i < workbench->stacks[tab]->len; i++)
            prune(jumps, workbench->stacks[tab]->pdata[i]);
}

static bool has_jumped(const Pane *pane, const Visit *from)
{
    size_t distance = MAX(pane->cursor, from->view.cursor) - MIN(pane->cursor, from->view.cursor);
    return pane->wants_centre && pane->page && pane_count(pane) == from->rows &&
           distance > (size_t)pane->page;
}

/* A new visit begins after a change of pane, or a jump of more than a page. */
static void note_visit(Workbench *workbench)
{
    JumpList *jumps = workbench->jumps;
    Visit *visit = &jumps->visits[jumps->present];
    const Pane *pane = workbench_focused(workbench);
    if (visit->pane == pane->id && !has_jumped(pane, visit)) {
        *visit = present_visit(workbench);
        return;
    }

    /* As in a browser, going somewhere new forgets the later places. */
    jumps->count = MIN(jumps->count, jumps->present + 1);
    insert_visit(workbench, jumps->count);
}

static bool can_retry(const Pane *pane)
{
    return pane->ops->offers && pane->ops->offers(pane, ACTION_RETRY);
}

/* What is loading beneath may replace what the pane borrows, and then the pane cannot be kept. */
static void close_pane(Workbench *workbench)
{
    GPtrArray *stack = workbench->stacks[workbench->tab];
    g_assert(stack->len > 1);
    Pane *pane = g_ptr_array_steal_index(stack, stack->len - 1),
         *beneath = workbench_focused(workbench);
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
static void reopen_towards(Workbench *workbench, unsigned id)
{
    Pane *beneath = workbench_focused(workbench);
    unsigned index = 0;
    while (!find_within(beneath->closed->pdata[index], id))
        index++;

    Pane *pane = g_ptr_array_steal_index(beneath->closed, index);
    view_restore(beneath, &pane->beneath);
    workbench_push(workbench, workbench->tab, pane->is_cut_short ? resume_work(pane) : pane);
}

void workbench_close(Workbench *workbench)
{
    JumpList *jumps = workbench->jumps;
    note_visit(workbench);
    close_pane(workbench);
    if (jumps->present > 0 &&
        jumps->visits[jumps->present - 1].pane == workbench_focused(workbench)->id)
        jumps->visits[--jumps->present] = present_visit(workbench);
    else
        insert_visit(workbench, jumps->present);
}

/* The nearest visit that way that can be reached and is somewhere else; or -1. */
static int next_visit(const Workbench *workbench, int step)
{
    const JumpList *jumps = workbench->jumps;
    const Pane *pane = workbench_focused(workbench);
    for (int i = (int)jumps->present + step; i >= 0 && i < (int)jumps->count; i += step) {
        const Visit *visit = &jumps->visits[i];
        bool is_here = visit->pane == pane->id && visit->view.cursor == pane->cursor;
        if (!is_here && keeper_of(workbench, visit))
            return i;
    }
    return -1;
}

bool workbench_can_jump(const Workbench *workbench, int step)
{
    return next_visit(workbench, step) >= 0;
}

void workbench_jump(Workbench *workbench, int step)
{
    note_visit(workbench);
    int next = next_visit(workbench, step);
    if (next < 0)
        return;

    Visit *visit = &workbench->jumps->visits[next];
    const Pane *keeper = keeper_of(workbench, visit);
    workbench->jumps->present = (unsigned)next;
    workbench->tab = visit->tab;
    while (workbench_focused(workbench) != keeper)
        close_pane(workbench);
    while (workbench_focused(workbench)->id != visit->pane &&
           find_within(workbench_focused(workbench), visit->pane))
        reopen_towards(workbench, visit->pane);

    /* A pane that had no rows then had no view to speak of. */
    if (workbench_focused(workbench)->id == visit->pane && visit->rows)
        view_restore(workbench_focused(workbench), &visit->view);
    *visit = present_visit(workbench);
}

/* The others wait their turn for previews, so that no one makes them for nothing. */
void workbench_settle(Workbench *workbench)
{
    GPtrArray *stack = workbench->stacks[workbench->tab];
    Pane *focused = pane_settle(workbench_focused(workbench));
    stack->pdata[stack->len - 1] = focused;

    for (Pane *pane = focused; pane; pane = pane->preview) {
        if (pane->opens) {
            pane->opens->is_fleeting = pane != focused;
            for (Pane *lender = focused; lender != pane; lender = lender->preview)
                lender->is_lending = true;
            workbench_push(workbench, workbench->tab, pane_settle(g_steal_pointer(&pane->opens)));
        }
    }
    note_visit(workbench);
}
