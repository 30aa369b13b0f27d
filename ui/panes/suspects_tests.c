/* The failing tests, each with its stacks through one function. Enter ranks for the selected one.
 */
#include "ui/panes/suspects.h"

typedef struct {
    Pane pane;
    Pane *owner;
    RankFunc rank;
    RankedFunction ranked;
    GPtrArray *tests; /* of Test, after a NULL that stands for them all */
} TestsPane;

static size_t count(const Pane *pane)
{
    return ((const TestsPane *)pane)->tests->len;
}

static const Test *test_at(const Pane *pane, size_t row)
{
    return ((const TestsPane *)pane)->tests->pdata[row];
}

static void heading(const Pane *pane G_GNUC_UNUSED, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of("ran it  test"));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const RankedFunction *ranked = &((const TestsPane *)pane)->ranked;
    const Test *test = test_at(pane, row);
    if (!test) {
        row_add(out, ROLE_TEXT, slice_of("        All the failing tests"));
        return;
    }

    bool runs = spectrum_test_runs(ranked->suspects->spectrum, test, ranked->suspect->function);
    row_printf(out, runs ? ROLE_TEXT : ROLE_MUTED, "%-6s", runs ? "yes" : "no");
    row_add(out, ROLE_ERROR, slice_of(test->crash == STACK_ROOT ? "  " : "! "));
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(test->name));
}

static Pane *preview(Pane *pane, size_t row)
{
    const Test *test = test_at(pane, row);
    return test ? stacks_pane_new(pane->ui, &((TestsPane *)pane)->ranked, test) : NULL;
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const Spectrum *spectrum = ((const TestsPane *)pane)->ranked.suspects->spectrum;
    const Test *test = test_at(pane, row);
    if (!test)
        g_string_append(out, "If tests fail for different reasons, rank for one at a time.");
    else if (test->crash != STACK_ROOT)
        g_string_append_printf(
            out, "It crashed or timed out in %s",
            names_get(spectrum->functions, spectrum_node(spectrum, test->crash)->function).data);
}

static bool offers(const Pane *pane, Action action)
{
    if (action == ACTION_RETRY)
        return pane_can_reload_beneath(pane);
    return action == ACTION_OPEN;
}

static const char *hint(const Pane *pane, Action action)
{
    if (action != ACTION_OPEN)
        return NULL;
    return test_at(pane, pane->cursor) ? "rank for it alone" : "rank for all";
}

static Outcome act(Pane *pane, Action action)
{
    if (action == ACTION_RETRY)
        return pane_reload_beneath(pane);

    TestsPane *self = (TestsPane *)pane;
    RankInput *input = rank_input_new(&self->ranked);
    rank_input_choose(input, test_at(pane, pane->cursor));
    self->rank(self->owner, input, false);
    return OUTCOME_CLOSE;
}

static void clear(Pane *pane)
{
    g_ptr_array_unref(((TestsPane *)pane)->tests);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .preview = preview,
                             .explain = explain,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .clear = clear };

Pane *tests_pane_new(Pane *owner, RankFunc rank, const RankedFunction *ranked)
{
    const Spectrum *spectrum = ranked->suspects->spectrum;
    TestsPane *self = pane_new(sizeof *self, &ops, owner->ui);
    self->owner = owner;
    self->rank = rank;
    self->ranked = *ranked;
    self->tests = g_ptr_array_new();
    g_ptr_array_add(self->tests, NULL);
    for (unsigned i = 0; i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (test == ranked->suspects->failing->pdata[0])
            self->pane.cursor = self->tests->len;
        if (test->failed)
            g_ptr_array_add(self->tests, (Test *)test);
    }

    pane_label(&self->pane.title, "Failing tests, and whether they ran %s",
               suspect_function(ranked->suspect));
    pane_label(&self->pane.detail, "%u", spectrum->failed);
    return &self->pane;
}
