#include "report/eval_report.h"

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

static json_t *summary_to_json(const RankTable *table, unsigned formula)
{
    RankSummary summary = rank_table_summarize(table, formula);
    json_t *row = json_pack("{s:o, s:f, s:o, s:f, s:f}", "formula",
                            json_text(table->formulas->pdata[formula]), "mean_rank", summary.mean,
                            "relative_rank",
                            isnan(summary.relative) ? json_null() : json_real(summary.relative),
                            "median_rank", summary.median, "max_rank", summary.worst);
    for (unsigned n = 0; n < TOP_N_COUNT; n++) {
        g_autofree char *key = g_strdup_printf("top%u", top_n_limits[n]);
        json_object_set_new(row, key, json_integer(summary.top[n]));
    }
    json_object_set_new(row, "other", json_integer(summary.other));
    return row;
}

static json_t *comparison_to_json(const RankTable *table, const Comparison *pair)
{
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:f, s:f, s:f, s:f, s:I, s:I, s:f, s:f}", "formula",
                     json_text(table->formulas->pdata[pair->formula]), "against",
                     json_text(table->formulas->pdata[pair->baseline]), "wins",
                     (json_int_t)pair->wins, "draws", (json_int_t)pair->draws, "losses",
                     (json_int_t)pair->losses, "change", pair->change, "relative_change",
                     pair->relative_change, "w", pair->wilcoxon.w, "p", pair->wilcoxon.p,
                     "hopeless", (json_int_t)pair->hopeless, "enabled", (json_int_t)pair->enabled,
                     "enabled_change", pair->enabled_change, "enabled_relative_change",
                     pair->enabled_relative_change);
}

static json_t *bug_to_json(const RankTable *table, const RankedBug *bug)
{
    json_t *ranks = json_object();
    for (unsigned i = 0; i < table->formulas->len; i++)
        json_object_set_new(ranks, table->formulas->pdata[i], json_real(bug->ranks[i]));
    return json_pack("{s:o, s:o?, s:o}", "bug", json_text(bug->name), "functions",
                     bug->functions ? json_integer(bug->functions) : NULL, "ranks", ranks);
}

json_t *ranks_evaluation_to_json(const RankTable *table, const GArray *comparisons)
{
    json_t *formulas = json_array(), *pairs = json_array(), *cases = json_array();
    for (unsigned i = 0; i < table->formulas->len; i++)
        json_array_append_new(formulas, summary_to_json(table, i));
    for (unsigned i = 0; i < comparisons->len; i++)
        json_array_append_new(
            pairs, comparison_to_json(table, &g_array_index(comparisons, Comparison, i)));
    for (unsigned i = 0; i < table->bugs->len; i++)
        json_array_append_new(cases, bug_to_json(table, rank_table_bug(table, i)));

    json_t *errors = json_array();
    for (unsigned i = 0; i < table->unranked->len; i++) {
        const RankedBug *bug = &g_array_index(table->unranked, RankedBug, i);
        json_array_append_new(errors, json_pack("{s:o, s:o}", "bug", json_text(bug->name), "error",
                                                json_text(bug->error)));
    }
    return json_pack("{s:I, s:o, s:o, s:o, s:o}", "bugs", (json_int_t)table->bugs->len, "formulas",
                     formulas, "comparisons", pairs, "cases", cases, "errors", errors);
}

/* Replaces a member of @row by the words that people read. */
G_GNUC_PRINTF(3, 4)
static void reword(json_t *row, const char *key, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_object_set_new(row, key, json_vsprintf(format, args));
    va_end(args);
}

