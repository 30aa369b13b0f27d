#include "eval/fault_ranks.h"

#include "base/decode.h"
#include "base/json.h"
#include "spectrum/load.h"
#include "spectrum/suspects.h"

#include <math.h>

#define BUG_LIST "bugs.json"
#define BUG_SHAPE "{\"file\": \"a.stacks\", \"faulty\": [\"path:function\"]}"

const unsigned top_n_limits[TOP_N_COUNT] = { 1, 3, 5, HOPEFUL_RANK };

static void ranked_bug_clear(void *data)
{
    RankedBug *bug = data;
    g_free(bug->name);
    g_free(bug->ranks);
    g_free(bug->error);
}

RankTable *rank_table_new(void)
{
    RankTable *table = g_new(RankTable, 1);
    table->formulas = g_ptr_array_new_with_free_func(g_free);
    table->bugs = g_array_new(false, false, sizeof(RankedBug));
    g_array_set_clear_func(table->bugs, ranked_bug_clear);
    table->unranked = g_array_new(false, false, sizeof(RankedBug));
    g_array_set_clear_func(table->unranked, ranked_bug_clear);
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
                      g_memdup2(ranks, table->formulas->len * sizeof *ranks), NULL };
    g_array_append_val(table->bugs, bug);
}

static json_t *read_bugs(const char *path, Job *job, GError **error)
{
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(GString) text = input ? decode_all(input, error) : NULL;
    if (!text)
        return NULL;

    json_error_t cause;
    g_autoptr(json_t) bugs = json_loadb(text->str, text->len, 0, &cause);
    if (!bugs)
        error_set(error, ERROR_FAILED, "%s:%d: not JSON: %s", path, cause.line, cause.text);
    else if (!json_array_size(bugs))
        error_set(error, ERROR_FAILED, "%s lists no bug; write [" BUG_SHAPE "]", path);
    return json_array_size(bugs) ? g_steal_pointer(&bugs) : NULL;
}

/* The set of @bug's faulty functions, whose names it lends. */
static GHashTable *read_faulty(const json_t *bug)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    const json_t *faulty = json_object_get(bug, "faulty");
    for (size_t i = 0; i < json_array_size(faulty); i++)
        if (json_is_string(json_array_get(faulty, i)))
            g_hash_table_add(names, (char *)json_string_value(json_array_get(faulty, i)));
    return names;
}

static bool find_fault(const Suspects *suspects, GHashTable *faulty, double *rank, GError **error)
{
    for (unsigned place = 0; place < suspects->ranked->len; place++) {
        *rank = suspects_at(suspects, place)->rank;
        if (g_hash_table_contains(faulty, suspects_at(suspects, place)->name))
            return true;
    }
    return error_set(error, ERROR_NOT_FOUND,
                     "no test ran a faulty function; name them as culprit suspects does");
}

static bool rank_bug(RankTable *table, const char *path, GHashTable *faulty, const char **caveat,
                     Job *job, GError **error)
{
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_ptr_array_add(inputs, input);
    g_autoptr(Spectrum) spectrum = input ? spectrum_load(inputs, NULL, job, error) : NULL;
    if (!spectrum)
        return false;

    g_autofree double *ranks = g_new(double, table->formulas->len);
    for (unsigned i = 0; i < table->formulas->len; i++) {
        const Formula *formula = formula_find(table->formulas->pdata[i]);
        g_autoptr(Suspects) suspects = suspects_rank_for(spectrum, formula, NULL, error);
        if (!suspects || !find_fault(suspects, faulty, &ranks[i], error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
        if (suspects_caveat(suspects, formula))
            *caveat = suspects_caveat(suspects, formula);
    }
    rank_table_add(table, path, names_count(spectrum->functions), ranks);
    return true;
}

/* The other bugs still count if one cannot be ranked. */
static bool rank_folder(RankTable *table, const char *folder, Job *job, GError **error)
{
    g_autofree char *list = g_build_filename(folder, BUG_LIST, NULL);
    if (!g_file_test(list, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_NOT_FOUND,
                         "%s has no " BUG_LIST "; write one such as [" BUG_SHAPE "]", folder);

    const char *caveat = NULL;
    g_autoptr(json_t) bugs = read_bugs(list, job, error);
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        const json_t *bug = json_array_get(bugs, i);
        const char *file = json_get_text(bug, "file");
        if (!*file || !json_is_string(json_array_get(json_object_get(bug, "faulty"), 0)))
            return error_set(error, ERROR_FAILED, "%s: bug %zu is not like " BUG_SHAPE, list,
                             i + 1);
        if (!job_step(job, "Ranking bugs", i, json_array_size(bugs), error))
            return false;

        g_autofree char *path =
            g_build_filename(g_path_is_absolute(file) ? "" : folder, file, NULL);
        g_autoptr(GError) cause = NULL;
        g_autoptr(GHashTable) faulty = read_faulty(bug);
        if (!rank_bug(table, path, faulty, &caveat, job, &cause)) {
            RankedBug unranked = { g_strdup(path), .error = g_utf8_make_valid(cause->message, -1) };
            g_array_append_val(table->unranked, unranked);
        }
    }
    if (caveat)
        job_notice(job, "%s: %s", folder, caveat);
    return bugs && job_check(job, error);
}

RankTable *rank_table_of_folders(const GPtrArray *folders, const GPtrArray *names, Job *job,
                                 GError **error)
{
    g_autoptr(RankTable) table = rank_table_new();
    for (unsigned i = 0; i < names->len; i++)
        g_ptr_array_add(table->formulas, g_strdup(names->pdata[i]));
    for (size_t i = 0; !names->len && formula_at(i); i++)
        g_ptr_array_add(table->formulas, g_strdup(formula_at(i)->name));

    for (unsigned i = 0; i < folders->len; i++)
        if (!rank_folder(table, folders->pdata[i], job, error))
            return NULL;
    if (table->bugs->len)
        return g_steal_pointer(&table);
    g_assert(table->unranked->len > 0);
    error_set(error, ERROR_FAILED, "%s", g_array_index(table->unranked, RankedBug, 0).error);
    return NULL;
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
            summary.top[n] += ranks[i] <= top_n_limits[n];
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
