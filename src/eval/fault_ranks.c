#include "eval/fault_ranks.h"

#include "base/slice.h"

#include <math.h>

static void ranked_bug_clear(void *data)
{
    RankedBug *bug = data;
    g_free(bug->name);
    g_free(bug->ranks);
}

static void unranked_bug_clear(void *bug)
{
    g_free(((UnrankedBug *)bug)->name);
    g_free(((UnrankedBug *)bug)->error);
}

RankTable *rank_table_new(void)
{
    RankTable *table = g_new(RankTable, 1);
    table->formulas = g_ptr_array_new_with_free_func(g_free);
    table->bugs = g_array_new(false, false, sizeof(RankedBug));
    g_array_set_clear_func(table->bugs, ranked_bug_clear);
    table->unranked = g_array_new(false, false, sizeof(UnrankedBug));
    g_array_set_clear_func(table->unranked, unranked_bug_clear);
    return table;
}

void rank_table_free(RankTable *table)
{
    g_ptr_array_unref(table->formulas);
    g_array_unref(table->bugs);
    g_array_unref(table->unranked);
    g_free(table);
}

void rank_table_add(RankTable *table, const char *name, unsigned functions, const double *ranks)
{
    RankedBug bug = { g_strdup(name), functions,
                      g_memdup2(ranks, table->formulas->len * sizeof *ranks) };
    g_array_append_val(table->bugs, bug);
}

unsigned top_n_limit(unsigned index)
{
    static const unsigned limits[TOP_N_COUNT] = { 1, 3, 5, HOPEFUL_RANK };
    return limits[index];
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

RankSummary rank_table_summarize(const RankTable *table, unsigned formula)
{
    unsigned count = table->bugs->len;
    g_assert(count > 0);
    g_autofree double *ranks = g_new(double, count);
    RankSummary summary = { 0 };
    for (unsigned i = 0; i < count; i++) {
        const RankedBug *bug = rank_table_bug(table, i);
        ranks[i] = bug->ranks[formula];
        summary.mean += ranks[i];
        summary.relative += bug->functions ? 100 * (ranks[i] - 1) / bug->functions : (double)NAN;
        summary.other += ranks[i] > HOPEFUL_RANK;
        for (unsigned n = 0; n < TOP_N_COUNT; n++)
            summary.top[n] += ranks[i] <= top_n_limit(n);
    }
    summary.mean /= count;
    summary.relative /= count;

    qsort(ranks, count, sizeof *ranks, by_value);
    summary.median = (ranks[(count - 1) / 2] + ranks[count / 2]) / 2;
    summary.worst = ranks[count - 1];
    return summary;
}

static void count_enabling(const RankTable *table, Comparison *comparison)
{
    double before = 0, after = 0;
    for (unsigned i = 0; i < table->bugs->len; i++) {
        const double *ranks = rank_table_bug(table, i)->ranks;
        bool is_hopeless = ranks[comparison->baseline] > HOPEFUL_RANK;
        comparison->hopeless += is_hopeless;
        if (is_hopeless && ranks[comparison->formula] <= HOPEFUL_RANK) {
            comparison->enabled++;
            before += ranks[comparison->baseline];
            after += ranks[comparison->formula];
        }
    }
    if (comparison->enabled) {
        comparison->enabled_change = (after - before) / comparison->enabled;
        comparison->enabled_relative_change = 100 * (after - before) / before;
    }
}

static Comparison comparison_of(const RankTable *table, unsigned formula, unsigned baseline)
{
    Comparison comparison = { .formula = formula, .baseline = baseline };
    g_autofree double *differences = g_new(double, table->bugs->len);
    for (unsigned i = 0; i < table->bugs->len; i++) {
        const double *ranks = rank_table_bug(table, i)->ranks;
        differences[i] = ranks[formula] - ranks[baseline];
        comparison.wins += differences[i] < 0;
        comparison.draws += differences[i] == 0;
        comparison.losses += differences[i] > 0;
    }
    comparison.wilcoxon = wilcoxon_test(differences, table->bugs->len);

    double before = rank_table_summarize(table, baseline).mean;
    comparison.change = rank_table_summarize(table, formula).mean - before;
    comparison.relative_change = 100 * comparison.change / before;
    count_enabling(table, &comparison);
    return comparison;
}

static bool is_frequency_form(const RankTable *table, unsigned formula, unsigned hit_based)
{
    g_autofree char *name = g_strconcat(table->formulas->pdata[hit_based], "-c", NULL);
    return g_str_equal(table->formulas->pdata[formula], name);
}

static void add_comparison(GArray *comparisons, const RankTable *table, unsigned formula,
                           unsigned baseline)
{
    Comparison comparison = comparison_of(table, formula, baseline);
    g_array_append_val(comparisons, comparison);
}

GArray *rank_table_compare(const RankTable *table, bool first_leads)
{
    GArray *comparisons = g_array_new(false, false, sizeof(Comparison));
    unsigned count = table->formulas->len;
    for (unsigned formula = 0; formula < count; formula++)
        for (unsigned baseline = 0; baseline < count; baseline++)
            if (is_frequency_form(table, formula, baseline))
                add_comparison(comparisons, table, formula, baseline);

    if (comparisons->len && !first_leads)
        return comparisons;
    for (unsigned other = 1; other < count; other++)
        if (!is_frequency_form(table, 0, other) && !is_frequency_form(table, other, 0))
            add_comparison(comparisons, table, 0, other);
    return comparisons;
}
