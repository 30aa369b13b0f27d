#include "report/bisect_report.h"

#include "base/date.h"
#include "base/secrets.h"
#include "base/text.h"
#include "report/commits_report.h"
#include "report/fixes_report.h"
#include "report/surroundings_report.h"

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
    [BISECT_STOPPED] = "stopped",
    [BISECT_TRIED] = "tried",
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

static const Column output_columns[] = { { "text", "end of its output", CELL_CODE }, { 0 } };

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

static void add_steps(json_t *json, Repo *repo, const Proof *proof)
{
    json_t *steps = json_array();
    for (unsigned i = 0; i < proof->steps->len; i++) {
        const BisectStep *step = &g_array_index(proof->steps, BisectStep, i);
        g_autofree char *subject = commit_subject(repo, &step->commit);
        json_array_append_new(steps,
                              json_pack("{s:o, s:o, s:s, s:i, s:I, s:I}", "commit",
                                        hash_or_null(&step->commit), "subject", json_text(subject),
                                        "result", tested_name(step->result), "status", step->status,
                                        "runs", (json_int_t)step->runs, "left",
                                        (json_int_t)(step->left ? step->left : proof->range)));
    }
    json_object_set_new(json, "runs", json_integer(proof->runs));
    json_object_set_new(json, "reused_runs", json_integer(proof->reused_runs));
    json_object_set_new(json, "plain_runs",
                        proof->plain_runs ? json_integer(proof->plain_runs) : json_null());
    json_object_set_new(json, "steps", steps);
}

static json_t *output_to_json(const char *output)
{
    json_t *list = json_array();
    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autofree char *masked = secret_masker_text(masker, output ? output : "");
    g_auto(GStrv) lines = g_strsplit_set(masked, "\r\n", -1);
    for (char **line = lines; *line; line++) {
        if (*g_strchomp(*line))
            json_array_append_new(list, json_text(*line));
        if (json_array_size(list) > OUTPUT_LINES)
            json_array_remove(list, 0);
    }
    return list;
}

static json_t *real_or_null(double number)
{
    return number > 0 ? json_real(number) : json_null();
}

static json_t *cause_to_json(Repo *repo, const Cause *cause)
{
    json_t *hunks = json_array();
    for (unsigned i = 0; i < cause->hunks->len; i++) {
        const FaultyHunk *hunk = cause_hunk(cause, i);
        json_array_append_new(hunks,
                              json_pack("{s:o, s:I, s:o, s:o}", "path", json_text(hunk->path),
                                        "line", (json_int_t)hunk->line, "function",
                                        json_text(hunk->function), "diff", json_text(hunk->diff)));
    }

    json_t *json = oid_is_set(&cause->commit) ? commit_to_json(repo, &cause->commit)
                                              : json_pack("{s:n}", "commit");
    json_object_update_new(
        json,
        json_pack("{s:b, s:s, s:o, s:b, s:o, s:o, s:s?, s:o, s:o}", "uncommitted",
                  oid_is_uncommitted(&cause->commit), "certainty", certainty_name(cause->certainty),
                  "probability", real_or_null(cause->probability), "new_test", cause->is_new_test,
                  "tests", json_texts(cause->tests), "patch", json_text(cause->patch),
                  "patch_certainty", cause->patch ? certainty_name(cause->hunks_certainty) : NULL,
                  "hunks", hunks, "mends_bad_end",
                  cause->mends == MENDS_UNKNOWN ? json_null()
                                                : json_boolean(cause->mends == MENDS_YES)));
    return json;
}

/* The answer's own keys are those of its first cause, once that has its commit. */
static void add_causes(json_t *json, Repo *repo, const Proof *proof)
{
    static const char *const keys[] = { "certainty", "probability", "patch", "hunks",
                                        "mends_bad_end" };
    json_t *causes = json_array();
    for (size_t i = 0; causes_at(proof->causes, i); i++)
        json_array_append_new(causes, cause_to_json(repo, causes_at(proof->causes, i)));

    const Cause *first = causes_at(proof->causes, 0);
    const Oid *found =
        first && proof->candidates->len == 1 && oid_is_set(&first->commit) ? &first->commit : NULL;
    bool is_uncommitted = found && oid_is_uncommitted(found);
    g_autofree char *subject = found ? commit_subject(repo, found) : NULL;
    g_autofree char *fixes = found && !is_uncommitted ? fixes_line(repo, found, subject) : NULL;
    json_object_set_new(json, "first_bad", hash_or_null(found));
    json_object_set_new(json, "uncommitted", json_boolean(is_uncommitted));
    json_object_set_new(json, "subject", json_text(subject));
    json_object_set_new(json, "fixes", json_text(fixes));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(json, keys[i],
                        found ? json_object_get(json_array_get(causes, 0), keys[i]) : json_null());
    if (!found)
        json_object_set_new(json, "hunks", json_array());
    json_object_set_new(json, "causes", causes);
}

