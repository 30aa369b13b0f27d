/*
 * Other tools' spectra with their outcomes, and the table of ranks. The first file needs no mark
 * before its name. A "-" in a name stands for "/", and the last file is also the text of any
 * source.
 */
#include "eval/ranks_file.h"
#include "spectrum/load.h"
#include "tests/fuzz/parts.h"
#include "tests/fuzz/ranking.h"

#define MOST_FILES 8

static GString *read_source(const char *path, void *data)
{
    const Slice *text = data;
    return strstr(path, "gone") ? NULL : g_string_new_len(text->data, (gssize)text->len);
}

static void check_ranks(Input *input)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(RankTable) table = ranks_file_read(input, wanted, NULL, &error);
    g_assert(!table != !error);
    if (!table)
        return;

    for (unsigned i = 0; i < table->formulas->len; i++) {
        RankSummary summary = rank_table_summarize(table, i);
        g_assert(1 <= summary.mean && summary.mean <= summary.worst);
        g_assert(summary.top[TOP_N_COUNT - 1] + summary.other == table->bugs->len);
    }
    g_autoptr(GArray) comparisons = rank_table_compare(table, true);
    for (unsigned i = 0; i < comparisons->len; i++) {
        const Comparison *pair = &g_array_index(comparisons, Comparison, i);
        g_assert(pair->wins + pair->draws + pair->losses == table->bugs->len);
        g_assert(0 <= pair->wilcoxon.p && pair->wilcoxon.p <= 1);
    }
}

FUZZ(bytes)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_unref);
    Slice text = slice_of("");
    while (bytes.len && inputs->len < MOST_FILES) {
        g_autofree char *name = fuzz_take_name(&bytes);
        text = fuzz_take_part(&bytes);
        if (!name || g_str_equal(name, "source"))
            continue;
        Input *input = input_new_scratch(g_strdelimit(name, "-", '/'), NULL);
        input_append(input, text, NULL);
        g_ptr_array_add(inputs, input);
        if (g_str_has_prefix(name, "ranks"))
            check_ranks(input);
    }

    SpectrumProject project = { fuzz_folder(), read_source, &text };
    g_autoptr(Job) job = job_new(NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Spectrum) spectrum = spectrum_load(inputs, &project, job, &error);
    g_assert(!spectrum != !error);
    if (spectrum)
        check_rankings(spectrum);
}
