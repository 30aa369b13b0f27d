#include "record/distil.h"

typedef struct {
    const Episodes *episodes;
    Spectrum *spectrum;
    GHashTable *frames; /* the frame, or NULL, for each Symbol */
    uint32_t *stacks;   /* for each call, what is left of its stack; ID_NONE until it is needed */
    GArray *has_callee; /* for each such stack, the last case in which another extended it */
} Reducer;

static const char *frame_of(Reducer *reducer, const Symbol *function)
{
    void *frame = NULL;
    if (!g_hash_table_lookup_extended(reducer->frames, function, NULL, &frame)) {
        frame = symbols_frame(reducer->episodes->symbols, function);
        g_hash_table_insert(reducer->frames, (void *)function, frame);
    }
    return frame;
}

/* TREE_MOST_DEPTH caps the depth of a stack, and so of this recursion. */
static uint32_t stack_of(Reducer *reducer, uint32_t number)
{
    if (number == NO_CALL)
        return STACK_ROOT;
    if (reducer->stacks[number] == ID_NONE) {
        const Call *call = episodes_call(reducer->episodes, number);
        const char *frame = frame_of(reducer, call->function);
        uint32_t caller = stack_of(reducer, call->caller);
        reducer->stacks[number] =
            frame ? spectrum_call(reducer->spectrum, caller, slice_of(frame)) : caller;
    }
    return reducer->stacks[number];
}

static uint32_t *has_callee(Reducer *reducer, uint32_t stack)
{
    if (stack >= reducer->has_callee->len)
        g_array_set_size(reducer->has_callee, stack + 1);
    return &g_array_index(reducer->has_callee, uint32_t, stack);
}

static void note_callees(Reducer *reducer, const Episode *episode)
{
    for (unsigned i = 0; i < episode->visits->len; i++) {
        uint32_t stack = stack_of(reducer, episode_visit(episode, i)->call);
        if (stack != STACK_ROOT)
            *has_callee(reducer, spectrum_node(reducer->spectrum, stack)->caller) =
                reducer->spectrum->tests->len;
    }
}

/*
 * The probe saw every function, so a product's function that called only what is left out did not
 * look deepest to it. That one is deepest if it called no other of the product's in this case.
 */
static void add_stacks(Reducer *reducer, const Episode *episode)
{
    for (unsigned i = 0; i < episode->visits->len; i++) {
        const Visit *visit = episode_visit(episode, i);
        uint32_t stack = stack_of(reducer, visit->call);
        if (frame_of(reducer, episodes_call(reducer->episodes, visit->call)->function) &&
            (visit->is_deepest || *has_callee(reducer, stack) != reducer->spectrum->tests->len))
            spectrum_add_udcs(reducer->spectrum, stack);
    }
}

static void add_case(Reducer *reducer, const Case *test)
{
    spectrum_add_test(reducer->spectrum, slice_of(test->name), test->outcome == TEST_FAILED);
    if (reducer->episodes->are_first_hits)
        spectrum_set_kind(reducer->spectrum, STACKS_FIRST_HITS);
    for (unsigned i = 0; i < test->episodes->len; i++)
        note_callees(reducer, test->episodes->pdata[i]);

    uint32_t crash = stack_of(reducer, test->crash), exit = STACK_ROOT;
    for (unsigned i = 0; i < test->episodes->len; i++) {
        const Episode *episode = test->episodes->pdata[i];
        add_stacks(reducer, episode);
        if (stack_of(reducer, episode->crash) != STACK_ROOT)
            crash = stack_of(reducer, episode->crash);
        if (stack_of(reducer, episode->exit) != STACK_ROOT)
            exit = stack_of(reducer, episode->exit);
    }
    if (test->outcome == TEST_FAILED) {
        spectrum_set_crash(reducer->spectrum, crash);
        spectrum_set_exit(reducer->spectrum, exit);
    }
}

void distil_cases(const Episodes *episodes, const GPtrArray *cases, Spectrum *spectrum)
{
    g_autoptr(GHashTable) frames = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) callees = g_array_new(false, true, sizeof(uint32_t));
    g_autofree uint32_t *stacks = g_new(uint32_t, episodes->calls->len);
    for (unsigned i = 0; i < episodes->calls->len; i++)
        stacks[i] = ID_NONE;

    Reducer reducer = { episodes, spectrum, frames, stacks, callees };
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        if (test->outcome == TEST_PASSED || test->outcome == TEST_FAILED)
            add_case(&reducer, test);
    }
}
