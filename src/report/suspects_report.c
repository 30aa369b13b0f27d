#include "report/suspects_report.h"

#include "base/text.h"

static const Column stack_columns[] = {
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

/* First hits give only some of the stacks, which matters to a formula that counts them. */
static const Column some_stack_columns[] = {
    { "rank", "rank", CELL_NUMBER },
    { "score", "score", CELL_SCORE },
    { "ef", "fail", CELL_NUMBER },
    { "ep", "pass", CELL_NUMBER },
    { "nf", NULL, CELL_NUMBER },
    { "np", NULL, CELL_NUMBER },
    { "cef", "min stacks", CELL_NUMBER },
    { "name", "function", CELL_CODE },
    { 0 },
};

static const Column hit_columns[] = {
    { "rank", "rank", CELL_NUMBER },
    { "score", "score", CELL_SCORE },
    { "ef", "fail", CELL_NUMBER },
    { "ep", "pass", CELL_NUMBER },
    { "nf", NULL, CELL_NUMBER },
    { "np", NULL, CELL_NUMBER },
    { "cef", NULL, CELL_NUMBER },
    { "name", "function", CELL_CODE },
    { 0 },
};

static const Column reason_columns[] = {
    { "rank", "rank", CELL_NUMBER },      { "score", "score", CELL_SCORE },
    { "ef", "fail", CELL_NUMBER },        { "ep", "pass", CELL_NUMBER },
    { "nf", NULL, CELL_NUMBER },          { "np", NULL, CELL_NUMBER },
    { "cef", NULL, CELL_NUMBER },         { "name", "function", CELL_CODE },
    { "reason", "why", CELL_TEXT, true }, { 0 },
};

static const Column line_columns[] = {
    { "rank", "rank", CELL_NUMBER },
    { "score", "score", CELL_SCORE },
    { "ef", "fail", CELL_NUMBER },
    { "ep", "pass", CELL_NUMBER },
    { "nf", NULL, CELL_NUMBER },
    { "np", NULL, CELL_NUMBER },
    { "line", "line", CELL_NUMBER },
    { "name", "function", CELL_CODE },
    { 0 },
};

static json_t *values_to_json(const Suspects *suspects, const Suspect *suspect)
{
    Term terms[TERM_COUNT];
    json_t *values = json_object();
    for (size_t i = 0, count = suspects_terms(suspects, suspect, terms); i < count; i++)
        json_object_set_new(values, terms[i].name, json_real(terms[i].value));
    return values;
}

static json_t *weights_to_json(const Suspects *suspects)
{
    Term terms[TERM_COUNT];
    size_t count = suspects_terms(suspects, suspects_at(suspects, 0), terms);
    json_t *weights = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(weights, json_pack("{s:s, s:f, s:s}", "name", terms[i].name, "weight",
                                                 terms[i].weight, "meaning", terms[i].meaning));
    return weights;
}

static json_t *suspect_to_json(const Suspects *suspects, const Suspect *suspect)
{
    const Counts *counts = &suspect->counts;
    json_t *row =
        json_pack("{s:o, s:f, s:f, s:I, s:I, s:I, s:I, s:I}", "name", json_text(suspect->name),
                  "score", suspect->score, "rank", suspect->rank, "ef", (json_int_t)counts->ef,
                  "ep", (json_int_t)counts->ep, "nf", (json_int_t)counts->nf, "np",
                  (json_int_t)counts->np, "cef", (json_int_t)counts->cef);
    if (spectrum_has_lines(suspects->spectrum))
        json_object_set_new(row, "line", suspect->line ? json_integer(suspect->line) : json_null());
    if (suspects->formula->uses_terms)
        json_object_set_new(row, "terms", values_to_json(suspects, suspect));
    if (suspects_need_reasons(suspects))
        json_object_set_new(row, "reason", json_pack("s?", suspect->reason));
    return row;
}

static const char *caveat_of(const Suspects *suspects)
{
    if (suspects->formula->uses_terms && suspects->basis.goes_by_order)
        return "No passing test ran these functions, so they are ranked by where the failing test "
               "ended and which it reached last.";
    return suspects_caveat(suspects, suspects->formula);
}

json_t *suspects_to_json(const Suspects *suspects, size_t top)
{
    json_t *ranked = json_array();
    for (size_t place = 0; place < MIN(top, suspects->ranked->len); place++)
        json_array_append_new(ranked, suspect_to_json(suspects, suspects_at(suspects, place)));

    json_t *failing = json_array();
    for (unsigned i = 0; i < suspects->failing->len; i++)
        json_array_append_new(failing, json_text(((Test *)suspects->failing->pdata[i])->name));

    json_t *weights = suspects->formula->uses_terms ? weights_to_json(suspects) : NULL;
    StacksKind kind = suspects->basis.kind;
    return json_pack("{s:s, s:s*, s:s*, s:I, s:I, s:o, s:o*, s:o}", "formula",
                     suspects->formula->name, "recorded",
                     kind == STACKS_ALL ? NULL : stacks_kind_name(kind), "caveat",
                     caveat_of(suspects), "passed", (json_int_t)suspects->spectrum->passed,
                     "failed", (json_int_t)suspects->failing->len, "failing_tests", failing,
                     "terms", weights, "suspects", ranked);
}

static const Column *columns_of(const json_t *answer)
{
    const json_t *first = json_array_get(json_object_get(answer, "suspects"), 0);
    const Formula *formula = formula_find(json_get_text(answer, "formula"));
    if (json_object_get(first, "line"))
        return line_columns;
    if (json_object_get(first, "reason"))
        return reason_columns;
    if (!json_object_get(answer, "recorded"))
        return stack_columns;
    return formula && formula->uses_call_frequency ? some_stack_columns : hit_columns;
}

static void describe_heading(const json_t *answer, Document *document)
{
    size_t failed = (size_t)json_get_integer(answer, "failed");
    document_heading(document, "Suspect functions (%s formula): %zu failing test%s, %lld passing",
                     json_get_text(answer, "formula"), failed, text_plural(failed),
                     json_get_integer(answer, "passed"));
}

void suspects_describe(const json_t *answer, Document *document)
{
    describe_heading(answer, document);
    document_table(document, columns_of(answer), json_object_get(answer, "suspects"));
    if (json_object_get(answer, "caveat"))
        document_sentence(document, "%s", json_get_text(answer, "caveat"));
}

void suspects_describe_briefly(const json_t *answer, Document *document)
{
    json_t *rows = json_object_get(answer, "suspects");
    const Column *columns = columns_of(answer);
    const char *reason = json_get_text(json_array_get(rows, 0), "reason");
    describe_heading(answer, document);
    document_table(document, columns == reason_columns ? hit_columns : columns, rows);
    if (*reason)
        document_entry(document, ELEMENT_ENTRY, "First", "", reason);
    if (json_object_get(answer, "caveat"))
        document_entry(document, ELEMENT_ENTRY, "Note", "", json_get_text(answer, "caveat"));
}
