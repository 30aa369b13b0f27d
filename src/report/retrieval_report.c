#include "report/retrieval_report.h"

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

json_t *retrieval_to_json(size_t line, const char *title, const Retrieval *retrieval)
{
    return json_pack("{s:I, s:o, s:o}", "line", (json_int_t)line, "rank",
                     retrieval->first ? json_integer((json_int_t)retrieval->first) : json_null(),
                     "title", json_text(title));
}

static json_t *cutoff_to_json(const GArray *retrievals, size_t cutoff)
{
    double precision = 0, recall = 0, hits = 0, count = retrievals->len;
    for (unsigned i = 0; i < retrievals->len; i++) {
        const Retrieval *retrieval = &g_array_index(retrievals, Retrieval, i);
        precision += retrieval->precision[cutoff];
        recall += retrieval->recall[cutoff];
        hits += retrieval->recall[cutoff] > 0;
    }
    return json_pack("{s:i, s:f, s:f, s:f}", "k", (int)retrieval_cutoffs[cutoff], "precision",
                     precision / count, "recall", recall / count, "hit", hits / count);
}

json_t *similar_evaluation_to_json(const char *ranking, const GArray *retrievals, json_t *queries)
{
    double reciprocals = 0;
    for (unsigned i = 0; i < retrievals->len; i++) {
        size_t first = g_array_index(retrievals, Retrieval, i).first;
        reciprocals += first ? 1.0 / (double)first : 0;
    }

    json_t *cutoffs = json_array();
    for (size_t i = 0; i < RETRIEVAL_CUTOFFS; i++)
        json_array_append_new(cutoffs, cutoff_to_json(retrievals, i));
    return json_pack("{s:o, s:I, s:f, s:o, s:O}", "ranking", json_text(ranking), "count",
                     (json_int_t)retrievals->len, "mrr", reciprocals / retrievals->len, "cutoffs",
                     cutoffs, "queries", queries);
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
