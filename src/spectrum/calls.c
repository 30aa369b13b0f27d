#include "spectrum/calls.h"

#include "spectrum/formula.h"

#include <math.h>

/* The tests that took one edge or context. */
typedef struct {
    uint32_t function;
    unsigned ef, ep;
    const Test *last_test;
} Tally;

typedef struct {
    IdMap *ids;
    GArray *items; /* of Tally */
} Tallies;

typedef struct {
    const Spectrum *spectrum;
    Calls *calls;
    bool *is_suspect;    /* by function: a failing test ran it */
    uint32_t *walked_by; /* by node: the number of the last test that went through it */
    uint32_t number;
    Tallies edges, contexts;
} Walk;

/* Counts @test once under the key (@high, @low), and returns the tally's number. */
static uint32_t tally(Tallies *tallies, uint32_t high, uint32_t low, uint32_t function,
                      const Test *test)
{
    uint64_t key = (uint64_t)high << 32 | low;
    uint32_t id = idmap_get(tallies->ids, key);
    if (id == ID_NONE) {
        id = tallies->items->len;
        idmap_set(tallies->ids, key, id);
        g_array_append_val(tallies->items, ((Tally){ .function = function }));
    }

    Tally *item = &g_array_index(tallies->items, Tally, id);
    item->ef += item->last_test != test && test->failed;
    item->ep += item->last_test != test && !test->failed;
    item->last_test = test;
    return id;
}

static void count_call(Walk *walk, const Test *test, const StackNode *node, uint32_t callee)
{
    walk->is_suspect[node->function] |= test->failed;
    if (!walk->is_suspect[node->function])
        return;

    uint32_t known_edges = walk->edges.items->len;
    uint32_t edge = tally(&walk->edges, node->function, callee, node->function, test);
    walk->calls[node->function].callees += edge == known_edges && callee != ID_NONE;
    uint32_t caller = spectrum_node(walk->spectrum, node->caller)->function;
    tally(&walk->contexts, edge, caller, node->function, test);
}

static void walk_stack(Walk *walk, const Test *test, uint32_t stack)
{
    for (uint32_t at = stack, callee = ID_NONE; at != STACK_ROOT;) {
        const StackNode *node = spectrum_node(walk->spectrum, at);
        count_call(walk, test, node, callee);
        if (walk->walked_by[at] == walk->number)
            return;
        walk->walked_by[at] = walk->number;
        callee = node->function;
        at = node->caller;
    }
}

/* The calls that were under way at a crash were made too, though they never returned. */
static void walk_test(Walk *walk, const Test *test)
{
    walk->number++;
    for (unsigned i = 0; i < test->udcs->len; i++)
        walk_stack(walk, test, g_array_index(test->udcs, uint32_t, i));
    walk_stack(walk, test, test->crash);
}

/* The best Ochiai score among each function's tallies. */
static double *best_scores(const Tallies *tallies, uint32_t functions, unsigned failed)
{
    const Formula *ochiai = formula_find("ochiai");
    double *best = g_new0(double, functions);
    for (unsigned i = 0; i < tallies->items->len; i++) {
        const Tally *item = &g_array_index(tallies->items, Tally, i);
        Counts counts = { .ef = item->ef, .ep = item->ep, .nf = failed - item->ef };
        best[item->function] = fmax(best[item->function], formula_score(ochiai, &counts));
    }
    return best;
}

static Tallies tallies_new(void)
{
    return (Tallies){ idmap_new(), g_array_new(false, false, sizeof(Tally)) };
}

static void walk_clear(Walk *walk)
{
    g_free(walk->is_suspect);
    g_free(walk->walked_by);
    idmap_free(walk->edges.ids);
    g_array_unref(walk->edges.items);
    idmap_free(walk->contexts.ids);
    g_array_unref(walk->contexts.items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

Calls *calls_measure(const Spectrum *spectrum, const GPtrArray *failing)
{
    uint32_t count = names_count(spectrum->functions);
    Calls *calls = g_new0(Calls, count);
    g_auto(Walk) walk = {
        .spectrum = spectrum,
        .calls = calls,
        .is_suspect = g_new0(bool, count),
        .walked_by = g_new0(uint32_t, spectrum->nodes->len),
        .edges = tallies_new(),
        .contexts = tallies_new(),
    };

    /* The failing tests go first, so that the many others skip what those never ran. */
    for (unsigned i = 0; i < failing->len; i++)
        walk_test(&walk, failing->pdata[i]);
    for (unsigned i = 0; i < spectrum->tests->len; i++)
        if (!spectrum_test(spectrum, i)->failed)
            walk_test(&walk, spectrum_test(spectrum, i));

    g_autofree double *edges = best_scores(&walk.edges, count, failing->len);
    g_autofree double *contexts = best_scores(&walk.contexts, count, failing->len);
    for (uint32_t i = 0; i < count; i++) {
        calls[i].best_edge = edges[i];
        calls[i].best_context = contexts[i];
    }
    return calls;
}
