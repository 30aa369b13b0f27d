#include "report/index_report.h"

#include "base/date.h"

static const Column import_columns[] = {
    { "source", "source", CELL_CODE },
    { "kind", "kind", CELL_TEXT },
    { "added", "added", CELL_NUMBER },
    { "updated", "updated", CELL_NUMBER },
    { "unchanged", "unchanged", CELL_NUMBER },
    { "skipped", "skipped", CELL_NUMBER },
    { "error", NULL, CELL_CODE },
    { 0 },
};

static const Column removed_columns[] = {
    { "source", "source", CELL_CODE },
    { "bugs", "removed", CELL_NUMBER },
    { "error", NULL, CELL_CODE },
    { 0 },
};

static const Column source_columns[] = {
    { "source", "source", CELL_CODE },  { "kind", "kind", CELL_TEXT },
    { "bugs", "bugs", CELL_NUMBER },    { "fixed", "fixed", CELL_NUMBER },
    { "indexed", "indexed", CELL_DAY }, { 0 },
};

static json_t *result_to_json(const SourceResult *result)
{
    json_t *source = json_text(result->source);
    if (result->error)
        return json_pack("{s:o, s:o}", "source", source, "error", json_text(result->error));
    if (!result->kind)
        return json_pack("{s:o, s:I}", "source", source, "bugs", (json_int_t)result->removed);

    const ImportCounts *counts = &result->counts;
    return json_pack("{s:o, s:s, s:I, s:I, s:I, s:I}", "source", source, "kind", result->kind,
                     "added", (json_int_t)counts->added, "updated", (json_int_t)counts->updated,
                     "unchanged", (json_int_t)counts->unchanged, "skipped",
                     (json_int_t)result->skipped);
}

static json_t *sources_to_json(const GArray *sources)
{
    json_t *list = json_array();
    for (unsigned i = 0; sources && i < sources->len; i++) {
        const CorpusSource *source = &g_array_index(sources, CorpusSource, i);
        json_array_append_new(
            list,
            json_pack("{s:o, s:o, s:I, s:I, s:s}", "source", json_text(source->name), "kind",
                      json_text(source->kind), "bugs", (json_int_t)source->bugs, "fixed",
                      (json_int_t)source->fixed, "indexed", date_moment(source->indexed).text));
    }
    return list;
}

json_t *index_to_json(const GArray *results, bool removes, bool lists, const GArray *sources)
{
    json_t *answer = json_object();
    g_autoptr(json_t) rows = json_array();
    for (unsigned i = 0; i < results->len; i++)
        json_array_append_new(rows, result_to_json(&g_array_index(results, SourceResult, i)));
    if (results->len)
        json_object_set(answer, removes ? "removed" : "imports", rows);
    if (lists)
        json_object_set_new(answer, "sources", sources_to_json(sources));
    return answer;
}

void index_describe(const json_t *answer, Document *document)
{
    json_t *imports = json_object_get(answer, "imports");
    json_t *removed = json_object_get(answer, "removed");
    json_t *sources = json_object_get(answer, "sources");
    if (imports)
        document_table(document, import_columns, imports);
    if (removed)
        document_table(document, removed_columns, removed);
    if (!sources)
        return;

    bool is_aside = imports || removed;
    if (is_aside)
        document_heading(document, "Sources");
    if (!json_array_size(sources))
        document_sentence(document, "No sources yet. Add one with culprit index SOURCE.");
    (is_aside ? document_aside : document_table)(document, source_columns, sources);
}
