#include "report/fixes_report.h"

#include "base/date.h"
#include "git/prefix.h"
#include "report/blame_report.h"
#include "szz/fix_list.h"

static const Column fix_columns[] = {
    { "repo_name", NULL, CELL_CODE },       { FIX_KEY, "fix", CELL_COMMIT },
    { "date", "date", CELL_DAY },           { "evidence", "evidence", CELL_TEXT },
    { ORIGINS_KEY, "origin", CELL_COMMIT }, { "fix_subject", "subject", CELL_CODE },
    { "unresolved", NULL, CELL_TEXT },      { 0 },
};

static const Column unresolved_columns[] = {
    { FIX_KEY, "fix", CELL_COMMIT },
    { "reference", "reference", CELL_CODE },
    { "problem", "problem", CELL_TEXT },
    { 0 },
};

static const char *const grounds_names[] = {
    [GROUNDS_WORDING] = "wording",
    [GROUNDS_SENTENCE] = "sentence",
    [GROUNDS_TRAILER] = "trailer",
};

static const char *const problem_names[] = {
    [PREFIX_ABSENT] = "not in the repository",
    [PREFIX_NO_COMMIT] = "no commit",
    [PREFIX_AMBIGUOUS] = "ambiguous",
};

/* NULL if there are none. */
static json_t *unresolved_to_json(const GArray *unresolved)
{
    json_t *list = unresolved->len ? json_array() : NULL;
    for (unsigned i = 0; i < unresolved->len; i++) {
        const Unresolved *item = &g_array_index(unresolved, Unresolved, i);
        json_array_append_new(list, json_pack("{s:s, s:s}", "reference", item->reference.text,
                                              "problem", problem_names[item->problem]));
    }
    return list;
}

static json_t *fix_to_json(const MinedFix *fix, const char *repo_name)
{
    const Declaration *declaration = &fix->declaration;
    return json_pack("{s:o, s:s, s:o, s:o, s:s, s:s, s:o*}", "repo_name", json_text(repo_name),
                     FIX_KEY, oid_hex(&fix->commit).text, ORIGINS_KEY,
                     oids_to_json(declaration->origins), "fix_subject", json_text(fix->subject),
                     "date", date_moment(fix->author_time).text, "evidence",
                     grounds_names[declaration->grounds], "unresolved",
                     unresolved_to_json(declaration->unresolved));
}

char *fixes_line(Repo *repo, const Oid *origin, const char *subject)
{
    const size_t least_digits = 12;
    return g_strdup_printf("Fixes: %s (\"%s\")", prefix_unique(repo, origin, least_digits).text,
                           subject);
}

json_t *fixes_to_json(const Fixes *fixes)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < fixes->list->len; i++)
        json_array_append_new(
            list, fix_to_json(&g_array_index(fixes->list, MinedFix, i), fixes->repo_name));
    return list;
}

/* A cell cannot hold objects, so the row has @fix's unresolved references as text. */
static json_t *fix_row(json_t *fix)
{
    json_t *texts = json_array(), *item;
    size_t i;
    json_array_foreach(json_object_get(fix, "unresolved"), i, item) {
        json_array_append_new(texts, json_sprintf("%s (%s)", json_get_text(item, "reference"),
                                                  json_get_text(item, "problem")));
    }

    json_t *row = json_copy(fix);
    json_object_set_new(row, "unresolved", texts);
    return row;
}

void fixes_describe(const json_t *answer, Document *document)
{
    g_autoptr(json_t) rows = json_array();
    g_autoptr(json_t) unresolved = json_array();
    size_t count = json_array_size(answer), declared = 0;
    for (size_t i = 0; i < count; i++) {
        json_t *fix = json_array_get(answer, i);
        declared += json_array_size(json_object_get(fix, ORIGINS_KEY)) > 0;
        json_array_append_new(rows, fix_row(fix));
        g_autoptr(json_t) references = rows_with(json_object_get(fix, "unresolved"), fix, FIX_KEY);
        json_array_extend(unresolved, references);
    }

    document_heading(document, "%zu fix%s, %zu with a declared origin", count,
                     count == 1 ? "" : "es", declared);
    document_table(document, fix_columns, rows);
    if (json_array_size(unresolved)) {
        document_heading(document, "Unresolved references");
        document_aside(document, unresolved_columns, unresolved);
    }
}
