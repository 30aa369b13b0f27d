#include "report/chain_report.h"

#include "base/date.h"

const Column step_columns[] = {
    { "line", NULL, CELL_NUMBER },
    { "commit", "commit", CELL_COMMIT },
    { "date", "date", CELL_DAY },
    { "path", "path", CELL_CODE },
    { "origin_line", "line", CELL_NUMBER },
    { "change", "change", CELL_TEXT },
    { "skipped", "skipped", CELL_TEXT },
    { "text", "text", CELL_CODE },
    { 0 },
};

json_t *commit_to_json(CommitBook *commits, const Oid *oid)
{
    const CommitInfo *info = commit_book_get(commits, oid);
    json_t *json = json_pack("{s:s, s:s, s:o, s:o}", "commit", oid_hex(oid).text, "date",
                             date_moment(info->author_time).text, "author", json_text(info->author),
                             "subject", json_text(info->subject));
    if (info->is_boundary)
        json_object_set_new(json, "boundary", json_true());
    return json;
}

static json_t *origin_to_json(CommitBook *commits, const SourceLine *origin)
{
    json_t *json = commit_to_json(commits, &origin->file.commit);
    json_object_set_new(json, "path", json_text(origin->file.path));
    json_object_set_new(json, "origin_line", json_integer(origin->line));
    return json;
}

json_t *steps_to_json(CommitBook *commits, const Chain *chain)
{
    json_t *steps = json_array();
    for (unsigned i = 0; i < chain->steps->len; i++) {
        const Step *step = chain_step(chain, i);
        json_t *json = origin_to_json(commits, &step->at);
        json_object_set_new(json, "change", json_string(link_kind_name(step->link.kind)));
        if (step->skipped)
            json_object_set_new(json, "skipped", json_string(step->skipped));
        json_object_set_new(json, "text", json_text(step->text));
        json_array_append_new(steps, json);
    }
    return steps;
}

json_t *rows_with(const json_t *list, const json_t *owner, const char *key)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *row = json_copy(json_array_get(list, i));
        json_object_set(row, key, json_object_get(owner, key));
        json_object_set_new(row, "rank", json_integer((json_int_t)i + 1));
        json_array_append_new(rows, row);
    }
    return rows;
}
