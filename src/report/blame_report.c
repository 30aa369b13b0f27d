#include "report/blame_report.h"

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

json_t *oids_to_json(const GArray *oids)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < oids->len; i++)
        json_array_append_new(list, json_string(oid_hex(&g_array_index(oids, Oid, i)).text));
    return list;
}

json_t *steps_to_json(CommitBook *commits, const Chain *chain)
{
    json_t *steps = json_array();
    for (unsigned i = 0; i < chain->steps->len; i++) {
        const Step *step = chain_step(chain, i);
        json_t *json = commit_to_json(commits, &step->at.file.commit);
        json_object_set_new(json, "path", json_text(step->at.file.path));
        json_object_set_new(json, "origin_line", json_integer(step->at.line));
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

static const Column blame_columns[] = {
    { "commit", "commit", CELL_COMMIT },  { "path", NULL, CELL_CODE },
    { "origin_line", NULL, CELL_NUMBER }, { "line", "line", CELL_NUMBER },
    { "text", "text", CELL_CODE },        { 0 },
};

static const Column commit_columns[] = {
    { "commit", "commit", CELL_COMMIT }, { "boundary", "or older", CELL_TEXT },
    { "date", "date", CELL_DAY },        { "author", "author", CELL_CODE },
    { "subject", "subject", CELL_CODE }, { 0 },
};

/* @commit is the JSON of the line's commit, whose strings it shares. */
static json_t *blamed_line_to_json(const Annotation *annotation, const Chain *chain, json_t *commit)
{
    const SourceLine *origin = &chain_step(chain, 0)->at;
    json_t *line = json_object();
    json_object_set_new(line, "line", json_integer(chain->start.line));
    json_object_set(line, "commit", json_object_get(commit, "commit"));
    json_object_set_new(line, "path", json_text(origin->file.path));
    json_object_set_new(line, "origin_line", json_integer(origin->line));
    json_object_set_new(line, "text", json_slice(blob_line(annotation->blob, chain->start.line)));
    if (json_object_get(commit, "boundary"))
        json_object_set_new(line, "boundary", json_true());
    if (chain_step(chain, 0)->text)
        json_object_set_new(line, "chain", steps_to_json(annotation->commits, chain));
    return line;
}

json_t *annotation_to_json(const Annotation *annotation)
{
    json_t *lines = json_array(), *commits = json_array();
    g_autoptr(GHashTable) listed = oid_table_new(NULL, NULL);
    for (unsigned i = 0; i < annotation->chains->len; i++) {
        const Chain *chain = chains_at(annotation->chains, i);
        const Oid *oid = &chain_step(chain, 0)->at.file.commit;
        json_t *commit = g_hash_table_lookup(listed, oid);
        if (!commit) {
            commit = commit_to_json(annotation->commits, oid);
            json_array_append_new(commits, commit);
            g_hash_table_insert(listed, (Oid *)oid, commit);
        }
        json_array_append_new(lines, blamed_line_to_json(annotation, chain, commit));
    }
    return json_pack("{s:s, s:o, s:o, s:o}", "commit", oid_hex(&annotation->file.commit).text,
                     "path", json_text(annotation->file.path), "lines", lines, "commits", commits);
}

void annotation_describe(const json_t *answer, Document *document)
{
    const char *path = json_get_text(answer, "path");
    json_t *lines = json_object_get(answer, "lines");
    if (!json_object_get(json_array_get(lines, 0), "chain")) {
        document_heading(document, "%s at %.*s", path, OID_SHORT_SIZE,
                         json_get_text(answer, "commit"));
        document_table(document, blame_columns, lines);
        document_heading(document, "Commits");
        document_aside(document, commit_columns, json_object_get(answer, "commits"));
        return;
    }

    size_t i;
    json_t *line;
    json_array_foreach(lines, i, line) {
        g_autoptr(json_t) steps = rows_with(json_object_get(line, "chain"), line, "line");
        document_heading(document, "Chain of %s:%lld", path, json_get_integer(line, "line"));
        document_table(document, step_columns, steps);
    }
}
