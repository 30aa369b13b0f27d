#include "report/commits_report.h"

#include "base/date.h"
#include "base/text.h"

static const Column columns[] = {
    { "rank", "rank", CELL_NUMBER },     { "score", "score", CELL_SCORE },
    { "commit", "commit", CELL_COMMIT }, { "date", "date", CELL_DAY },
    { "author", NULL, CELL_CODE },       { "subject", "subject", CELL_CODE },
    { "reasons", NULL, CELL_CODE },      { 0 },
};

static json_t *reasons_to_json(const GArray *reasons)
{
    json_t *json = json_array();
    for (unsigned i = 0; i < reasons->len; i++)
        json_array_append_new(json, json_text(g_array_index(reasons, Reason, i).text));
    return json;
}

static json_t *hunk_to_json(const SuspectHunk *hunk)
{
    return json_pack("{s:o, s:o, s:i, s:o, s:o, s:f, s:o, s:b, s:{s:o, s:i, s:i, s:i, s:i}}",
                     "commit", hash_or_null(&hunk->commit), "path", json_text(hunk->path), "line",
                     hunk->line, "function", json_text(hunk->function), "diff",
                     json_text(hunk->diff), "score", hunk->score, "reasons",
                     reasons_to_json(hunk->reasons), "layout", hunk->is_layout, "in_commit", "path",
                     json_text(hunk->commit_path), "old_start", hunk->lines.old_start, "old_count",
                     hunk->lines.old_count, "new_start", hunk->lines.new_start, "new_count",
                     hunk->lines.new_count);
}

static json_t *function_to_json(const SuspectFunction *function)
{
    return json_pack("{s:o, s:o, s:i, s:f, s:o}", "name", json_text(function->name), "path",
                     json_text(function->path), "line", function->line, "score", function->score,
                     "reasons", reasons_to_json(function->reasons));
}

static json_t *certainties_to_json(const SuspectCommits *commits)
{
    return json_pack("{s:s, s:s, s:s}", "commit", certainty_name(commits->commit_certainty),
                     "function", certainty_name(commits->function_certainty), "hunk",
                     certainty_name(commits->hunk_certainty));
}

static json_t *suspect_to_json(const SuspectCommits *commits, const SuspectCommit *suspect)
{
    const CommitInfo *info = commit_book_get(commits->commits, &suspect->commit);
    json_t *reasons = reasons_to_json(suspect->reasons);
    bool is_committed = !oid_is_uncommitted(&suspect->commit);
    json_t *json =
        json_pack("{s:o, s:f, s:o, s:o, s:o, s:o}", "commit", hash_or_null(&suspect->commit),
                  "score", suspect->score, "reasons", reasons, "date",
                  json_text(is_committed ? date_moment(info->author_time).text : NULL), "author",
                  json_text(is_committed ? info->author : NULL), "subject",
                  json_text(is_committed ? info->subject : "Uncommitted changes"));
    if (suspect->is_added)
        json_object_set_new(json, "added", json_true());
    return json;
}

json_t *suspect_commits_to_json(const SuspectCommits *commits, size_t top)
{
    json_t *ranked = json_array();
    for (size_t place = 0; place < MIN(top, commits->ranked->len); place++)
        json_array_append_new(ranked, suspect_to_json(commits, suspect_commit_at(commits, place)));
    json_t *hunks = json_array(), *functions = json_array();
    for (size_t place = 0; place < MIN(top, commits->hunks->len); place++)
        json_array_append_new(hunks, hunk_to_json(suspect_hunk_at(commits->hunks, place)));
    for (size_t place = 0; place < MIN(top, commits->functions->len); place++)
        json_array_append_new(functions, function_to_json(suspect_function_at(commits, place)));
    return json_pack("{s:o, s:o, s:I, s:I, s:b, s:o, s:o, s:o, s:o, s:o, s:b}", "good",
                     hash_or_null(&commits->range.base), "bad", hash_or_null(&commits->range.tip),
                     "ranked", (json_int_t)commits->ranked->len, "cosmetic",
                     (json_int_t)commits->cosmetic, "unrelated", commits->is_unrelated, "remarks",
                     json_texts(commits->remarks), "commits", ranked, "hunks", hunks, "functions",
                     functions, "certainty", certainties_to_json(commits), "signal",
                     commits->has_signal);
}

static json_t *part_to_json(const ScoredPart *part)
{
    json_t *features = json_object();
    for (ChangeMeasure measure = 0; measure < MEASURE_COUNT; measure++)
        if (part->measures.values[measure] > 0)
            json_object_set_new(features, measure_name(measure),
                                json_real(part->measures.values[measure]));
    return json_pack("{s:o, s:o, s:[i, i], s:o, s:o}", "commit", hash_or_null(&part->commit),
                     "path", json_text(change_path(&part->change)), "lines", part->hunk.new_start,
                     part->hunk.new_count, "function", json_text(part->suspect), "features",
                     features);
}

void suspect_commits_add_features(json_t *answer, const SuspectCommits *commits)
{
    json_t *weights = json_object(), *parts = json_array();
    for (ChangeMeasure measure = 0; measure < MEASURE_COUNT; measure++)
        json_object_set_new(weights, measure_name(measure), json_real(measure_weight(measure)));
    for (unsigned i = 0; i < scoring_parts(commits->scoring)->len; i++)
        json_array_append_new(parts, part_to_json(scoring_part(commits->scoring, i)));
    json_object_set_new(answer, "weights", weights);
    json_object_set_new(answer, "parts", parts);
}

static void describe_reason(const char *reason, bool is_first, Document *document)
{
    if (is_first)
        document_sentence(document, "Why it is first: %s", reason);
    else if (reason && g_str_has_prefix(reason, REASON_AGAINST))
        document_sentence(document, "but: %s", reason + strlen(REASON_AGAINST));
    else
        document_sentence(document, "and: %s", reason);
}

void suspect_commits_describe(const json_t *answer, Document *document)
{
    const json_t *ranked = json_object_get(answer, "commits");
    size_t count = (size_t)json_get_integer(answer, "ranked"),
           cosmetic = (size_t)json_get_integer(answer, "cosmetic");
    const char *good = json_get_text(answer, "good");
    document_heading(document, "%zu suspect commit%s%s%.*s", count, text_plural(count),
                     *good ? " since " : "", OID_SHORT_SIZE, good);

    g_autoptr(json_t) rows = json_array();
    for (size_t i = 0; i < json_array_size(ranked); i++) {
        json_t *row = json_copy(json_array_get(ranked, i));
        json_object_set_new(row, "rank", json_integer((json_int_t)i + 1));
        json_array_append_new(rows, row);
    }
    document_table(document, columns, rows);

    const json_t *reasons = json_object_get(json_array_get(ranked, 0), "reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++)
        describe_reason(json_string_value(json_array_get(reasons, i)), !i, document);
    if (cosmetic)
        document_sentence(document,
                          "Left out: %zu commit%s that changed only white space or comments.",
                          cosmetic, text_plural(cosmetic));
    const json_t *remarks = json_object_get(answer, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        document_sentence(document, "Note: %s.", json_string_value(json_array_get(remarks, i)));
}

json_t *hash_or_null(const Oid *oid)
{
    return oid && oid_is_set(oid) && !oid_is_uncommitted(oid) ? json_string(oid_hex(oid).text)
                                                              : json_null();
}