static void reword_summary(json_t *row, json_int_t bugs)
{
    reword(row, "mean_rank", "%.2f", json_get_number(row, "mean_rank"));
    reword(row, "median_rank", "%.1f", json_get_number(row, "median_rank"));
    reword(row, "max_rank", "%.1f", json_get_number(row, "max_rank"));
    if (json_is_real(json_object_get(row, "relative_rank")))
        reword(row, "relative_rank", "%.2f%%", json_get_number(row, "relative_rank"));

    for (const Column *column = top_columns + 1; column->key; column++) {
        json_int_t count = json_get_integer(row, column->key);
        reword(row, column->key, "%lld %3.0f%%", count, 100 * (double)count / (double)bugs);
    }
}

static void reword_change(json_t *row, const char *key, const char *relative_key)
{
    reword(row, key, "%+.1f %+6.1f%%", json_get_number(row, key),
           json_get_number(row, relative_key));
}

static void describe_formulas(const json_t *answer, Document *document)
{
    g_autoptr(json_t) rows = json_deep_copy(json_object_get(answer, "formulas"));
    for (size_t i = 0; i < json_array_size(rows); i++)
        reword_summary(json_array_get(rows, i), json_get_integer(answer, "bugs"));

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
        reword_change(json_array_get(rows, i), "change", "relative_change");
        reword_change(json_array_get(rows, i), "enabled_change", "enabled_relative_change");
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

static const Column accuracy_columns[] = {
    { "algorithm", "algorithm", CELL_TEXT },
    { "precision", "precision", CELL_SCORE },
    { "recall", "recall", CELL_SCORE },
    { "f1", "F1", CELL_SCORE },
    { "precision_per_fix", "P a fix", CELL_SCORE },
    { "recall_per_fix", "R a fix", CELL_SCORE },
    { "f1_per_fix", "F1 a fix", CELL_SCORE },
    { "answered", NULL, CELL_NUMBER },
    { "correct", "correct", CELL_NUMBER },
    { "exclusive", "alone", CELL_NUMBER },
    { "ghost_fix", NULL, CELL_NUMBER },
    { "ghost_origin", NULL, CELL_NUMBER },
    { "change_history", NULL, CELL_NUMBER },
    { "function_history", NULL, CELL_NUMBER },
    { "file_history", NULL, CELL_NUMBER },
    { "outside", NULL, CELL_NUMBER },
    { 0 },
};

static const Column miss_columns[] = {
    { "algorithm", "algorithm", CELL_TEXT },         { "ghost_fix", "ghost fix", CELL_NUMBER },
    { "ghost_origin", "ghost origin", CELL_NUMBER }, { "change_history", "change", CELL_NUMBER },
    { "function_history", "function", CELL_NUMBER }, { "file_history", "file", CELL_NUMBER },
    { "outside", "outside", CELL_NUMBER },           { 0 },
};

static const Column overlap_columns[] = {
    { "first", "algorithm", CELL_TEXT },
    { "second", "and", CELL_TEXT },
    { "overlap", "overlap", CELL_SCORE },
    { 0 },
};

static const char *name_at(const GPtrArray *algorithms, unsigned place)
{
    return ((const Algorithm *)algorithms->pdata[place])->name;
}

static json_t *measures_to_json(const char *name, const Measures *measures)
{
    static const char *const names[MISS_PLACE_COUNT] = {
        "ghost_fix",        "ghost_origin", "change_history",
        "function_history", "file_history", "outside",
    };
    json_t *misses = json_object();
    for (MissPlace place = 0; place < MISS_PLACE_COUNT; place++)
        json_object_set_new(misses, names[place], json_integer(measures->misses[place]));

    const Accuracy *pooled = &measures->pooled, *per_fix = &measures->per_fix;
    return json_pack("{s:s, s:f, s:f, s:f, s:f, s:f, s:f, s:I, s:I, s:I, s:o}", "algorithm", name,
                     "precision", pooled->precision, "recall", pooled->recall, "f1", pooled->f1,
                     "precision_per_fix", per_fix->precision, "recall_per_fix", per_fix->recall,
                     "f1_per_fix", per_fix->f1, "answered", (json_int_t)measures->answered,
                     "correct", (json_int_t)measures->correct, "exclusive",
                     (json_int_t)measures->exclusive, "misses", misses);
}

json_t *trace_evaluation_to_json(const GArray *judgements, const GPtrArray *algorithms)
{
    json_t *rows = json_array(), *overlaps = json_array();
    for (unsigned first = 0; first < algorithms->len; first++) {
        Measures measures = measures_of(judgements, first);
        json_array_append_new(rows, measures_to_json(name_at(algorithms, first), &measures));
        for (unsigned second = first + 1; second < algorithms->len; second++)
            json_array_append_new(overlaps,
                                  json_pack("{s:s, s:s, s:f}", "first", name_at(algorithms, first),
                                            "second", name_at(algorithms, second), "overlap",
                                            overlap_of(judgements, first, second)));
    }

    OracleCounts counts = oracle_count(judgements);
    return json_pack("{s:I, s:I, s:I, s:I, s:o, s:o}", "fixes", (json_int_t)counts.fixes, "origins",
                     (json_int_t)counts.origins, "ghost_fixes", (json_int_t)counts.ghost_fixes,
                     "ghost_origins", (json_int_t)counts.ghost_origins, "algorithms", rows,
                     "overlaps", overlaps);
}

void trace_evaluation_describe(const json_t *answer, Document *document)
{
    g_autoptr(json_t) rows = json_deep_copy(json_object_get(answer, "algorithms"));
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_update(json_array_get(rows, i),
                           json_object_get(json_array_get(rows, i), "misses"));

    document_heading(document, "Fixes: %lld. True origins: %lld.",
                     json_get_integer(answer, "fixes"), json_get_integer(answer, "origins"));
    document_sentence(
        document,
        "Ghosts: fixes that remove no line, %lld; other fixes' origins that add none, %lld.",
        json_get_integer(answer, "ghost_fixes"), json_get_integer(answer, "ghost_origins"));
    document_table(document, accuracy_columns, rows);

    document_heading(document, "Missed origins: ghosts, or in whose history they lie");
    document_aside(document, miss_columns, rows);

    json_t *overlaps = json_object_get(answer, "overlaps");
    if (json_array_size(overlaps)) {
        document_heading(document, "Of the origins that either found, the share that both did");
        document_aside(document, overlap_columns, overlaps);
    }
}

static const Column case_columns[] = {
    { "case", "case", CELL_CODE },
    { "order", "order", CELL_TEXT },
    { "templates", "templates", CELL_NUMBER },
    { "lines", "lines", CELL_NUMBER },
    { "template_reduction", "% fewer templates", CELL_SCORE },
    { "line_reduction", "% fewer lines", CELL_SCORE },
    { "error", "error", CELL_TEXT },
    { 0 },
};

static const Column order_columns[] = {
    { "order", "order", CELL_TEXT },
    { "reached", "reached", CELL_NUMBER },
    { "top1", "first", CELL_NUMBER },
    { "top10", "in ten", CELL_NUMBER },
    { "template_reduction", "% fewer templates", CELL_SCORE },
    { "line_reduction", "% fewer lines", CELL_SCORE },
    { 0 },
};

static json_t *count_or_null(unsigned count)
{
    return count ? json_integer(count) : json_null();
}

static json_t *reduction_or_null(double baseline, double value)
{
    return baseline > 0 && value > 0 ? json_real(effort_reduction(baseline, value)) : json_null();
}

static void add_case_rows(json_t *rows, const LogCase *log_case)
{
    if (log_case->error)
        json_array_append_new(rows, json_pack("{s:o, s:o}", "case", json_text(log_case->folder),
                                              "error", json_text(log_case->error)));
    for (size_t i = 0; !log_case->error && log_order_at(i); i++) {
        Effort effort = effort_of(log_case, log_order_at(i));
        Effort time = effort_of(log_case, log_order_find("time"));
        json_array_append_new(
            rows,
            json_pack("{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "case",
                      json_text(log_case->folder), "order", log_order_at(i)->name, "templates",
                      count_or_null(effort.templates), "lines", count_or_null(effort.lines),
                      "templates_by_time", count_or_null(time.templates), "lines_by_time",
                      count_or_null(time.lines), "template_reduction",
                      reduction_or_null(time.templates, effort.templates), "line_reduction",
                      reduction_or_null(time.lines, effort.lines)));
    }
}

static json_t *order_to_json(const GArray *cases, const LogOrder *order)
{
    EffortSummary sum = effort_summarize(cases, order);
    return json_pack("{s:s, s:I, s:I, s:I, s:o, s:o}", "order", order->name, "reached",
                     (json_int_t)sum.reached, "top1", (json_int_t)sum.first, "top10",
                     (json_int_t)sum.in_ten, "template_reduction",
                     reduction_or_null(sum.templates_by_time, sum.templates), "line_reduction",
                     reduction_or_null(sum.lines_by_time, sum.lines));
}

json_t *log_evaluation_to_json(const GArray *cases)
{
    json_t *orders = json_array(), *rows = json_array();
    for (size_t i = 0; log_order_at(i); i++)
        json_array_append_new(orders, order_to_json(cases, log_order_at(i)));
    for (unsigned i = 0; i < cases->len; i++)
        add_case_rows(rows, &g_array_index(cases, LogCase, i));
    return json_pack("{s:o, s:o}", "orders", orders, "cases", rows);
}

void log_evaluation_describe(const json_t *answer, Document *document)
{
    document_heading(document, "What is read up to the cause, against the order of time");
    document_table(document, case_columns, json_object_get(answer, "cases"));
    document_heading(document, "All cases");
    document_aside(document, order_columns, json_object_get(answer, "orders"));
}

static const Column query_columns[] = {
    { "line", "line", CELL_NUMBER },
    { "rank", "rank", CELL_NUMBER },
    { "title", "query", CELL_CODE },
    { 0 },
};

static const Column cutoff_columns[] = {
    { "k", "k", CELL_NUMBER },
    { "precision", "Prec@k", CELL_SCORE },
    { "recall", "Recall@k", CELL_SCORE },
    { "hit", "any in k", CELL_SCORE },
    { 0 },
};

json_t *similar_evaluation_to_json(const char *ranking, const GPtrArray *queries)
{
    RetrievalSummary mean = retrieval_summarize(queries);
    json_t *cutoffs = json_array(), *rows = json_array();
    for (size_t k = 0; k < RETRIEVAL_CUTOFFS; k++)
        json_array_append_new(
            cutoffs, json_pack("{s:i, s:f, s:f, s:f}", "k", (int)retrieval_cutoffs[k], "precision",
                               mean.precision[k], "recall", mean.recall[k], "hit", mean.hits[k]));
    for (unsigned i = 0; i < queries->len; i++) {
        const KnownQuery *query = queries->pdata[i];
        json_array_append_new(rows,
                              json_pack("{s:I, s:o, s:o}", "line", (json_int_t)query->line, "rank",
                                        count_or_null((unsigned)query->retrieval.first), "title",
                                        json_text(query->title)));
    }
    return json_pack("{s:o, s:I, s:f, s:o, s:o}", "ranking", json_text(ranking), "count",
                     (json_int_t)queries->len, "mrr", mean.reciprocal_rank, "cutoffs", cutoffs,
                     "queries", rows);
}

void similar_evaluation_describe(const json_t *answer, Document *document)
{
    json_int_t count = json_get_integer(answer, "count");
    document_heading(document, "The rank of the first relevant match");
    document_table(document, query_columns, json_object_get(answer, "queries"));
    document_heading(document, "%lld quer%s, ranked by %s: MRR %.3f", count,
                     count == 1 ? "y" : "ies", json_get_text(answer, "ranking"),
                     json_get_number(answer, "mrr"));
    document_aside(document, cutoff_columns, json_object_get(answer, "cutoffs"));
}
