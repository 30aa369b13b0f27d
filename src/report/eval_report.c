#include "report/eval_report.h"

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
    json_t *misses = json_object();
    for (MissPlace place = 0; place < MISS_PLACE_COUNT; place++)
        json_object_set_new(misses, miss_place_name(place), json_integer(measures->misses[place]));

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

    json_int_t fixes = 0;
    for (unsigned i = 0; i < judgements->len; i++)
        fixes += g_array_index(judgements, Judgement, i).origins != NULL;
    return json_pack("{s:I, s:I, s:I, s:I, s:o, s:o}", "fixes", fixes, "origins",
                     (json_int_t)origins_at(judgements, MISS_PLACE_COUNT), "ghost_fixes",
                     (json_int_t)ghost_fixes(judgements), "ghost_origins",
                     (json_int_t)origins_at(judgements, MISS_GHOST_ORIGIN), "algorithms", rows,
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
