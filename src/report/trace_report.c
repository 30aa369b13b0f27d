#include "report/trace_report.h"

#include "base/text.h"
#include "report/blame_report.h"
#include "szz/model.h"

#define ASSIST_KEY "assist"
#define FIRST_TAG_KEY "first_tag"
#define FIXES_LINE_KEY "fixes_line"

#define WIDTH 79
#define ELLIPSIS "..."

/* How many of a reason's places the text names. */
#define MOST_PLACES 2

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

static bool continues(const Passage *passage, const SourceLine *line)
{
    return line->file.path == passage->first.file.path &&
           oid_equal(&line->file.commit, &passage->first.file.commit) &&
           line->line >= passage->first.line && line->line <= passage->last + 1;
}

GArray *reason_passages(const Candidate *candidate, const Reason *reason)
{
    GArray *passages = g_array_new(false, false, sizeof(Passage));
    Passage *latest = NULL;
    for (unsigned i = 0; i < reason->lines->len; i++) {
        const SourceLine *line = &g_array_index(reason->lines, SourceLine, i);
        if (latest && continues(latest, line)) {
            latest->last = MAX(latest->last, line->line);
            continue;
        }
        Passage passage = { *line, line->line, !oid_equal(&line->file.commit, &candidate->commit) };
        g_array_append_val(passages, passage);
        latest = &g_array_index(passages, Passage, passages->len - 1);
    }
    return passages;
}

static json_t *passage_to_json(const Passage *passage)
{
    json_t *json =
        json_pack("{s:o, s:I, s:I}", "path", json_text(passage->first.file.path), "line",
                  (json_int_t)passage->first.line, "last_line", (json_int_t)passage->last);
    if (passage->is_removed)
        json_object_set_new(json, "removed", json_true());
    return json;
}

/* A list of places for each of @candidate's reasons. */
static json_t *places_to_json(const Candidate *candidate)
{
    json_t *lists = json_array();
    for (unsigned i = 0; i < candidate->reasons->len; i++) {
        g_autoptr(GArray) passages = reason_passages(candidate, candidate_reason(candidate, i));
        json_t *places = json_array();
        for (unsigned at = 0; at < passages->len; at++)
            json_array_append_new(places, passage_to_json(&g_array_index(passages, Passage, at)));
        json_array_append_new(lists, places);
    }
    return lists;
}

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

/* Adds @candidate's commit, score and reasons to @json, which it returns. */
static json_t *add_candidate(json_t *json, const Trace *trace, const Candidate *candidate)
{
    json_object_update_new(json, commit_to_json(trace->commits, &candidate->commit));
    json_object_set_new(json, "score", json_real(candidate->score));
    json_t *reasons = json_array();
    for (unsigned i = 0; i < candidate->reasons->len; i++)
        json_array_append_new(reasons, json_text(candidate_reason(candidate, i)->text));
    json_object_set_new(json, "reasons", reasons);
    return json;
}

static json_t *candidate_to_json(const Trace *trace, const Candidate *candidate, bool has_features)
{
    json_t *json = add_candidate(json_object(), trace, candidate);
    if (trace->options.algorithm->weighs) {
        json_object_set_new(json, "places", places_to_json(candidate));
        json_object_set_new(json, "assisted", json_boolean(candidate->is_assisted));
    }
    if (candidate->is_added)
        json_object_set_new(json, "added", json_true());
    json_object_set_new(json, "skipped", skipped_to_json(candidate));

    if (has_features && candidate->features) {
        json_t *values = json_array();
        for (FeatureKind kind = 0; kind < FEATURE_COUNT; kind++)
            json_array_append_new(values, json_real(candidate->features[kind]));
        json_object_set_new(json, "features", values);
    }
    return json;
}

json_t *consultation_to_json(const Consultation *consultation, const Chat *chat, const Trace *trace)
{
    json_t *lines = json_array(), *candidates = json_array();
    for (unsigned i = 0; consultation->lines && i < consultation->lines->len; i++)
        json_array_append_new(lines, json_integer(g_array_index(consultation->lines, uint32_t, i)));
    for (size_t place = 0; place < trace->candidates->len; place++) {
        if (!trace_candidate(trace, place)->is_assisted)
            continue;
        json_t *json = json_pack("{s:I}", "rank", (json_int_t)place + 1);
        json_object_del(add_candidate(json, trace, trace_candidate(trace, place)), "boundary");
        json_array_append_new(candidates, json);
    }

    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "url", chat_url(chat), "path",
                     json_text(consultation->path), "function", json_text(consultation->function),
                     "lines", lines, "candidates", candidates);
}

