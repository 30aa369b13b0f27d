#include "report/trace_report.h"

#include "report/assist_report.h"
#include "report/chain_report.h"
#include "report/origin_report.h"
#include "szz/features.h"
#include "szz/fix_list.h"

/* What is left of 80 columns for a subject. */
#define FIX_SUBJECT_CELLS 67
#define RANKED_SUBJECT_CELLS 45

/* CSV has one table, whatever the algorithm. */
static const Column candidate_columns[] = {
    { FIX_KEY, NULL, CELL_COMMIT },
    { "rank", NULL, CELL_NUMBER },
    { "commit", NULL, CELL_COMMIT },
    { "score", NULL, CELL_SCORE },
    { "date", NULL, CELL_DAY },
    { "author", NULL, CELL_CODE },
    { "subject", NULL, CELL_CODE },
    { "reasons", NULL, CELL_TEXT },
    { "remark", NULL, CELL_TEXT },
    { "error", NULL, CELL_TEXT },
    { 0 },
};

static const Column listed_columns[] = {
    { "rank", "rank", CELL_NUMBER }, { "commit", "commit", CELL_COMMIT },
    { "date", "date", CELL_DAY },    { "subject", "subject", CELL_CODE },
    { "reasons", "why", CELL_TEXT }, { 0 },
};

static const Column weighed_columns[] = {
    { "rank", "rank", CELL_NUMBER },     { "score", "score", CELL_SCORE },
    { "commit", "commit", CELL_COMMIT }, { "date", "date", CELL_DAY },
    { "subject", "subject", CELL_CODE }, { 0 },
};

static json_t *chains_to_json(const Trace *trace)
{
    json_t *chains = json_array();
    for (unsigned i = 0; i < trace->chains->len; i++) {
        const Chain *chain = chains_at(trace->chains, i);
        json_array_append_new(chains, json_pack("{s:o, s:I, s:o}", "path",
                                                json_text(chain->start.file.path), "line",
                                                (json_int_t)chain->start.line, "chain",
                                                steps_to_json(trace->commits, chain)));
    }
    return chains;
}

static json_t *skipped_to_json(const Candidate *candidate)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < candidate->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(candidate->skipped, Skipped, i);
        json_array_append_new(list,
                              json_pack("{s:s, s:s}", "commit", oid_hex(&skipped->commit).text,
                                        "reason", skipped->reason));
    }
    return list;
}

static json_t *reasons_to_json(const Candidate *candidate)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < candidate->reasons->len; i++)
        json_array_append_new(list, json_text(candidate_reason(candidate, i)->text));
    return list;
}

bool trace_is_uncommitted(const json_t *entry)
{
    return json_is_true(json_object_get(entry, UNCOMMITTED_KEY)) &&
           json_is_null(json_object_get(entry, FIX_KEY));
}

void trace_clear_json(json_t *entry)
{
    json_object_set_new(entry, "inducing_commit_hash", json_array());
    json_object_set_new(entry, "declared", json_array());
    json_object_set_new(entry, "candidates", json_array());
    json_object_del(entry, "clear");
    json_object_del(entry, FIRST_TAG_KEY);
    json_object_del(entry, FIXES_LINE_KEY);
    json_object_del(entry, "chains");
    json_object_del(entry, ASSIST_KEY);
    json_object_del(entry, "remark");
    json_object_del(entry, "error");
}

static void add_hash(json_t *entry, const char *key, const Oid *oid)
{
    json_array_append_new(json_object_get(entry, key), json_string(oid_hex(oid).text));
}

void trace_add_to_json(const Trace *trace, size_t top, json_t *entry)
{
    json_object_set_new(entry, "fix_subject",
                        json_text(commit_book_get(trace->commits, &trace->fix)->subject));
    for (unsigned i = 0; i < trace->declared->len; i++)
        add_hash(entry, "declared", &g_array_index(trace->declared, Oid, i));

    for (size_t place = 0; place < trace->candidates->len; place++) {
        const Candidate *candidate = trace_candidate(trace, place);
        if (candidate->is_answer)
            add_hash(entry, "inducing_commit_hash", &candidate->commit);
        if (place >= top)
            continue;

        json_t *json = commit_to_json(trace->commits, &candidate->commit);
        json_object_set_new(json, "score", json_real(candidate->score));
        json_object_set_new(json, "reasons", reasons_to_json(candidate));
        if (trace->options.algorithm->weighs) {
            json_object_set_new(json, "places", places_to_json(candidate));
            json_object_set_new(json, "assisted", json_boolean(candidate->is_assisted));
        }
        if (candidate->is_added)
            json_object_set_new(json, "added", json_true());
        json_object_set_new(json, "skipped", skipped_to_json(candidate));
        json_array_append_new(json_object_get(entry, "candidates"), json);
    }

    if (trace->options.algorithm->weighs)
        json_object_set_new(entry, "clear", json_boolean(trace->is_clear));
    if (trace->options.algorithm->follows_chains)
        json_object_set_new(entry, "chains", chains_to_json(trace));
    if (trace->remark)
        json_object_set_new(entry, "remark", json_text(trace->remark));
}