json_t *bisect_to_json(Repo *repo, const Proof *proof, const GArray *differences, size_t top)
{
    const Causes *causes = proof->causes;
    json_t *json = json_pack("{s:s, s:o, s:o, s:o, s:I}", "outcome", outcome_names[proof->outcome],
                             "command", json_text(causes->command), "good",
                             hash_or_null(oid_is_set(&causes->good) ? &causes->good : NULL), "bad",
                             hash_or_null(&causes->bad), "range", (json_int_t)proof->range);
    add_causes(json, repo, proof);
    json_object_set_new(json, "left", json_integer(proof->candidates->len));
    json_object_set_new(json, "candidates", candidates_to_json(repo, proof->candidates, top));
    add_steps(json, repo, proof);
    json_object_set_new(json, "failure_rate", real_or_null(causes->failure_rate));
    json_object_set_new(json, "outside", json_boolean(causes->is_outside));
    json_object_set_new(json, "output", output_to_json(proof->output));
    json_object_set_new(json, "problem", json_text(causes->problem));

    json_t *remarks = json_texts(proof->remarks);
    g_autofree char *changed = causes->is_outside && differences && differences->len
                                   ? differences_summarise(differences)
                                   : NULL;
    g_autofree char *remark =
        changed ? g_strconcat("changed since the last green run: ", changed, NULL) : NULL;
    if (remark)
        json_array_append_new(remarks, json_text(remark));
    json_object_set_new(json, "remarks", remarks);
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

static void describe_hunks(const json_t *cause, Document *document)
{
    const json_t *hunks = json_object_get(cause, "hunks"),
                 *mends = json_object_get(cause, "mends_bad_end");
    size_t count = json_array_size(hunks);
    if (!count)
        return;

    const char *later = json_is_true(mends) ? ", in the failing code too" : "";
    document_heading(document, "Without %s the failure is gone%s (%s)",
                     count > 1 ? "these hunks" : "this hunk",
                     json_is_false(mends) ? " at that commit, but not in the failing code" : later,
                     json_get_text(cause, "patch_certainty"));
    for (size_t i = 0; i < count; i++) {
        const json_t *hunk = json_array_get(hunks, i);
        const char *function = json_get_text(hunk, "function");
        g_autofree char *place =
            g_strdup_printf("%s:%lld%s%s", json_get_text(hunk, "path"),
                            json_get_integer(hunk, "line"), *function ? " in " : "", function);
        document_entry(document, ELEMENT_ENTRY, "Change", place, "");
        document_diff(document, json_get_text(hunk, "diff"));
    }
}

static void describe_further(const json_t *cause, Document *document)
{
    g_autoptr(json_t) rows = json_pack("[O]", cause);
    size_t tests = json_array_size(json_object_get(cause, "tests"));
    document_heading(document, "Another cause, of %zu failing test%s (%s)", MAX(tests, 1),
                     text_plural(MAX(tests, 1)), json_get_text(cause, "certainty"));
    if (json_object_get(cause, "subject"))
        document_aside(document, found_columns, rows);
    describe_hunks(cause, document);
}

static void describe_found(const json_t *answer, Document *document)
{
    bool is_proven =
        g_str_equal(json_get_text(answer, "certainty"), certainty_name(CERTAINTY_PROVEN));
    double probability = json_get_number(answer, "probability");
    g_autofree char *doubt =
        probability > 0 ? g_strdup_printf(", with a probability of %d%%", (int)(probability * 100))
                        : g_strdup(is_proven ? "" : ", but that is not proven");
    if (json_is_true(json_object_get(answer, "uncommitted")))
        document_heading(document, "The uncommitted changes broke it%s", doubt);
    else
        document_heading(document, "%.*s is the first bad commit%s", OID_SHORT_SIZE,
                         json_get_text(answer, "first_bad"), doubt);
    document_table(document, found_columns, json_object_get(answer, "candidates"));
    if (json_is_true(
            json_object_get(json_array_get(json_object_get(answer, "causes"), 0), "new_test")))
        document_sentence(document,
                          "It added the failing test, which passes at no earlier commit.");
    describe_output(answer, document);

    size_t runs = (size_t)json_get_integer(answer, "runs"),
           range = (size_t)json_get_integer(answer, "range");
    json_int_t plain = json_get_integer(answer, "plain_runs");
    g_autofree char *halving =
        plain ? g_strdup_printf("; plain bisection takes %lld for the commit alone", plain) : NULL;
    document_sentence(document, "It took %zu experiment%s for %zu commit%s%s.", runs,
                      text_plural(runs), range, text_plural(range), halving ? halving : "");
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
    if (json_is_string(json_object_get(answer, "subject")))
        describe_found(answer, document);
    else
        describe_unsettled(answer, document);

    const json_t *causes = json_object_get(answer, "causes");
    describe_hunks(json_array_get(causes, 0), document);
    for (size_t i = 1; i < json_array_size(causes); i++)
        describe_further(json_array_get(causes, i), document);
    if (json_get_number(answer, "failure_rate") > 0)
        document_sentence(
            document,
            "The failure is flaky: it occurred in %.0f%% of the experiments on the failing code.",
            json_get_number(answer, "failure_rate") * 100);

    const json_t *remarks = json_object_get(answer, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        document_sentence(document, "Note: %s.", json_string_value(json_array_get(remarks, i)));
}