json_t *dry_run_to_json(const Consultation *consultation, const Chat *chat)
{
    json_t *requests = json_array();
    for (unsigned i = 0; i < consultation->prompts->len; i++)
        json_array_append_new(requests, chat_request(chat, consultation->prompts->pdata[i]));
    return json_pack("{s:s, s:o}", "url", chat_url(chat), "requests", requests);
}

static json_t *listed_to_json(const ListedFix *fix)
{
    if (!fix->given && fix->is_uncommitted)
        return json_pack("{s:n, s:b}", FIX_KEY, UNCOMMITTED_KEY, true);

    json_t *json = fix->given ? json_copy(fix->given) : json_object();
    if (!fix->given || oid_is_set(&fix->commit))
        json_object_set_new(json, FIX_KEY, json_text(fix->revision));
    return json;
}

char *fix_list_to_text(const GPtrArray *fixes)
{
    g_autoptr(json_t) list = json_array();
    for (unsigned i = 0; i < fixes->len; i++)
        json_array_append_new(list, listed_to_json(fixes->pdata[i]));
    return json_to_line(list);
}

/* The user's object may be an earlier answer, of which nothing must stay. */
static json_t *empty_answer(const ListedFix *fix)
{
    static const char *const stale[] = { "clear",    FIRST_TAG_KEY, FIXES_LINE_KEY, "chains",
                                         ASSIST_KEY, "remark",      "error" };
    json_t *entry = listed_to_json(fix);
    json_object_set_new(entry, "inducing_commit_hash", json_array());
    json_object_set_new(entry, "declared", json_array());
    json_object_set_new(entry, "candidates", json_array());
    for (size_t i = 0; i < G_N_ELEMENTS(stale); i++)
        json_object_del(entry, stale[i]);
    return entry;
}

json_t *trace_to_json(const ListedFix *fix, const Trace *trace, TraceDetail detail, json_t *assist,
                      const char *trailer)
{
    const Algorithm *algorithm = trace->options.algorithm;
    bool has_features = detail.has_features && algorithm->weighs;
    json_t *entry = empty_answer(fix);
    if (assist)
        json_object_set(entry, ASSIST_KEY, assist);
    json_object_set_new(entry, "fix_subject", json_text(fix->subject));
    json_object_set_new(entry, "declared", oids_to_json(trace->declared));

    for (size_t place = 0; place < trace->candidates->len; place++) {
        const Candidate *candidate = trace_candidate(trace, place);
        if (candidate->is_answer)
            json_array_append_new(json_object_get(entry, "inducing_commit_hash"),
                                  json_string(oid_hex(&candidate->commit).text));
        if (place < detail.top)
            json_array_append_new(json_object_get(entry, "candidates"),
                                  candidate_to_json(trace, candidate, has_features));
    }

    if (algorithm->weighs)
        json_object_set_new(entry, "clear", json_boolean(trace->is_clear));
    if (algorithm->follows_chains)
        json_object_set_new(entry, "chains", chains_to_json(trace));
    if (trace->remark)
        json_object_set_new(entry, "remark", json_text(trace->remark));
    if (has_features) {
        json_t *weights = json_object();
        for (FeatureKind kind = 0; kind < FEATURE_COUNT; kind++)
            json_object_set_new(weights, feature_name(kind), json_real(model_weights[kind]));
        json_object_set_new(entry, "weights", weights);
        json_object_set_new(entry, "only_adds", json_boolean(trace->only_adds));
    }
    if (fix->knows_tag)
        json_object_set_new(entry, FIRST_TAG_KEY, json_text(fix->first_tag));
    if (trailer)
        json_object_set_new(entry, FIXES_LINE_KEY, json_text(trailer));
    return entry;
}

json_t *traces_to_json(const GPtrArray *fixes)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < fixes->len; i++) {
        const ListedFix *fix = fixes->pdata[i];
        json_t *entry = fix->answer ? json_incref(fix->answer) : empty_answer(fix);
        if (fix->error)
            json_object_set_new(entry, "error", json_text(fix->error));
        json_array_append_new(list, entry);
    }
    return list;
}

const char *origin_standing(bool is_clear)
{
    return is_clear ? "is far ahead of the rest" : "is a close call";
}

