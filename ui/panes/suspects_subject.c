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

Subject subject_fellow(const Subject *subject, uint32_t function)
{
    return (Subject){ subject->suspects, suspect_of_function(subject->suspects, function),
                      subject->commit };
}

Place subject_place(const Subject *subject)
{
    g_autofree char *path = slice_dup(suspect_path(subject->suspect));
    return (Place){ .commit = subject->commit,
                    .path = g_intern_string(path),
                    .function = suspect_function(subject->suspect),
                    .line = subject->suspect->line };
}

/* Ties show the first place that they share; "why" gives their average rank. */
void row_add_rank(Row *row, const Suspect *suspect)
{
    row_printf(row, ROLE_TEXT, "%4zu%c", suspect->first_place, suspect->is_tied ? '=' : ' ');
}

void row_add_score(Row *row, const Suspect *suspect)
{
    /* A product of many terms can be tiny, and must not pass for zero. */
    bool is_tiny = suspect->score > 0 && suspect->score < 0.001;
    if (suspect->score == DBL_MAX)
        row_printf(row, ROLE_NUMBER, "%9s", "inf");
    else
        row_printf(row, ROLE_NUMBER, is_tiny ? "%9.1e" : "%9.3f", suspect->score);
}

Inquiry *inquiry_new(const Subject *subject)
{
    const Suspects *suspects = subject->suspects;
    Inquiry inquiry = { spectrum_ref(suspects->spectrum), suspects->formula,
                        g_ptr_array_copy(suspects->failing, NULL, NULL),
                        subject->suspect->function };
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
