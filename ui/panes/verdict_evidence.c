/* The pane that a finding of the verdict rests on. */
#include "ui/panes/panes.h"
#include "verdict/finding.h"

/* The list that @finding heads, of the run that has evidence of @kind. */
static Pane *ranking_pane(Desk *desk, const Run *run, const char *command, EvidenceKind kind,
                          const json_t *finding)
{
    int64_t id = run_beside(desk->app, run, kind);
    Request *request = request_about_run(desk->app, command, id ? id : run->id);
    size_t rank = (size_t)json_get_integer(finding, "rank");
    return question_pane_recall(desk, request, NULL, MAX(rank, 1) - 1);
}

Pane *finding_pane_new(Desk *desk, const Run *run, const json_t *finding, const Place *place)
{
    int64_t log = run_beside(desk->app, run, EVIDENCE_FAILED_LOG);
    if (finding_is(finding, FINDING_FUNCTION))
        return ranking_pane(desk, run, "suspects", EVIDENCE_STACKS, finding);
    if (finding_is(finding, FINDING_SIMILAR))
        return similar_pane_for_run(desk, log, (size_t)json_get_integer(finding, "rank") - 1);

    /* The list of segments starts at the best line, but need not have a later one. */
    bool is_best_line = finding_is(finding, FINDING_LOG) && json_get_integer(finding, "rank") == 1;
    if (finding_is(finding, FINDING_FAILURE) || is_best_line)
        return ranking_pane(desk, run, log ? "log" : "suspects", EVIDENCE_FAILED_LOG, NULL);
    if (place->log)
        return log_line_pane_new(desk, log, place);

    /* A confirmed commit need not be in the ranking at all. */
    if (json_object_get(finding, "confirmed"))
        return diff_pane_new(desk, place);
    return ranking_pane(desk, run, "commits", EVIDENCE_STACKS, finding);
}
