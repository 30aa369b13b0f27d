#include "report/suspects_report.h"

#include "base/text.h"

static const Column columns[] = {
    { "rank", "rank", CELL_NUMBER },
    { "score", "score", CELL_SCORE },
    { "ef", "fail", CELL_NUMBER },
    { "ep", "pass", CELL_NUMBER },
    { "nf", NULL, CELL_NUMBER },
    { "np", NULL, CELL_NUMBER },
    { "cef", "stacks", CELL_NUMBER },
    { "name", "function", CELL_CODE },
    { 0 },
};

static json_t *suspect_to_json(const Suspect *suspect)
{
    const Counts *counts = &suspect->counts;
    return json_pack("{s:o, s:f, s:f, s:I, s:I, s:I, s:I, s:I}", "name", json_text(suspect->name),
                     "score", suspect->score, "rank", suspect->rank, "ef", (json_int_t)counts->ef,
                     "ep", (json_int_t)counts->ep, "nf", (json_int_t)counts->nf, "np",
                     (json_int_t)counts->np, "cef", (json_int_t)counts->cef);
}

json_t *suspects_to_json(const Suspects *suspects, size_t top)
{
    json_t *ranked = json_array();
    for (size_t place = 0; place < MIN(top, suspects->ranked->len); place++)
        json_array_append_new(ranked, suspect_to_json(suspects_at(suspects, place)));

    json_t *failing = json_array();
    for (unsigned i = 0; i < suspects->failing->len; i++)
        json_array_append_new(failing, json_text(((Test *)suspects->failing->pdata[i])->name));

    return json_pack("{s:s, s:I, s:I, s:o, s:o}", "formula", suspects->formula->name, "passed",
                     (json_int_t)suspects->spectrum->passed, "failed",
                     (json_int_t)suspects->failing->len, "failing_tests", failing, "suspects",
                     ranked);
}

void suspects_describe(const json_t *answer, Document *document)
{
    size_t failed = (size_t)json_get_integer(answer, "failed");
    document_heading(document, "Suspects by %s: %zu failing test%s, %lld passing",
                     json_get_text(answer, "formula"), failed, text_plural(failed),
                     json_get_integer(answer, "passed"));
    document_table(document, columns, json_object_get(answer, "suspects"));
}