char *origin_release(bool is_known, const char *tag)
{
    if (!tag)
        return g_strdup(is_known ? "No release has it yet: no tag contains it." : "");
    return g_strdup_printf("The first tag that contains it is %s.", tag);
}

static char *release_of(const json_t *entry)
{
    const json_t *tag = json_object_get(entry, FIRST_TAG_KEY);
    return origin_release(tag != NULL, json_string_value(tag));
}

char *origin_shorten(const char *text, size_t cells)
{
    g_autofree char *safe = text_safe(text, CHARSET_UTF8);
    if (text_width(slice_of(safe)) <= cells)
        return g_steal_pointer(&safe);
    Slice start = text_fit(slice_of(safe), cells - strlen(ELLIPSIS));
    return g_strdup_printf("%.*s" ELLIPSIS, (int)start.len, start.data);
}

/* Breaks @text at spaces, and indents all its lines as far as @lead does the first. */
static void add_wrapped(Document *document, const char *lead, const char *text)
{
    g_autofree char *safe = text_safe(text, CHARSET_UTF8);
    size_t indent = strlen(lead);
    for (Slice rest = slice_trim(slice_of(safe)); rest.len; lead = "") {
        size_t end = text_fit(rest, WIDTH - indent).len;
        const char *space = end < rest.len ? memrchr(rest.data, ' ', end + 1) : NULL;
        end = space ? (size_t)(space - rest.data) : end + strcspn(rest.data + end, " ");
        document_sentence(document, "%-*s%.*s", (int)indent, lead, (int)end, rest.data);
        rest = slice_trim(slice_skip(rest, end));
    }
}

static void append_places(GString *out, const json_t *places)
{
    size_t count = json_array_size(places);
    for (size_t i = 0; i < MIN(count, MOST_PLACES); i++) {
        const json_t *place = json_array_get(places, i);
        json_int_t first = json_get_integer(place, "line");
        g_string_append_printf(out, "%s%s:%lld", i ? ", " : " (", json_get_text(place, "path"),
                               first);
        if (json_get_integer(place, "last_line") > first)
            g_string_append_printf(out, "-%lld", json_get_integer(place, "last_line"));
        if (json_object_get(place, "removed"))
            g_string_append(out, " in its parent");
    }
    if (count > MOST_PLACES)
        g_string_append_printf(out, " and %zu more", count - MOST_PLACES);
    g_string_append(out, count ? ")" : "");
}

/* The answer of a weighed trace, ahead of its ranking. */
static void describe_origin(const json_t *entry, Document *document)
{
    const json_t *origin = json_array_get(json_object_get(entry, "candidates"), 0);
    const char *date = json_get_text(origin, "date");
    g_autofree char *lead =
        g_strdup_printf("Origin %.*s ", OID_SHORT_SIZE, json_get_text(origin, "commit"));
    const char *subject = json_get_text(origin, "subject");
    add_wrapped(document, lead, *subject ? subject : "(no subject)");

    g_autofree char *release = release_of(entry);
    document_sentence(document, "Written by %s on %.*s.", json_get_text(origin, "author"),
                      (int)strcspn(date, "T"), date);
    add_wrapped(document, "", release);

    bool is_clear = json_is_true(json_object_get(entry, "clear"));
    document_sentence(document, "It %s%s. Why:", origin_standing(is_clear),
                      is_clear ? "" : ", so check the next candidates too");
    size_t i;
    json_t *reason;
    json_array_foreach(json_object_get(origin, "reasons"), i, reason) {
        g_autoptr(GString) text = g_string_new(json_string_value(reason));
        append_places(text, json_array_get(json_object_get(origin, "places"), i));
        add_wrapped(document, "- ", text->str);
    }
}

/* The entry's candidates, and those of the model's that --top cut off. */
static json_t *candidate_rows(const json_t *entry)
{
    json_t *rows = rows_with(json_object_get(entry, "candidates"), entry, FIX_KEY);
    const json_t *candidates = json_object_get(json_object_get(entry, ASSIST_KEY), "candidates");
    json_int_t shown = (json_int_t)json_array_size(rows);
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        if (json_get_integer(json_array_get(candidates, i), "rank") <= shown)
            continue;
        json_t *row = json_copy(json_array_get(candidates, i));
        json_object_set(row, FIX_KEY, json_object_get(entry, FIX_KEY));
        json_object_set_new(row, "assisted", json_true());
        json_array_append_new(rows, row);
    }
    return rows;
}

