#include "report/bisect_report.h"

#include "base/date.h"
#include "base/secrets.h"
#include "base/text.h"
#include "report/commits_report.h"
#include "report/fixes_report.h"

#define OUTPUT_LINES 10

static const char *const outcome_names[] = {
    [BISECT_FOUND] = "found",
    [BISECT_SKIPPED] = "skipped",
    [BISECT_SHALLOW] = "shallow",
    [BISECT_NO_GOOD] = "no good commit",
    [BISECT_NO_RANGE] = "empty range",
    [BISECT_GOOD_FAILS] = "good end fails",
    [BISECT_BAD_PASSES] = "bad end passes",
    [BISECT_END_SKIPPED] = "end skipped",
    [BISECT_ABORTED] = "aborted",
};

static const Column candidate_columns[] = {
    { "score", "score", CELL_SCORE },    { "commit", "commit", CELL_COMMIT },
    { "date", "date", CELL_DAY },        { "author", "author", CELL_CODE },
    { "subject", "subject", CELL_CODE }, { 0 },
};

static const Column found_columns[] = {
    { "commit", "commit", CELL_COMMIT },
    { "date", "date", CELL_DAY },
    { "author", "author", CELL_CODE },
    { "subject", "subject", CELL_CODE },
    { 0 },
};

static const Column output_columns[] = { { "text", "its output ends", CELL_CODE }, { 0 } };

static json_t *commit_to_json(Repo *repo, const Oid *commit)
{
    g_autofree char *subject = commit_subject(repo, commit);
    g_autoptr(CommitInfo) info =
        oid_is_uncommitted(commit) ? NULL : commit_info_load(repo, commit, NULL);
    return json_pack("{s:o, s:o, s:o, s:o}", "commit", hash_or_null(commit), "date",
                     json_text(info ? date_moment(info->author_time).text : NULL), "author",
                     json_text(info ? info->author : NULL), "subject", json_text(subject));
}

static json_t *candidates_to_json(Repo *repo, const GArray *candidates, size_t top)
{
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(top, candidates->len); i++) {
        const SuspectCommit *candidate = &g_array_index(candidates, SuspectCommit, i);
        json_t *row = commit_to_json(repo, &candidate->commit);
        json_object_set_new(row, "score", json_real(candidate->score));
        json_array_append_new(list, row);
    }
    return list;
}

static void add_steps(json_t *json, Repo *repo, const BisectResult *result)
{
    json_t *steps = json_array();
    json_int_t runs = 0;
    for (unsigned i = 0; i < result->steps->len; i++) {
        const BisectStep *step = &g_array_index(result->steps, BisectStep, i);
        g_autofree char *subject = commit_subject(repo, &step->trial->commit);
        runs += step->trial->runs;
        json_array_append_new(
            steps,
            json_pack("{s:o, s:o, s:s, s:i, s:I, s:I}", "commit",
                      hash_or_null(&step->trial->commit), "subject", json_text(subject), "result",
                      tested_name(step->result), "status", step->trial->status, "runs",
                      (json_int_t)step->trial->runs, "left", (json_int_t)step->left));
    }
    json_object_set_new(json, "runs", json_integer(runs));
    json_object_set_new(json, "reused_runs", json_integer(result->reused));
    json_object_set_new(json, "plain_runs",
                        result->plain_runs ? json_integer(result->plain_runs) : json_null());
    json_object_set_new(json, "steps", steps);
}

static json_t *output_to_json(const Trial *trial)
{
    json_t *list = json_array();
    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autofree char *masked =
        secret_masker_text(masker, trial && trial->output ? trial->output : "");
    g_auto(GStrv) lines = g_strsplit_set(masked, "\r\n", -1);
    for (char **line = lines; *line; line++) {
        if (*g_strchomp(*line))
            json_array_append_new(list, json_text(*line));
        if (json_array_size(list) > OUTPUT_LINES)
            json_array_remove(list, 0);
    }
    return list;
}

