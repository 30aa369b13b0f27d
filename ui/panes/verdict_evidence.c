/* What each row of the verdict rests on: shown with it, and opened by Enter. */
#include "investigation/finding.h"
#include "ui/panes/verdict.h"
#include "ui/terminal/layout.h"

/* The list that @finding heads, of the run that has evidence of @kind. */
static Pane *ranking_pane(UiContext *ui, const Run *run, const char *command, EvidenceKind kind,
                          const json_t *finding)
{
    int64_t id = run_beside(ui->app, run, kind);
    Request *request = request_about_run(ui->app, command, id ? id : run->id);
    size_t rank = (size_t)json_get_integer(finding, "rank");
    return question_pane_recall(ui, request, NULL, MAX(rank, 1) - 1);
}

static Pane *finding_pane(UiContext *ui, const Run *run, const json_t *finding, const Place *place)
{
    int64_t log = run_beside(ui->app, run, EVIDENCE_FAILED_LOG);
    if (finding_is(finding, FINDING_FUNCTION))
        return ranking_pane(ui, run, "suspects", EVIDENCE_STACKS, finding);
    if (finding_is(finding, FINDING_SIMILAR))
        return similar_pane_for_run(ui, log, (size_t)json_get_integer(finding, "rank") - 1);

    /* The list of segments starts at the best line, but need not have a later one. */
    bool is_best_line = finding_is(finding, FINDING_LOG) && json_get_integer(finding, "rank") == 1;
    if (finding_is(finding, FINDING_FAILURE) || is_best_line)
        return ranking_pane(ui, run, log ? "log" : "suspects", EVIDENCE_FAILED_LOG, NULL);
    if (place->log)
        return log_line_pane_new(ui, log, place);

    /* A confirmed commit need not be in the ranking at all. */
    if (json_object_get(finding, "confirmed"))
        return diff_pane_new(ui, place);
    return ranking_pane(ui, run, "commits", EVIDENCE_STACKS, finding);
}

const char *verdict_evidence_name(const Pane *pane, VerdictEntry entry)
{
    if (pane->cursor >= pane_count(pane))
        return NULL;

    Place place = pane_place(pane, pane->cursor);
    if (entry.note)
        return "notes";
    if (entry.mark)
        return place.log                   ? "log"
               : place.path                ? "source"
               : oid_is_set(&place.commit) ? "diff"
                                           : NULL;
    if (finding_is(entry.finding, FINDING_FUNCTION))
        return "suspects";
    if (finding_is(entry.finding, FINDING_SIMILAR))
        return "fix";
    if (finding_is(entry.finding, FINDING_FAILURE))
        return "evidence";
    if (place.log)
        return "log";
    bool has_commit =
        finding_is(entry.finding, FINDING_COMMIT) ||
        (finding_is(entry.finding, FINDING_AGREEMENT) && json_object_get(entry.finding, "commit"));
    return has_commit ? "commit" : NULL;
}

static Pane *source_or_diff(UiContext *ui, const Place *place)
{
    if (place->path && *place->path)
        return source_pane_new(ui, place);
    return oid_is_set(&place->commit) ? diff_pane_new(ui, place) : NULL;
}

/* What has no other evidence shows its own words. */
static Pane *words_pane(const Pane *pane, size_t row)
{
    g_autoptr(Row) words = pane_row(pane, row);
    g_autofree char *label = g_strchomp(g_strndup(words->text->str, words->body));
    if (words->second)
        words->text->str[words->second - 1] = '\n';
    return text_pane_new(pane->ui, label, words->text->str + words->body, true);
}

/* Where the evidence would go below the verdict, the first screen is left to the verdict. */
Pane *verdict_preview(Pane *pane, size_t row, VerdictEntry entry)
{
    VerdictPane *self = (VerdictPane *)pane;
    g_clear_pointer(&self->ahead, pane_free);
    self->rows = pane_count(pane);
    if (row >= pane_count(pane) || (row == 0 && !layout_has_columns()))
        return NULL;

    const json_t *finding = entry.finding;
    Place place = pane_place(pane, row);
    Pane *evidence = finding && verdict_evidence_name(pane, entry)
                         ? finding_pane(pane->ui, self->answer->run, finding, &place)
                         : NULL;
    Pane *code = source_or_diff(pane->ui, &place);
    if (code)
        self->ahead = evidence;
    else if (!evidence && place.log && self->log_run)
        return log_line_pane_new(pane->ui, self->log_run, &place);
    return code ? code : evidence ? evidence : words_pane(pane, row);
}

Outcome verdict_open_evidence(Pane *pane, VerdictEntry entry)
{
    VerdictPane *self = (VerdictPane *)pane;
    Place place = pane_place(pane, pane->cursor);
    if (self->ahead) {
        pane->opens = g_steal_pointer(&self->ahead);
        pane_drop_preview(pane);
    } else if (entry.note) {
        pane->opens = notes_pane_new(pane->ui);
        pane_jump(pane->opens, (size_t)(entry.note - notes_at(pane->ui->notes, 0)));
    } else if (pane->preview) {
        return OUTCOME_PASS_ON;
    } else if (entry.finding) {
        pane->opens = finding_pane(pane->ui, self->answer->run, entry.finding, &place);
    }
    return OUTCOME_STAY;
}
