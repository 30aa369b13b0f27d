/* The ranked functions, each with its source. */
#include "ui/panes/panes.h"

#include <float.h>

#define MOST_TESTS_NAMED 50

typedef struct {
    Pane pane;
    Answer *answer;
} SuspectsPane;

static const Suspects *suspects_of(const Pane *pane)
{
    return ((const SuspectsPane *)pane)->answer->suspects;
}

static size_t count(const Pane *pane)
{
    return suspects_of(pane)->ranked->len;
}

static void heading(const Pane *pane G_GNUC_UNUSED, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of("  #     score   fail  pass  function"));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Suspects *suspects = suspects_of(pane);
    const Suspect *suspect = suspects_at(suspects, row);

    /* Ties show the first place that they share; "why" gives their average rank. */
    row_printf(out, ROLE_TEXT, "%3zu%c ", suspect->first_place, suspect->is_tied ? '=' : ' ');
    if (suspect->score == DBL_MAX)
        row_printf(out, ROLE_NUMBER, "%8s", "inf");
    else
        row_printf(out, ROLE_NUMBER, "%8.3f", suspect->score);

    g_autofree char *failing =
        g_strdup_printf("%u/%u", suspect->counts.ef, suspects->spectrum->failed);
    row_printf(out, ROLE_TEXT, " %6s %5u  ", failing, suspect->counts.ep);
    row_begin_body(out);
    row_printf(out, suspect->counts.ef ? ROLE_TEXT : ROLE_MUTED, "%s  ", suspect_function(suspect));
    row_add(out, ROLE_MUTED, suspect_path(suspect));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    const Suspect *suspect = suspects_at(suspects_of(pane), row);
    const Run *run = ((const SuspectsPane *)pane)->answer->run;
    g_autofree char *path = slice_dup(suspect_path(suspect));
    out->path = g_intern_string(path);
    out->function = suspect_function(suspect);
    if (run->commit && !run->is_dirty)
        oid_parse(slice_of(run->commit), &out->commit);
}

static Pane *preview(Pane *pane, size_t row)
{
    Place place = pane_place(pane, row);
    return source_pane_new(pane->desk, &place);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const Suspects *suspects = suspects_of(pane);
    const Spectrum *spectrum = suspects->spectrum;
    const Suspect *suspect = suspects_at(suspects, row);
    const Counts *counts = &suspect->counts;

    g_string_append_printf(out,
                           "Why: run by %u of %u failing tests, in %" G_GUINT64_FORMAT
                           " stacks, and by %u of %u passing\n\n",
                           counts->ef, spectrum->failed, counts->cef, counts->ep, spectrum->passed);
    g_string_append_printf(out, "%s has rank %g of %u, by %s: %s.\n\n", suspect->name,
                           suspect->rank, suspects->ranked->len, suspects->formula->name,
                           suspects->formula->definition);
    g_string_append_printf(out,
                           "ef     %6u  failing tests ran it\nnf     %6u  did not\n"
                           "ep     %6u  passing tests ran it\nnp     %6u  did not\n"
                           "C(ef)  %6" G_GUINT64_FORMAT "  times in the failing tests' stacks\n\n",
                           counts->ef, counts->nf, counts->ep, counts->np, counts->cef);

    unsigned named = 0;
    for (unsigned i = 0; i < spectrum->tests->len && named < MOST_TESTS_NAMED; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (test->failed)
            g_string_append_printf(out, "%s %s\n",
                                   spectrum_test_runs(spectrum, test, suspect->function)
                                       ? "Failed and ran it:"
                                       : "Failed without it:",
                                   test->name);
        named += test->failed;
    }
}

static void clear(Pane *pane)
{
    answer_free(((SuspectsPane *)pane)->answer);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .clear = clear };

Pane *suspects_pane_new(Desk *desk, Answer *answer)
{
    SuspectsPane *self = pane_new(sizeof *self, &ops, desk);
    const Spectrum *spectrum = answer->suspects->spectrum;
    self->answer = answer;
    pane_label(&self->pane.title, "Which function: %u failing test%s, %u passing", spectrum->failed,
               text_plural(spectrum->failed), spectrum->passed);
    pane_label(&self->pane.detail, "%s", answer->suspects->formula->name);
    return &self->pane;
}
