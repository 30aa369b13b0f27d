#include "report/run_report.h"

#include "base/secrets.h"
#include "base/text.h"
#include "report/failures_report.h"
#include "report/suspects_report.h"
#include "report/verdict_report.h"

json_t *run_to_json(const Run *run, const Spectrum *spectrum, const Suspects *suspects, size_t top)
{
    json_t *json =
        json_pack("{s:o, s:o, s:o, s:i, s:I, s:I, s:[]}", "run",
                  run->id ? json_integer(run->id) : json_null(), "command", json_text(run->title),
                  "commit", json_text(run->commit), "status", run->status, "passed",
                  (json_int_t)spectrum->passed, "failed", (json_int_t)spectrum->failed, "suspects");
    if (run->outcome == RUN_INTERRUPTED)
        json_object_set_new(json, "interrupted", json_true());
    if (suspects)
        json_object_update_new(json, suspects_to_json(suspects, top));
    failures_add_to_json(json, run->failures);
    return json;
}

void run_add_blame(json_t *answer, const Verdict *verdict)
{
    g_autoptr(GArray) findings = findings_of_blame(verdict);
    g_autoptr(json_t) rows = findings_to_json(findings);
    json_object_set_new(answer, "findings", secrets_mask_json(rows));
}

/* The suspects go by the tests alone, so where the verdict is at hand only a sheet has them. */
static void describe_blame(const json_t *answer, Document *document)
{
    const json_t *findings = json_object_get(answer, "findings");
    findings_describe(findings, document);
    unsigned first = document->len;
    if (json_array_size(json_object_get(answer, "suspects")))
        suspects_describe_briefly(answer, document);
    for (unsigned i = first; findings && i < document->len; i++)
        g_array_index(document, Element, i).medium = MEDIUM_SHEET;
}

void run_describe(const json_t *answer, Document *document)
{
    size_t passed = (size_t)json_get_integer(answer, "passed");
    bool is_green = !json_get_integer(answer, "status") &&
                    !json_array_size(json_object_get(answer, "failures"));
    json_int_t run = json_get_integer(answer, "run");

    failures_describe(answer, document);
    describe_blame(answer, document);
    if (is_green && passed)
        document_sentence(document, "Recorded %zu passing test%s.", passed, text_plural(passed));

    if (run && json_object_get(answer, "interrupted"))
        document_sentence(document, "Kept as run %lld, interrupted: it is neither red nor green.",
                          run);
    else if (run && is_green)
        document_sentence(document, "Kept as run %lld, a baseline for later failures.", run);
    else if (run)
        document_sentence(document, "Kept as run %lld. Type culprit to investigate it.", run);
}
