#include "report/similar_report.h"

#include "base/date.h"

#define SHOWN_WORDS 12
#define SHOWN_TERMS 3

static const Column columns[] = {
    { "rank", "rank", CELL_NUMBER },
    { "shown_project", "project", CELL_CODE, .skips_csv = true },
    { "number", "bug", CELL_CODE },
    { "state", "state", CELL_TEXT },
    { "score", NULL, CELL_SCORE },
    { "shared", "shared", CELL_CODE },
    { "title", "title", CELL_CODE },
    { "project", NULL, CELL_CODE },
    { "fix_commit", NULL, CELL_COMMIT },
    { "url", NULL, CELL_CODE },
    { 0 },
};

static json_t *factors_to_json(const Match *match)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < match->factors->len; i++) {
        const Factor *factor = &g_array_index(match->factors, Factor, i);
        json_array_append_new(list, json_pack("{s:s, s:f, s:f, s:o}", "name", factor->name, "value",
                                              factor->value, "weight", factor->weight, "detail",
                                              json_text(factor->detail)));
    }
    return list;
}

static json_t *match_to_json(const Match *match)
{
    const Bug *bug = match->bug;
    return json_pack("{s:o, s:o, s:f, s:o, s:o, s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o}",
                     "url", json_text(bug->url), "title", json_text(bug->title), "score",
                     match->score, "terms", json_texts(match->terms), "code_terms",
                     json_texts(match->code_terms), "state", bug_state_name(bug->state), "kind",
                     bug->is_commit ? "commit" : "issue", "source", match->source, "project",
                     json_text(bug->project), "number", json_text(bug->number), "created",
                     json_text(bug->created ? date_moment(bug->created).text : NULL), "fix_commit",
                     json_text(bug->fix_commit), "fix_url", json_text(bug->fix_url), "factors",
                     factors_to_json(match));
}

json_t *similar_to_json(const Similar *similar, const char *ranking, size_t top)
{
    json_t *matches = json_array();
    for (size_t i = 0; i < MIN(top, similar->matches->len); i++)
        json_array_append_new(matches, match_to_json(similar->matches->pdata[i]));
    return json_pack("{s:s, s:{s:o, s:o, s:o, s:o}, s:I, s:o}", "ranking", ranking, "query",
                     "origin", json_text(similar->origin), "title", json_text(similar->title),
                     "cause", json_text(similar->cause), "words", json_texts(similar->words),
                     "searched", (json_int_t)similar->searched, "matches", matches);
}

static char *shared_words(const json_t *match)
{
    g_autoptr(json_t) words = json_array();
    json_array_extend(words, json_object_get(match, "terms"));
    json_array_extend(words, json_object_get(match, "code_terms"));
    return json_join(words, SHOWN_TERMS, " ");
}

/* A bug's number or hash is enough only if the reader knows whose it is. */
static bool needs_projects(const json_t *matches)
{
    const char *first = json_get_text(json_array_get(matches, 0), "project");
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *match = json_array_get(matches, i);
        if (!g_str_equal(json_get_text(match, "project"), first) ||
            (g_str_equal(json_get_text(match, "kind"), "commit") &&
             g_str_equal(json_get_text(match, "source"), "corpus")))
            return true;
    }
    return false;
}

void similar_describe(const json_t *answer, Document *document)
{
    const json_t *query = json_object_get(answer, "query"),
                 *matches = json_object_get(answer, "matches");
    size_t searched = (size_t)json_get_integer(answer, "searched");
    g_autofree char *words = json_join(json_object_get(query, "words"), SHOWN_WORDS, " ");
    document_heading(document, "Bugs similar to %s", json_get_text(query, "origin"));
    if (*words)
        document_sentence(document, "Searched for: %s", words);

    g_autoptr(json_t) rows = json_array();
    bool shows_projects = needs_projects(matches);
    for (size_t i = 0; i < json_array_size(matches); i++) {
        json_t *row = json_copy(json_array_get(matches, i));
        g_autofree char *shared = shared_words(row);
        json_object_set_new(row, "rank", json_integer((json_int_t)i + 1));
        json_object_set_new(row, "shared", json_text(shared));
        if (shows_projects)
            json_object_set(row, "shown_project", json_object_get(row, "project"));

        /* Any commit may be the fix, but most fix nothing. */
        if (g_str_equal(json_get_text(row, "kind"), "commit"))
            json_object_set_new(row, "state", json_string("commit"));
        json_array_append_new(rows, row);
    }
    document_table(document, columns, rows);

    const char *url = json_get_text(json_array_get(matches, 0), "url");
    if (*url)
        document_sentence(document, "The best match is at %s", url);
    else if (!json_array_size(matches) && searched)
        document_sentence(document, "No similar bug was found in the %zu %s searched.", searched,
                          searched == 1 ? "commit or issue" : "commits and issues");
    else if (!json_array_size(matches))
        document_sentence(document,
                          "There are no commits or issues to search here; add some with culprit "
                          "index, or search GitHub with --github.");
}

void similar_add_error(json_t *answer, const char *message)
{
    json_object_set_new(answer, "error", json_text(message));
}