static void describe_weighed(const json_t *entry, Document *document)
{
    g_autoptr(json_t) rows = rows_with(json_object_get(entry, "candidates"), entry, FIX_KEY);
    assist_add_cut_rows(entry, rows);
    size_t i;
    json_t *row;
    json_array_foreach(rows, i, row) {
        const char *mark = json_is_true(json_object_get(row, "assisted")) ? "(model) " : "";
        g_autofree char *subject = g_strconcat(mark, json_get_text(row, "subject"), NULL);
        g_autofree char *shown = origin_shorten(subject, RANKED_SUBJECT_CELLS);
        json_object_set_new(row, "subject", json_text(shown));
    }

    origin_describe(entry, document);
    document_heading(document, "Candidates");
    document_aside(document, weighed_columns, rows);
}

static size_t count_answers(const json_t *entry)
{
    return json_array_size(json_object_get(entry, "inducing_commit_hash"));
}

static void describe_listed(const json_t *entry, json_t *rows, Document *document)
{
    g_autofree char *release = origin_release(entry);
    g_autofree char *first = cell_text(&listed_columns[1], json_array_get(rows, 0), false);
    document_aside(document, listed_columns, rows);
    if (count_answers(entry) == 1 && json_array_size(rows) > 1)
        document_sentence(document, "The answer is the first.");
    if (*release)
        document_sentence(document, "%s: %s", first, release);
}

static void describe_fix(const json_t *entry, Document *document)
{
    g_autofree char *fix = cell_text(&candidate_columns[0], entry, false);
    g_autofree char *subject =
        origin_shorten(json_get_text(entry, "fix_subject"),
                       json_object_get(entry, "clear") ? FIX_SUBJECT_CELLS : SIZE_MAX);
    if (trace_is_uncommitted(entry))
        document_heading(document, "Fix in the uncommitted changes");
    else
        document_heading(document, "Fix %s %s", fix, subject);
}

static void describe_trace(json_t *entry, Document *document)
{
    g_autoptr(json_t) rows = rows_with(json_object_get(entry, "candidates"), entry, FIX_KEY);
    assist_add_cut_rows(entry, rows);
    describe_fix(entry, document);
    if (count_answers(entry) && json_object_get(entry, "clear"))
        describe_weighed(entry, document);
    else if (json_array_size(rows))
        describe_listed(entry, rows, document);

    /* A fix with no answer still has its row in CSV. */
    if (!json_array_size(rows))
        json_array_append_new(rows, json_pack("{s:O?, s:O?, s:O?}", FIX_KEY,
                                              json_object_get(entry, FIX_KEY), "remark",
                                              json_object_get(entry, "remark"), "error",
                                              json_object_get(entry, "error")));
    document_table(document, candidate_columns, rows);

    g_autofree char *declared = cell_text(&(Column){ "declared", NULL, CELL_COMMIT }, entry, false);
    if (*json_get_text(entry, "error"))
        document_sentence(document, "Error: %s.", json_get_text(entry, "error"));
    if (*json_get_text(entry, "remark"))
        document_sentence(document, "Note: %s.", json_get_text(entry, "remark"));
    if (*declared)
        document_sentence(document, "The fix's own message names %s.", declared);

    assist_describe(entry, document);

    size_t i;
    json_t *chain;
    json_array_foreach(json_object_get(entry, "chains"), i, chain) {
        document_heading(document, "Chain of %s:%lld", json_get_text(chain, "path"),
                         json_get_integer(chain, "line"));
        document_aside(document, step_columns, json_object_get(chain, "chain"));
    }

    if (*json_get_text(entry, FIXES_LINE_KEY)) {
        document_heading(document, "For the fix's message");
        document_sentence(document, "%s", json_get_text(entry, FIXES_LINE_KEY));
    }
}

void traces_describe(const json_t *answer, Document *document)
{
    if (!json_array_size(answer)) {
        g_autoptr(json_t) none = json_array();
        document_sentence(document, "There is no fix to trace.");
        document_table(document, candidate_columns, none);
    }
    for (size_t i = 0; i < json_array_size(answer); i++)
        describe_trace(json_array_get(answer, i), document);
}

void trace_add_features(const Trace *trace, json_t *entry)
{
    json_t *weights = json_object();
    for (FeatureKind kind = 0; kind < FEATURE_COUNT; kind++)
        json_object_set_new(weights, feature_at(kind)->name, json_real(feature_at(kind)->weight));
    json_object_set_new(entry, "weights", weights);
    json_object_set_new(entry, "only_adds", json_boolean(trace->only_adds));

    /* Past --top, only the language model's candidates are listed. */
    const json_t *listed = json_object_get(entry, "candidates");
    for (size_t place = 0;
         place < json_array_size(listed) && trace_candidate(trace, place)->features; place++) {
        if (!g_str_equal(json_get_text(json_array_get(listed, place), "commit"),
                         oid_hex(&trace_candidate(trace, place)->commit).text))
            break;
        json_t *values = json_array();
        for (FeatureKind kind = 0; kind < FEATURE_COUNT; kind++)
            json_array_append_new(values, json_real(trace_candidate(trace, place)->features[kind]));
        json_object_set_new(json_array_get(listed, place), "features", values);
    }
}
