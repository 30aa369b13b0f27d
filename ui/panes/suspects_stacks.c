/* The failing tests' stacks through a function, as a tree, with the source of the selected frame.
 */
#include "spectrum/call_tree.h"
#include "ui/panes/suspects.h"

#define INDENT 2

/* A deep tree slides left by so many levels at a time, to keep the selected frame in sight. */
#define SLIDE_LEVELS 8

#define WIDTH_FOR_DEPTH 64

typedef struct {
    Pane pane;
    RankedFunction ranked;
    GArray *frames; /* of CallFrame; NULL until they are merged */
} StacksPane;

static size_t count(const Pane *pane)
{
    const GArray *frames = ((const StacksPane *)pane)->frames;
    return frames ? frames->len : 0;
}

static const CallFrame *frame_at(const Pane *pane, size_t row)
{
    return &g_array_index(((const StacksPane *)pane)->frames, CallFrame, row);
}

static RankedFunction function_at(const Pane *pane, size_t row)
{
    const RankedFunction *own = &((const StacksPane *)pane)->ranked;
    return row < count(pane) ? ranked_function_other(own, frame_at(pane, row)->function) : *own;
}

static bool is_own_frame(const Pane *pane, size_t row)
{
    return frame_at(pane, row)->function == ((const StacksPane *)pane)->ranked.suspect->function;
}

/* Whether the failing tests may have made calls that were not recorded. */
static bool is_partial(const Pane *pane)
{
    return ((const StacksPane *)pane)->ranked.suspects->basis.kind != STACKS_ALL;
}

static void heading(const Pane *pane, Row *out)
{
    row_printf(out, ROLE_HEADING, "   # tests %s  calls",
               pane->width >= WIDTH_FOR_DEPTH ? "depth " : "");
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const CallFrame *frame = frame_at(pane, row);
    const Suspect *suspect = function_at(pane, row).suspect;
    unsigned slides = MAX(frame_at(pane, pane->cursor)->depth / SLIDE_LEVELS, 1) - 1;
    unsigned level = frame->depth - MIN(frame->depth, slides * SLIDE_LEVELS);

    row_add_rank(out, suspect);
    row_printf(out, ROLE_TEXT, "%5u ", frame->tests);
    if (pane->width >= WIDTH_FOR_DEPTH)
        row_printf(out, ROLE_MUTED, "%5u ", frame->depth + 1);
    row_add(out, ROLE_ERROR, slice_of(frame->is_on_crash ? "! " : "  "));
    row_begin_body(out);
    row_add_field(out, ROLE_TEXT, "", (size_t)level * INDENT);
    row_printf(out, is_own_frame(pane, row) ? ROLE_ORIGIN : ROLE_TEXT,
               is_own_frame(pane, row) ? "[%s]  " : "%s  ", suspect_function(suspect));
    if (frame->is_crash)
        row_add(out, ROLE_ERROR, slice_of("CRASH  "));
    if (frame->is_exit)
        row_add(out, ROLE_ERROR, slice_of("EXIT  "));
    row_add(out, ROLE_MUTED, suspect_path(suspect));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    RankedFunction ranked = function_at(pane, row);
    *out = ranked_function_place(&ranked);
}

static Pane *preview(Pane *pane, size_t row)
{
    Place place;
    locate(pane, row, &place);
    return source_pane_new(pane->ui, &place);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const CallFrame *frame = frame_at(pane, row);
    if (frame->is_on_crash)
        g_string_append_printf(
            out, "Crashed or timed out %s: ", frame->is_crash ? "here" : "below here");
    else if (frame->tests > 1)
        g_string_append_printf(out, "Called here by %s%u failing tests, such as ",
                               is_partial(pane) ? "at least " : "", frame->tests);
    else
        g_string_append(out, "Called here by ");
    g_string_append_printf(out, "%s\n\n", frame->test->name);

    RankedFunction ranked = function_at(pane, row);
    ranked_function_explain(&ranked, out);
}

/* The nearest row from @row on, in steps of @step, that is the pane's function; or past the end. */
static size_t own_frame_from(const Pane *pane, size_t row, int step)
{
    while (row < count(pane) && !is_own_frame(pane, row))
        row += (size_t)step;
    return row;
}

static RowLinks links_of(const Pane *pane)
{
    RankedFunction ranked = function_at(pane, pane->cursor);
    return ranked_function_links(&ranked);
}

static bool offers(const Pane *pane, Action action)
{
    if (action == ACTION_RETRY)
        return pane_can_reload_beneath(pane);
    RowLinks links = links_of(pane);
    return (count(pane) && (action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART)) ||
           row_links_offers(&links, action);
}

static const char *hint(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (action == ACTION_OPEN)
        return "source";
    return action == ACTION_NEXT_PART ? "next call" : row_links_hint(&links, action);
}

static Outcome act(Pane *pane, Action action)
{
    if (action == ACTION_RETRY)
        return pane_reload_beneath(pane);

    RowLinks links = links_of(pane);
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);

    int step = action == ACTION_NEXT_PART ? 1 : -1;
    size_t row = own_frame_from(pane, pane->cursor + (size_t)step, step);
    if (row < count(pane))
        pane_jump(pane, row);
    else
        ui_message(pane->ui, "There is no %s %scall of %s.", step > 0 ? "later" : "earlier",
                   is_partial(pane) ? "recorded " : "",
                   suspect_function(((StacksPane *)pane)->ranked.suspect));
    return OUTCOME_STAY;
}

static void *merge(App *app G_GNUC_UNUSED, const void *data, Job *job G_GNUC_UNUSED,
                   GError **error G_GNUC_UNUSED)
{
    const RankInput *input = data;
    return call_tree_through(input->spectrum, input->tests, input->function);
}

static void on_merged(Pane *pane, void *result)
{
    ((StacksPane *)pane)->frames = result;
    size_t calls = 0;
    for (size_t row = 0; row < count(pane); row++)
        calls += is_own_frame(pane, row);
    if (calls)
        pane_label(&pane->detail, "called in %s%zu way%s", is_partial(pane) ? "at least " : "",
                   calls, text_plural(calls));
    pane_jump(pane, own_frame_from(pane, 0, 1));
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((StacksPane *)pane)->frames, g_array_unref);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .clear = clear };

Pane *stacks_pane_new(UiContext *ui, const RankedFunction *ranked, const Test *test)
{
    static const TaskOps merge_ops = { merge, (GDestroyNotify)rank_input_free,
                                       (GDestroyNotify)g_array_unref };
    StacksPane *self = pane_new(sizeof *self, &ops, ui);
    Pane *pane = &self->pane;
    self->ranked = *ranked;
    StacksKind kind = ranked->suspects->basis.kind;
    pane_label(&pane->title, "Failing %sstacks through %s",
               kind == STACKS_FIRST_HITS ? "first-hit " : "", suspect_function(ranked->suspect));
    if (spectrum_has_lines(ranked->suspects->spectrum)) {
        pane_label(&pane->remark, "This is coverage, which has no call stacks. To record them: "
                                  "culprit run -- make check");
        return pane;
    }

    RankInput *input = rank_input_new(ranked);
    if (test)
        rank_input_choose(input, test);
    if (kind == STACKS_HITS && ranked->suspect->counts.ef)
        pane_label(&pane->remark, "This recording has no call stacks, only which functions ran.");
    else if (input->tests->len < input->spectrum->failed)
        pane_label(&pane->remark, "No chosen test ran it.");
    else
        pane_label(&pane->remark, "No failing test ran it.");
    pane_load(pane, &merge_ops, input, on_merged);
    return pane;
}
