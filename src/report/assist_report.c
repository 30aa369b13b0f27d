#include "report/assist_report.h"

#include "base/date.h"
#include "base/text.h"
#include "szz/fix_list.h"

static const Column prompt_columns[] = {
    { "text", "prompt", CELL_CODE },
    { 0 },
};

static json_t *candidate_to_json(const Trace *trace, size_t place)
{
    const Candidate *candidate = trace_candidate(trace, place);
    const CommitInfo *info = commit_book_get(trace->commits, &candidate->commit);
    json_t *reasons = json_array();
    for (unsigned i = 0; i < candidate->reasons->len; i++)
        json_array_append_new(reasons, json_text(candidate_reason(candidate, i)->text));

    return json_pack("{s:I, s:s, s:s, s:o, s:o, s:f, s:o}", "rank", (json_int_t)place + 1, "commit",
                     oid_hex(&candidate->commit).text, "date", date_moment(info->author_time).text,
                     "author", json_text(info->author), "subject", json_text(info->subject),
                     "score", candidate->score, "reasons", reasons);
}

json_t *consultation_to_json(const Consultation *consultation, const Chat *chat, const Trace *trace)
{
    json_t *lines = json_array(), *candidates = json_array();
    for (unsigned i = 0; consultation->lines && i < consultation->lines->len; i++)
        json_array_append_new(lines, json_integer(g_array_index(consultation->lines, uint32_t, i)));
    for (size_t place = 0; place < trace->candidates->len; place++)
        if (trace_candidate(trace, place)->is_assisted)
            json_array_append_new(candidates, candidate_to_json(trace, place));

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

void assist_add_cut_rows(const json_t *entry, json_t *rows)
{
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
}

static void describe_prompt(const json_t *request, Document *document)
{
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

void assist_describe(const json_t *entry, Document *document)
{
    describe_choice(json_object_get(entry, ASSIST_KEY), document);
    describe_requests(json_object_get(entry, ASSIST_KEY), document);
}
