#include "report/commits_report.h"

#include "base/date.h"
#include "base/text.h"

static const Column columns[] = {
    { "rank", "rank", CELL_NUMBER },     { "score", "score", CELL_SCORE },
    { "commit", "commit", CELL_COMMIT }, { "date", "date", CELL_DAY },
    { "author", NULL, CELL_CODE },       { "subject", "subject", CELL_CODE },
    { "reasons", NULL, CELL_CODE },      { 0 },
};

static json_t *suspect_to_json(const SuspectCommits *commits, const SuspectCommit *suspect)
{
    const CommitInfo *info = commit_book_get(commits->commits, &suspect->commit);
    json_t *reasons = json_array();
    for (unsigned i = 0; i < suspect->reasons->len; i++)
        json_array_append_new(reasons, json_text(g_array_index(suspect->reasons, Reason, i).text));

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
    return json_pack("{s:o, s:o, s:I, s:I, s:b, s:o, s:o}", "good",
                     hash_or_null(&commits->range.base), "bad", hash_or_null(&commits->range.tip),
                     "ranked", (json_int_t)commits->ranked->len, "cosmetic",
                     (json_int_t)commits->cosmetic, "unrelated", commits->is_unrelated, "remarks",
                     json_texts(commits->remarks), "commits", ranked);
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
        document_sentence(document, "%s %s",
                          i ? "and:" : "The first:", json_string_value(json_array_get(reasons, i)));
    if (cosmetic)
        document_sentence(document, "Left out: %zu commit%s that changed no token.", cosmetic,
                          text_plural(cosmetic));
    const json_t *remarks = json_object_get(answer, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        document_sentence(document, "Note: %s.", json_string_value(json_array_get(remarks, i)));
}

json_t *hash_or_null(const Oid *oid)
{
    return oid && oid_is_set(oid) && !oid_is_uncommitted(oid) ? json_string(oid_hex(oid).text)
                                                              : json_null();
}
