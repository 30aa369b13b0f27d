#include "report/run_report.h"

#include "base/text.h"
#include "report/failures_report.h"
#include "report/suspects_report.h"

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

void run_describe(const json_t *answer, Document *document)
{
    size_t passed = (size_t)json_get_integer(answer, "passed");
    bool is_green = !json_get_integer(answer, "status") &&
                    !json_array_size(json_object_get(answer, "failures"));
    json_int_t run = json_get_integer(answer, "run");

    failures_describe(answer, document);
    if (json_array_size(json_object_get(answer, "suspects")))
        suspects_describe(answer, document);
    else if (is_green && passed)
        document_sentence(document, "Recorded %zu passing test%s.", passed, text_plural(passed));

    if (run && json_object_get(answer, "interrupted"))
        document_sentence(document, "Kept as run %lld, interrupted: it is neither red nor green.",
                          run);
    else if (run && is_green)
        document_sentence(document, "Kept as run %lld, a baseline for later failures.", run);
    else if (run)
        document_sentence(document, "Kept as run %lld. Type culprit to investigate it.", run);
}
