/* One function's rank under each formula. Enter ranks by the selected one. */
#include "ui/panes/suspects.h"

#define NAME_WIDTH 16

/* What one formula says. The names are lent by the spectrum. */
typedef struct {
    Suspect own, first;
    GError *error; /* why it has nothing to say */
} Opinion;

typedef struct {
    Pane pane;
    Pane *owner;
    RankFunc rank;
    RankedFunction ranked;
    size_t count;
    GArray *opinions; /* NULL until all are in */
} FormulasPane;

static void opinion_clear(void *opinion)
{
    g_clear_error(&((Opinion *)opinion)->error);
}

static void *ask_each(App *app G_GNUC_UNUSED, const void *data, Job *job, GError **error)
{
    const RankInput *input = data;
    g_autoptr(GArray) opinions = g_array_new(false, false, sizeof(Opinion));
    g_array_set_clear_func(opinions, opinion_clear);
    for (size_t i = 0; formula_at(i); i++) {
        if (!job_step(job, "Comparing formulas", i, 0, error))
            return NULL;

        Opinion opinion = { 0 };
        g_autoptr(Suspects) suspects = rank_input_rank(input, formula_at(i), &opinion.error);
        if (suspects) {
            opinion.own = *suspect_of_function(suspects, input->function);
            opinion.first = *suspects_at(suspects, 0);
        }
        g_array_append_val(opinions, opinion);
    }
    return g_steal_pointer(&opinions);
}

static void on_answered(Pane *pane, void *result)
{
    ((FormulasPane *)pane)->opinions = result;
}

static const Opinion *opinion_at(const Pane *pane, size_t row)
{
    const GArray *opinions = ((const FormulasPane *)pane)->opinions;
    return opinions ? &g_array_index(opinions, Opinion, row) : NULL;
}

static size_t count(const Pane *pane)
{
    return ((const FormulasPane *)pane)->count;
}

static void heading(const Pane *pane G_GNUC_UNUSED, Row *out)
{
    row_printf(out, ROLE_HEADING, "%-*s%*s %*s %*s  the formula's first suspect", NAME_WIDTH,
               "formula", RANK_CELLS - 1, "#", SCORE_CELLS, "score", ROW_BAR_CELLS, "");
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Opinion *opinion = opinion_at(pane, row);
    const Suspects *suspects = ((const FormulasPane *)pane)->ranked.suspects;
    row_add_field(out, ROLE_TEXT, formula_at(row)->name, NAME_WIDTH);
    row_begin_body(out);
    if (!suspects_allow(suspects, formula_at(row))) {
        row_add(out, ROLE_MUTED, slice_of("   needs call stacks"));
    } else if (opinion && opinion->error) {
        row_add(out, ROLE_MUTED, slice_of(opinion->error->message));
    } else if (opinion) {
        row_add_rank(out, &opinion->own);
        row_add_score(out, &opinion->own, &opinion->first);
        row_printf(out, ROLE_TEXT, "  %s", suspect_function(&opinion->first));
        if (opinion->first.is_tied)
            row_printf(out, ROLE_MUTED, " and %.0f more", 2 * (opinion->first.rank - 1));
    }
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    g_string_append_printf(out, "%s: %s", formula_at(row)->name, formula_at(row)->definition);
    const char *caveat =
        suspects_caveat(((const FormulasPane *)pane)->ranked.suspects, formula_at(row));
    if (caveat)
        g_string_append_printf(out, "\n\n%s", caveat);
}

static bool offers(const Pane *pane, Action action)
{
    if (action == ACTION_RETRY)
        return pane_can_reload_beneath(pane);
    return action == ACTION_OPEN || action == ACTION_METHOD;
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_OPEN ? "rank by it" : action == ACTION_METHOD ? "next" : NULL;
}

static Outcome act(Pane *pane, Action action)
{
    if (action == ACTION_RETRY)
        return pane_reload_beneath(pane);

    FormulasPane *self = (FormulasPane *)pane;
    if (action == ACTION_METHOD) {
        pane->cursor = (pane->cursor + 1) % self->count;
        return OUTCOME_STAY;
    }

    RankInput *input = rank_input_new(&self->ranked);
    input->formula = formula_at(pane->cursor);
    self->rank(self->owner, input, true);
    return OUTCOME_CLOSE;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((FormulasPane *)pane)->opinions, g_array_unref);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .explain = explain,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .clear = clear };

Pane *formulas_pane_new(Pane *owner, RankFunc rank, const RankedFunction *ranked)
{
    static const TaskOps ask_ops = { ask_each, (GDestroyNotify)rank_input_free,
                                     (GDestroyNotify)g_array_unref };
    FormulasPane *self = pane_new(sizeof *self, &ops, owner->ui);
    self->owner = owner;
    self->rank = rank;
    self->ranked = *ranked;
    for (; formula_at(self->count); self->count++)
        if (formula_at(self->count) == ranked->suspects->formula)
            self->pane.cursor = self->count;

    pane_label(&self->pane.title, "Rank of %s by each formula", suspect_function(ranked->suspect));
    pane_label(&self->pane.detail, "of %u", ranked->suspects->ranked->len);
    pane_load(&self->pane, &ask_ops, rank_input_new(ranked), on_answered);
    return &self->pane;
}
