#include "report/overview_report.h"

#include "report/bisect_report.h"
#include "report/commits_report.h"
#include "report/log_report.h"
#include "report/session_report.h"
#include "report/similar_report.h"
#include "report/suspects_report.h"
#include "report/trace_report.h"
#include "report/verdict_report.h"

static const struct {
    const char *command;
    DescribeFunc describe;
    const char *if_older; /* what to call it, if it must not pass for the latest recording's */
} known_parts[] = {
    { "suspects", suspects_describe, "The suspects" },
    { "trace", traces_describe },
    { "log", log_ranking_describe, "The log's lines" },
    { "similar", similar_describe },
    { "commits", suspect_commits_describe },
    { "bisect", bisect_describe },
};

json_t *overview_to_json(const GArray *parts, const Notes *notes, const Run *latest)
{
    json_t *json = json_object();
    g_autoptr(json_t) runs = json_object();
    for (unsigned i = 0; i < parts->len; i++) {
        const OverviewPart *part = &g_array_index(parts, OverviewPart, i);
        json_object_set(json, part->command, part->answer);
        json_object_set_new(runs, part->command, json_integer(part->run));
    }
    json_object_set_new(json, "notes", notes_to_list(notes));
    if (latest) {
        json_object_set_new(json, "latest",
                            json_pack("{s:I, s:s, s:i}", "run", (json_int_t)latest->id, "outcome",
                                      run_outcome_name(latest), "status", latest->status));
        json_object_set(json, "runs", runs);
    }
    return json;
}

void overview_add_verdict(json_t *overview, json_t *verdict)
{
    json_object_set(overview, "report", verdict);
}

static void describe_latest(const json_t *answer, Document *document)
{
    const json_t *latest = json_object_get(answer, "latest");
    if (!latest)
        return;
    json_int_t run = json_get_integer(latest, "run");
    document_sentence(document, "The latest run, %lld, was %s.", run,
                      json_get_text(latest, "outcome"));
    for (size_t i = 0; i < G_N_ELEMENTS(known_parts); i++) {
        json_int_t shown =
            json_get_integer(json_object_get(answer, "runs"), known_parts[i].command);
        if (known_parts[i].if_older && shown && shown < run)
            document_sentence(document, "%s are those of the older run %lld.",
                              known_parts[i].if_older, shown);
    }
}

void overview_describe(const json_t *answer, Document *document)
{
    describe_latest(answer, document);
    for (size_t i = 0; i < G_N_ELEMENTS(known_parts); i++) {
        const json_t *saved = json_object_get(answer, known_parts[i].command);
        if (saved)
            document_part(document, known_parts[i].command, known_parts[i].describe, saved);
    }

    if (json_array_size(json_object_get(answer, "notes"))) {
        document_heading(document, "Notes");
        document_part(document, "note", notes_describe, answer);
    }
    if (json_object_get(answer, "report")) {
        document_heading(document, "The verdict");
        verdict_describe(json_object_get(answer, "report"), document);
    }
    if (!document->len)
        document_sentence(document, "Nothing has been investigated here yet. "
                                    "Try culprit demo, or see culprit --help.");
}