static void add_first_bad(json_t *json, Repo *repo, const BisectResult *result)
{
    const Oid *found = result->outcome == BISECT_FOUND
                           ? &g_array_index(result->candidates, SuspectCommit, 0).commit
                           : NULL;
    bool is_uncommitted = found && oid_is_uncommitted(found);
    g_autofree char *subject = found ? commit_subject(repo, found) : NULL;
    g_autofree char *fixes = found && !is_uncommitted ? fixes_line(repo, found, subject) : NULL;
    json_object_set_new(json, "first_bad", hash_or_null(found));
    json_object_set_new(json, "uncommitted", json_boolean(is_uncommitted));
    json_object_set_new(json, "subject", json_text(subject));
    json_object_set_new(json, "fixes", json_text(fixes));
}

json_t *bisect_to_json(Repo *repo, const BisectResult *result, size_t top)
{
    const CommitRange *range = &result->ends;
    json_t *json =
        json_pack("{s:s, s:o, s:o, s:o, s:I}", "outcome", outcome_names[result->outcome], "command",
                  json_text(result->command), "good", hash_or_null(&range->base), "bad",
                  hash_or_null(&range->tip), "range", (json_int_t)result->range);
    add_first_bad(json, repo, result);
    json_object_set_new(json, "left", json_integer(result->candidates->len));
    json_object_set_new(json, "candidates", candidates_to_json(repo, result->candidates, top));
    add_steps(json, repo, result);
    json_object_set_new(json, "output", output_to_json(result->shown));
    json_object_set_new(json, "problem", json_text(result->problem));
    json_object_set_new(json, "remarks", json_texts(result->remarks));
    return json;
}

static void describe_output(const json_t *answer, Document *document)
{
    const json_t *lines = json_object_get(answer, "output");
    g_autoptr(json_t) rows = json_array();
    for (size_t i = 0; i < json_array_size(lines); i++)
        json_array_append_new(rows, json_pack("{s:O}", "text", json_array_get(lines, i)));
    if (json_array_size(rows))
        document_aside(document, output_columns, rows);
}

static void describe_found(const json_t *answer, Document *document)
{
    if (json_is_true(json_object_get(answer, "uncommitted")))
        document_heading(document, "The uncommitted changes broke it");
    else
        document_heading(document, "%.*s is the first bad commit", OID_SHORT_SIZE,
                         json_get_text(answer, "first_bad"));
    document_table(document, found_columns, json_object_get(answer, "candidates"));
    describe_output(answer, document);

    size_t runs = (size_t)json_get_integer(answer, "runs"),
           range = (size_t)json_get_integer(answer, "range");
    document_sentence(document,
                      "It took %zu run%s for %zu commit%s, ends included; plain halving takes "
                      "%" JSON_INTEGER_FORMAT ".",
                      runs, text_plural(runs), range, text_plural(range),
                      json_get_integer(answer, "plain_runs"));
    if (*json_get_text(answer, "fixes"))
        document_sentence(document, "%s", json_get_text(answer, "fixes"));
}

static void describe_unsettled(const json_t *answer, Document *document)
{
    size_t left = (size_t)json_get_integer(answer, "left");
    document_heading(document, "No commit is confirmed (%s): %zu candidate%s",
                     json_get_text(answer, "outcome"), left, text_plural(left));
    if (left)
        document_table(document, candidate_columns, json_object_get(answer, "candidates"));
    describe_output(answer, document);
}

void bisect_describe(const json_t *answer, Document *document)
{
    if (g_str_equal(json_get_text(answer, "outcome"), outcome_names[BISECT_FOUND]))
        describe_found(answer, document);
    else
        describe_unsettled(answer, document);

    const json_t *remarks = json_object_get(answer, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        document_sentence(document, "Note: %s.", json_string_value(json_array_get(remarks, i)));
}
