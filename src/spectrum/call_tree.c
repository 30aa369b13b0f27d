#include "spectrum/call_tree.h"

/* There is one for each node of the spectrum. STACK_ROOT ends a list. */
typedef struct {
    CallFrame frame;
    const Test *last_test;
    uint32_t first_callee, next_sibling;
} Branch;

static bool stack_holds(const Spectrum *spectrum, uint32_t stack, uint32_t function)
{
    while (stack != STACK_ROOT && spectrum_node(spectrum, stack)->function != function)
        stack = spectrum_node(spectrum, stack)->caller;
    return stack != STACK_ROOT;
}

static void add_stack(const Spectrum *spectrum, const Test *test, uint32_t stack, Branch *branches)
{
    for (; stack != STACK_ROOT && branches[stack].last_test != test;
         stack = spectrum_node(spectrum, stack)->caller) {
        CallFrame *frame = &branches[stack].frame;
        branches[stack].last_test = test;
        frame->function = spectrum_node(spectrum, stack)->function;
        frame->test = frame->test ? frame->test : test;
        frame->tests++;
    }
}

static void add_crash(const Spectrum *spectrum, const Test *test, Branch *branches)
{
    add_stack(spectrum, test, test->crash, branches);
    for (uint32_t at = test->crash; at != STACK_ROOT; at = spectrum_node(spectrum, at)->caller) {
        CallFrame *frame = &branches[at].frame;
        frame->test = frame->is_crash ? frame->test : test;
        frame->is_on_crash = true;
    }
    branches[test->crash].frame.is_crash = true;
}

/* Puts the frames of one kind at the front of their callers' lists. */
static void link_callees(const Spectrum *spectrum, bool on_crash, Branch *branches)
{
    for (uint32_t at = spectrum->nodes->len; --at > STACK_ROOT;) {
        if (branches[at].frame.tests && branches[at].frame.is_on_crash == on_crash) {
            Branch *caller = &branches[spectrum_node(spectrum, at)->caller];
            branches[at].next_sibling = caller->first_callee;
            caller->first_callee = at;
        }
    }
}

/* A loop, because the stack of a runaway recursion is too deep to recur on. */
static GArray *list_in_order(const Spectrum *spectrum, Branch *branches)
{
    GArray *frames = g_array_new(false, false, sizeof(CallFrame));
    for (uint32_t at = branches[STACK_ROOT].first_callee; at != STACK_ROOT;) {
        uint32_t caller = spectrum_node(spectrum, at)->caller;
        branches[at].frame.depth = caller == STACK_ROOT ? 0 : branches[caller].frame.depth + 1;
        g_array_append_val(frames, branches[at].frame);

        uint32_t next = branches[at].first_callee;
        for (; next == STACK_ROOT && at != STACK_ROOT; at = spectrum_node(spectrum, at)->caller)
            next = branches[at].next_sibling;
        at = next;
    }
    return frames;
}

GArray *call_tree_through(const Spectrum *spectrum, const GPtrArray *tests, uint32_t function)
{
    g_autofree Branch *branches = g_new0(Branch, spectrum->nodes->len);
    for (unsigned i = 0; i < tests->len; i++) {
        const Test *test = tests->pdata[i];
        for (unsigned at = 0; test->kind != STACKS_HITS && at < test->udcs->len; at++) {
            uint32_t stack = g_array_index(test->udcs, uint32_t, at);
            if (stack_holds(spectrum, stack, function))
                add_stack(spectrum, test, stack, branches);
        }
        if (stack_holds(spectrum, test->exit, function)) {
            add_stack(spectrum, test, test->exit, branches);
            branches[test->exit].frame.is_exit = true;
        }
        if (stack_holds(spectrum, test->crash, function))
            add_crash(spectrum, test, branches);
    }
    link_callees(spectrum, false, branches);
    link_callees(spectrum, true, branches);
    return list_in_order(spectrum, branches);
}
