#include "record/distil.h"

typedef struct {
    const Episodes *episodes;
    Spectrum *spectrum;
    GHashTable *frames; /* the frame, or NULL, for each Symbol */
    uint32_t *stacks;   /* for each call, what is left of its stack; ID_NONE until it is needed */
    GArray *has_callee; /* for each such stack, the last case in which another extended it */
} Still;

static const char *frame_of(Still *still, const Symbol *function)
{
    void *frame = NULL;
    if (!g_hash_table_lookup_extended(still->frames, function, NULL, &frame)) {
        frame = symbols_frame(still->episodes->symbols, function);
        g_hash_table_insert(still->frames, (void *)function, frame);
    }
    return frame;
}

/* TREE_MOST_DEPTH caps the depth of a stack, and so of this recursion. */
static uint32_t stack_of(Still *still, uint32_t number)
{
    if (number == NO_CALL)
        return STACK_ROOT;
    if (still->stacks[number] == ID_NONE) {
        const Call *call = episodes_call(still->episodes, number);
        const char *frame = frame_of(still, call->function);
        uint32_t caller = stack_of(still, call->caller);
        still->stacks[number] =
            frame ? spectrum_call(still->spectrum, caller, slice_of(frame)) : caller;
    }
    return still->stacks[number];
}

static uint32_t *has_callee(Still *still, uint32_t stack)
{
    if (stack >= still->has_callee->len)
        g_array_set_size(still->has_callee, stack + 1);
    return &g_array_index(still->has_callee, uint32_t, stack);
}

static void note_callees(Still *still, const Episode *episode)
{
    for (unsigned i = 0; i < episode->visits->len; i++) {
        uint32_t stack = stack_of(still, episode_visit(episode, i)->call);
        if (stack != STACK_ROOT)
            *has_callee(still, spectrum_node(still->spectrum, stack)->caller) =
                still->spectrum->tests->len;
    }
}

/*
 * The probe saw every function, so a product's function that called only what is left out did not
 * look deepest to it. That one is deepest if it called no other of the product's in this case.
 */
static void add_stacks(Still *still, const Episode *episode)
{
    for (unsigned i = 0; i < episode->visits->len; i++) {
        const Visit *visit = episode_visit(episode, i);
        uint32_t stack = stack_of(still, visit->call);
        if (frame_of(still, episodes_call(still->episodes, visit->call)->function) &&
            (visit->is_deepest || *has_callee(still, stack) != still->spectrum->tests->len))
            spectrum_add_udcs(still->spectrum, stack);
    }
}

static void add_case(Still *still, const Case *test)
{
    spectrum_add_test(still->spectrum, slice_of(test->name), test->outcome == TEST_FAILED);
    for (unsigned i = 0; i < test->episodes->len; i++)
        note_callees(still, test->episodes->pdata[i]);

    uint32_t crash = stack_of(still, test->crash);
    for (unsigned i = 0; i < test->episodes->len; i++) {
        const Episode *episode = test->episodes->pdata[i];
        add_stacks(still, episode);
        if (stack_of(still, episode->crash) != STACK_ROOT)
            crash = stack_of(still, episode->crash);
    }
    if (test->outcome == TEST_FAILED)
        spectrum_set_crash(still->spectrum, crash);
}

void distil_cases(const Episodes *episodes, const GPtrArray *cases, Spectrum *spectrum)
{
    g_autoptr(GHashTable) frames = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) callees = g_array_new(false, true, sizeof(uint32_t));
    g_autofree uint32_t *stacks = g_new(uint32_t, episodes->calls->len);
    for (unsigned i = 0; i < episodes->calls->len; i++)
        stacks[i] = ID_NONE;

    Still still = { episodes, spectrum, frames, stacks, callees };
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        if (test->outcome == TEST_PASSED || test->outcome == TEST_FAILED)
            add_case(&still, test);
    }
}
