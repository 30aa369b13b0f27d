#include "report/ranks_report.h"

#include <math.h>

static const Column rank_columns[] = {
    { "formula", "formula", CELL_CODE },         { "mean_rank", "mean E", CELL_NUMBER },
    { "relative_rank", "mean E'", CELL_NUMBER }, { "median_rank", "median", CELL_NUMBER },
    { "max_rank", "max", CELL_NUMBER },          { 0 },
};

static const Column top_columns[] = {
    { "formula", "formula", CELL_CODE },
    { "top1", "Top-1", CELL_NUMBER },
    { "top3", "Top-3", CELL_NUMBER },
    { "top5", "Top-5", CELL_NUMBER },
    { "top10", "Top-10", CELL_NUMBER },
    { "other", "other", CELL_NUMBER },
    { 0 },
};

static const Column win_columns[] = {
    { "formula", "formula", CELL_CODE },
    { "against", "against", CELL_CODE },
    { "wins", "win", CELL_NUMBER },
    { "draws", "draw", CELL_NUMBER },
    { "losses", "lose", CELL_NUMBER },
    { "change", "change in E", CELL_NUMBER },
    { "p", "p", CELL_SCORE },
    { 0 },
};

static const Column enabling_columns[] = {
    { "formula", "formula", CELL_CODE },
    { "against", "against", CELL_CODE },
    { "hopeless", "beyond 10", CELL_NUMBER },
    { "enabled", "enabled", CELL_NUMBER },
    { "enabled_change", "change in E", CELL_NUMBER },
    { 0 },
};

/* CSV holds one table: the formulas' rows, then those that have an "against". */
static const Column csv_columns[] = {
    { "formula", NULL, CELL_CODE },
    { "mean_rank", NULL, CELL_NUMBER },
    { "relative_rank", NULL, CELL_NUMBER },
    { "median_rank", NULL, CELL_NUMBER },
    { "max_rank", NULL, CELL_NUMBER },
    { "top1", NULL, CELL_NUMBER },
    { "top3", NULL, CELL_NUMBER },
    { "top5", NULL, CELL_NUMBER },
    { "top10", NULL, CELL_NUMBER },
    { "other", NULL, CELL_NUMBER },
    { "against", NULL, CELL_CODE },
    { "wins", NULL, CELL_NUMBER },
    { "draws", NULL, CELL_NUMBER },
    { "losses", NULL, CELL_NUMBER },
    { "change", NULL, CELL_NUMBER },
    { "relative_change", NULL, CELL_NUMBER },
    { "w", NULL, CELL_NUMBER },
    { "p", NULL, CELL_NUMBER },
    { "hopeless", NULL, CELL_NUMBER },
    { "enabled", NULL, CELL_NUMBER },
    { "enabled_change", NULL, CELL_NUMBER },
    { "enabled_relative_change", NULL, CELL_NUMBER },
    { 0 },
};

static json_t *formula_name(const RankTable *table, unsigned formula)
{
    return json_text(table->formulas->pdata[formula]);
}

static json_t *standing_to_json(const RankTable *table, unsigned formula)
{
    Standing standing = standing_of(table, formula);
    json_t *row = json_pack("{s:o, s:f, s:o, s:f, s:f}", "formula", formula_name(table, formula),
                            "mean_rank", standing.mean, "relative_rank",
                            isnan(standing.relative) ? json_null() : json_real(standing.relative),
                            "median_rank", standing.median, "max_rank", standing.worst);
    for (unsigned n = 0; n < TOP_N_COUNT; n++) {
        g_autofree char *key = g_strdup_printf("top%u", top_n_limit(n));
        json_object_set_new(row, key, json_integer(standing.top[n]));
    }
    json_object_set_new(row, "other", json_integer(standing.other));
    return row;
}

static json_t *comparison_to_json(const RankTable *table, const Comparison *pair)
{
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:f, s:f, s:f, s:f, s:I, s:I, s:f, s:f}", "formula",
                     formula_name(table, pair->formula), "against",
                     formula_name(table, pair->baseline), "wins", (json_int_t)pair->wins, "draws",
                     (json_int_t)pair->draws, "losses", (json_int_t)pair->losses, "change",
                     pair->change, "relative_change", pair->relative_change, "w", pair->wilcoxon.w,
                     "p", pair->wilcoxon.p, "hopeless", (json_int_t)pair->hopeless, "enabled",
                     (json_int_t)pair->enabled, "enabled_change", pair->enabled_change,
                     "enabled_relative_change", pair->enabled_relative_change);
}

