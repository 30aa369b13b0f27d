/* A ranked function as every pane shows it, and as tasks are asked about it. */
#include "ui/panes/suspects.h"

#include <float.h>

const Suspect *suspect_of_function(const Suspects *suspects, uint32_t function)
{
    size_t place = 0;
    while (suspects_at(suspects, place)->function != function)
        place++;
    return suspects_at(suspects, place);
}

Accused accused_fellow(const Accused *accused, uint32_t function)
{
    return (Accused){ accused->suspects, suspect_of_function(accused->suspects, function),
                      accused->commit, accused->log_run };
}

Place accused_place(const Accused *accused)
{
    g_autofree char *path = slice_dup(suspect_path(accused->suspect));
    return (Place){ .commit = accused->commit,
                    .path = g_intern_string(path),
                    .function = suspect_function(accused->suspect),
                    .line = accused->suspect->line };
}

RowLinks accused_links(const Accused *accused)
{
    return (RowLinks){ .function = accused_place(accused), .log_run = accused->log_run };
}

/* Ties show the first place that they share; "why" gives their average rank. */
void row_add_rank(Row *row, const Suspect *suspect)
{
    row_printf(row, ROLE_TEXT, "%4zu%c", suspect->first_place, suspect->is_tied ? '=' : ' ');
}

void row_add_score(Row *row, const Suspect *suspect, const Suspect *best)
{
    /* A product of many terms can be tiny, and must not pass for zero. */
    double score = suspect->score;
    bool needs_exponent = (score > 0 && score < 0.001) || score >= 1000 || score <= -100;
    if (score == DBL_MAX)
        row_printf(row, ROLE_NUMBER, "%*s ", SCORE_CELLS, "inf");
    else
        row_printf(row, ROLE_NUMBER, needs_exponent ? "%*.1e " : "%*.3f ", SCORE_CELLS, score);
    row_add_bar(row, best->score > 0 ? score / best->score : 0);
}

Inquiry *inquiry_new(const Accused *accused)
{
    const Suspects *suspects = accused->suspects;
    Inquiry inquiry = { spectrum_ref(suspects->spectrum), suspects->formula,
                        g_ptr_array_copy(suspects->failing, NULL, NULL),
                        accused->suspect->function };
    return g_memdup2(&inquiry, sizeof inquiry);
}

void inquiry_free(Inquiry *inquiry)
{
    spectrum_free(inquiry->spectrum);
    g_ptr_array_unref(inquiry->tests);
    g_free(inquiry);
}

void inquiry_choose(Inquiry *inquiry, const Test *test)
{
    g_ptr_array_set_size(inquiry->tests, 0);
    for (unsigned i = 0; i < inquiry->spectrum->tests->len; i++) {
        const Test *candidate = spectrum_test(inquiry->spectrum, i);
        if (test ? candidate == test : candidate->failed)
            g_ptr_array_add(inquiry->tests, (Test *)candidate);
    }
}

Suspects *inquiry_rank(const Inquiry *inquiry, const Formula *formula, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (inquiry->tests->len < inquiry->spectrum->failed)
        for (unsigned i = 0; i < inquiry->tests->len; i++)
            g_ptr_array_add(names, ((const Test *)inquiry->tests->pdata[i])->name);
    return suspects_rank_for(inquiry->spectrum, formula, names, error);
}