static void describe_prompt(const json_t *request, Document *document)
{
    static const Column prompt_columns[] = { { "text", "prompt", CELL_CODE }, { 0 } };
    const json_t *message = json_array_get(json_object_get(request, "messages"), 0);
    g_autoptr(json_t) rows = json_array();
    for (Slice rest = slice_of(json_get_text(message, "content")); rest.len;)
        json_array_append_new(rows, json_pack("{s:o}", "text", json_slice(slice_cut(&rest, '\n'))));
    document_aside(document, prompt_columns, rows);
}

static void describe_requests(const json_t *assist, Document *document)
{
    const json_t *requests = json_object_get(assist, "requests");
    for (size_t i = 0; i < json_array_size(requests); i++) {
        const json_t *request = json_array_get(requests, i);
        const char *model = json_get_text(request, "model");
        document_heading(document, "Request %zu, not sent, for %s at %s", i + 1,
                         *model ? model : "the model", json_get_text(assist, "url"));
        if (i)
            document_sentence(document, "This one is an example: the real one lists what the "
                                        "model has chosen by then.");
        describe_prompt(request, document);
    }
}

static void describe_choice(const json_t *assist, Document *document)
{
    const json_t *lines = json_object_get(assist, "lines");
    if (!json_array_size(lines))
        return;

    g_autoptr(GString) numbers = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lines); i++)
        text_append_number(g_string_append(numbers, i ? "," : ""),
                           json_integer_value(json_array_get(lines, i)));
    const char *function = json_get_text(assist, "function");
    document_sentence(document, "The model chose %s:%s%s%s.", json_get_text(assist, "path"),
                      numbers->str, *function ? " in " : "", function);
}

static void describe_weighed(const json_t *entry, Document *document)
{
    g_autoptr(json_t) rows = candidate_rows(entry);
    size_t i;
    json_t *row;
    json_array_foreach(rows, i, row) {
        const char *mark = json_is_true(json_object_get(row, "assisted")) ? "(model) " : "";
        g_autofree char *subject = g_strconcat(mark, json_get_text(row, "subject"), NULL);
        g_autofree char *shown = origin_shorten(subject, RANKED_SUBJECT_CELLS);
        json_object_set_new(row, "subject", json_text(shown));
    }

    describe_origin(entry, document);
    document_heading(document, "Candidates");
    document_aside(document, weighed_columns, rows);
}

static size_t count_answers(const json_t *entry)
{
    return json_array_size(json_object_get(entry, "inducing_commit_hash"));
}

static void describe_listed(const json_t *entry, json_t *rows, Document *document)
{
    g_autofree char *release = release_of(entry);
    g_autofree char *first = cell_text(&listed_columns[1], json_array_get(rows, 0), false);
    document_aside(document, listed_columns, rows);
    if (count_answers(entry) == 1 && json_array_size(rows) > 1)
        document_sentence(document, "The first commit listed is the answer.");
    if (*release)
        document_sentence(document, "%s: %s", first, release);
}

static void describe_fix(const json_t *entry, Document *document)
{
    g_autofree char *fix = cell_text(&candidate_columns[0], entry, false);
    g_autofree char *subject =
        origin_shorten(json_get_text(entry, "fix_subject"),
                       json_object_get(entry, "clear") ? FIX_SUBJECT_CELLS : SIZE_MAX);
    if (json_is_true(json_object_get(entry, UNCOMMITTED_KEY)) &&
        json_is_null(json_object_get(entry, FIX_KEY)))
        document_heading(document, "Fix in the uncommitted changes");
    else
        document_heading(document, "Fix %s %s", fix, subject);
}

static void describe_trace(json_t *entry, Document *document)
{
    g_autoptr(json_t) rows = candidate_rows(entry);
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

    describe_choice(json_object_get(entry, ASSIST_KEY), document);
    describe_requests(json_object_get(entry, ASSIST_KEY), document);

    size_t i;
    json_t *chain;
    json_array_foreach(json_object_get(entry, "chains"), i, chain) {
        document_heading(document, "Chain of %s:%lld", json_get_text(chain, "path"),
                         json_get_integer(chain, "line"));
        document_aside(document, step_columns, json_object_get(chain, "chain"));
    }

    if (*json_get_text(entry, FIXES_LINE_KEY)) {
        document_heading(document, "For the fix's commit message");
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