static json_t *bug_to_json(const RankTable *table, const RankedBug *bug)
{
    json_t *ranks = json_object();
    for (unsigned i = 0; i < table->formulas->len; i++)
        json_object_set_new(ranks, table->formulas->pdata[i], json_real(bug->ranks[i]));
    return json_pack("{s:o, s:o?, s:o}", "bug", json_text(bug->name), "functions",
                     bug->functions ? json_integer(bug->functions) : NULL, "ranks", ranks);
}

json_t *ranks_evaluation_to_json(const RankTable *table, const GArray *comparisons, json_t *errors)
{
    json_t *formulas = json_array(), *pairs = json_array(), *cases = json_array();
    for (unsigned i = 0; i < table->formulas->len; i++)
        json_array_append_new(formulas, standing_to_json(table, i));
    for (unsigned i = 0; i < comparisons->len; i++)
        json_array_append_new(
            pairs, comparison_to_json(table, &g_array_index(comparisons, Comparison, i)));
    for (unsigned i = 0; i < table->bugs->len; i++)
        json_array_append_new(cases, bug_to_json(table, rank_table_bug(table, i)));

    return json_pack("{s:I, s:o, s:o, s:o, s:O}", "bugs", (json_int_t)table->bugs->len, "formulas",
                     formulas, "comparisons", pairs, "cases", cases, "errors", errors);
}

/* Replaces a member of @row by the words that people read. */
G_GNUC_PRINTF(3, 4)
static void spell(json_t *row, const char *key, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_object_set_new(row, key, json_vsprintf(format, args));
    va_end(args);
}

static void spell_standing(json_t *row, json_int_t bugs)
{
    spell(row, "mean_rank", "%.2f", json_get_number(row, "mean_rank"));
    spell(row, "median_rank", "%.1f", json_get_number(row, "median_rank"));
    spell(row, "max_rank", "%.1f", json_get_number(row, "max_rank"));
    if (json_is_real(json_object_get(row, "relative_rank")))
        spell(row, "relative_rank", "%.2f%%", json_get_number(row, "relative_rank"));

    for (const Column *column = top_columns + 1; column->key; column++) {
        json_int_t count = json_get_integer(row, column->key);
        spell(row, column->key, "%lld %3.0f%%", count, 100 * (double)count / (double)bugs);
    }
}

static void spell_change(json_t *row, const char *key, const char *relative_key)
{
    spell(row, key, "%+.1f %+6.1f%%", json_get_number(row, key),
          json_get_number(row, relative_key));
}

static void describe_formulas(const json_t *answer, Document *document)
{
    g_autoptr(json_t) rows = json_deep_copy(json_object_get(answer, "formulas"));
    for (size_t i = 0; i < json_array_size(rows); i++)
        spell_standing(json_array_get(rows, i), json_get_integer(answer, "bugs"));

    document_sentence(document, "E is the best rank of a faulty function, with ties averaged.");
    document_sentence(document,
                      json_is_null(json_object_get(json_array_get(rows, 0), "relative_rank"))
                          ? "E' needs a column called functions, with each bug's number of them."
                          : "E' is E - 1, as a share of all the functions.");
    document_aside(document, rank_columns, rows);
    document_heading(document, "Bugs within the first N places");
    document_aside(document, top_columns, rows);
}

static void describe_comparisons(const json_t *comparisons, Document *document)
{
    g_autoptr(json_t) rows = json_deep_copy(comparisons);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        spell_change(json_array_get(rows, i), "change", "relative_change");
        spell_change(json_array_get(rows, i), "enabled_change", "enabled_relative_change");
    }

    document_heading(document, "Wins and losses, with p by Wilcoxon's signed-rank test");
    document_aside(document, win_columns, rows);
    document_heading(document, "Enabling improvements: bugs lifted into the first 10 places");
    document_aside(document, enabling_columns, rows);
}

void ranks_evaluation_describe(const json_t *answer, Document *document)
{
    json_t *errors = json_object_get(answer, "errors");
    document_heading(document, "Bugs: %lld", json_get_integer(answer, "bugs"));
    for (size_t i = 0; i < json_array_size(errors); i++)
        document_sentence(document, "Left out: %s",
                          json_get_text(json_array_get(errors, i), "error"));

    json_t *comparisons = json_object_get(answer, "comparisons");
    describe_formulas(answer, document);
    if (json_array_size(comparisons))
        describe_comparisons(comparisons, document);

    document_table(document, csv_columns, json_object_get(answer, "formulas"));
    document_table(document, csv_columns, comparisons);
}
