/* The findings of "culprit report", each a key from its evidence, above the marks and the notes. */
#include "report/origin_report.h"
#include "ui/panes/panes.h"
#include "verdict/finding.h"

#define LABEL_CELLS 10

/* A quoted line of a log must not push the other findings off the screen. */
#define QUOTE_CELLS 130

typedef struct {
    Pane pane;
    Answer *answer;
    bool has_asked;
} VerdictPane;

/* What a row shows: one of these. */
typedef struct {
    const json_t *finding;
    const Ruling *mark;
    const Note *note;
} Entry;

static const Answer *answer_of(const Pane *pane)
{
    return ((const VerdictPane *)pane)->answer;
}

static const json_t *findings_of(const Pane *pane)
{
    return json_object_get(answer_of(pane)->json, "findings");
}

static size_t count_marks(const Desk *desk)
{
    return desk->marks ? desk->marks->all->len : 0;
}

static size_t count(const Pane *pane)
{
    const Desk *desk = pane->desk;
    if (!answer_of(pane))
        return 0;
    return json_array_size(findings_of(pane)) + count_marks(desk) +
           (desk->notes ? desk->notes->all->len : 0);
}

static Entry entry_at(const Pane *pane, size_t row)
{
    size_t findings = json_array_size(findings_of(pane)), marks = count_marks(pane->desk);
    if (row < findings)
        return (Entry){ .finding = json_array_get(findings_of(pane), row) };
    if (row < findings + marks)
        return (Entry){ .mark = rulings_at(pane->desk->marks, row - findings) };
    return (Entry){ .note = notes_at(pane->desk->notes, row - findings - marks) };
}

static void add_label(Row *out, Role role, const char *label)
{
    row_add_field(out, role, label, LABEL_CELLS);
    row_begin_body(out);
}

static void format_finding(const json_t *finding, Row *out)
{
    bool is_alarm = finding_is(finding, FINDING_FAILURE) || finding_is(finding, FINDING_MACHINE);
    const char *title = json_get_text(finding, "title");
    g_autofree char *shown =
        json_object_get(finding, "log") ? origin_shorten(title, QUOTE_CELLS) : g_strdup(title);
    add_label(out, is_alarm ? ROLE_ERROR : ROLE_HEADING, json_get_text(finding, "label"));
    if (*shown) {
        row_add(out, ROLE_TITLE, slice_of(shown));
        row_break(out);
    }
    row_add(out, ROLE_TEXT, slice_of(json_get_text(finding, "why")));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    Entry entry = entry_at(pane, row);
    if (entry.finding) {
        format_finding(entry.finding, out);
    } else if (entry.mark) {
        add_label(out, ROLE_NOTE, entry.mark->kind == MARK_CONFIRMED ? "Confirmed" : "Ruled out");
        row_add(out, ROLE_TEXT, slice_of(entry.mark->label));
        if (!g_str_equal(entry.mark->by, MARK_BY_USER))
            row_printf(out, ROLE_MUTED, "  by %s", entry.mark->by);
    } else if (entry.note) {
        g_autofree char *about = anchor_describe(&entry.note->anchor);
        add_label(out, ROLE_NOTE, "Note");
        row_add(out, ROLE_TEXT, slice_of(entry.note->text));
        row_printf(out, ROLE_MUTED, "  %s", about);
    }
}

static void locate_finding(const Run *run, const json_t *finding, Place *out)
{
    if (finding_is(finding, FINDING_FUNCTION)) {
        *out = (Place){ .path = json_get_text(finding, "path"),
                        .function = json_get_text(finding, "function") };
        if (run->commit && !run->is_dirty)
            oid_parse(slice_of(run->commit), &out->commit);
    } else if (finding_is(finding, FINDING_COMMIT)) {
        oid_parse(slice_of(json_get_text(finding, "commit")), &out->commit);
    } else if (json_object_get(finding, "log_line")) {
        *out = (Place){ .log = json_get_text(finding, "log"),
                        .digest = json_string_value(json_object_get(finding, "digest")),
                        .line = (uint32_t)json_get_integer(finding, "log_line") };
    }
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    Entry entry = entry_at(pane, row);
    if (entry.finding)
        locate_finding(answer_of(pane)->run, entry.finding, out);
    else if (entry.note)
        *out = anchor_place(&entry.note->anchor);
    else if (entry.mark && g_str_equal(entry.mark->subject, MARK_ON_COMMIT))
        oid_parse(slice_of(entry.mark->name), &out->commit);
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    Entry entry = entry_at(pane, row);
    const json_t *finding = entry.finding;
    const char *title = json_get_text(finding, "title");
    Place place = pane_place(pane, row);
    if (entry.mark)
        *out = (Markable){ entry.mark->subject, g_strdup(entry.mark->name),
                           g_strdup(entry.mark->label) };
    else if (finding_is(finding, FINDING_COMMIT) && oid_is_set(&place.commit))
        *out = (Markable){ MARK_ON_COMMIT, g_strdup(oid_hex(&place.commit).text), g_strdup(title) };
    else if (finding_is(finding, FINDING_SIMILAR) && json_object_get(finding, "key"))
        *out = (Markable){ MARK_ON_BUG, g_strdup(json_get_text(finding, "key")), g_strdup(title) };
    else if (finding_is(finding, FINDING_FUNCTION) || finding_is(finding, FINDING_LOG))
        *out = markable_of_place(&place);
}

static void topic(const Pane *pane, size_t row, GString *out)
{
    Entry entry = entry_at(pane, row);
    g_string_append(out, entry.note   ? entry.note->text
                         : entry.mark ? entry.mark->label
                                      : json_get_text(entry.finding, "title"));
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    g_string_append(out, json_get_text(entry_at(pane, row).finding, "url"));
}

/* The list that @finding heads, of the run that has evidence of @kind. */
static Pane *ranking_pane(Pane *pane, const char *command, EvidenceKind kind, const json_t *finding)
{
    const Run *run = answer_of(pane)->run;
    int64_t id = run_beside(pane->desk->app, run, kind);
    Request *request = request_about_run(pane->desk->app, command, id ? id : run->id);
    size_t rank = (size_t)json_get_integer(finding, "rank");
    return question_pane_recall(pane->desk, request, NULL, MAX(rank, 1) - 1);
}

static Pane *evidence_of_finding(Pane *pane, const json_t *finding, const Place *place)
{
    int64_t log = run_beside(pane->desk->app, answer_of(pane)->run, EVIDENCE_FAILED_LOG);
    if (finding_is(finding, FINDING_FUNCTION))
        return ranking_pane(pane, "suspects", EVIDENCE_STACKS, finding);
    if (finding_is(finding, FINDING_SIMILAR))
        return similar_pane_for_run(pane->desk, log, (size_t)json_get_integer(finding, "rank") - 1);

    /* The list of segments starts at the best line, but need not have a later one. */
    bool is_best_line = finding_is(finding, FINDING_LOG) && json_get_integer(finding, "rank") == 1;
    if (finding_is(finding, FINDING_FAILURE) || is_best_line)
        return ranking_pane(pane, log ? "log" : "suspects", EVIDENCE_FAILED_LOG, NULL);
    if (place->log)
        return log_line_pane_new(pane->desk, log, place);

    /* A confirmed commit need not be in the ranking at all. */
    if (json_object_get(finding, "confirmed"))
        return diff_pane_new(pane->desk, place);
    return ranking_pane(pane, "commits", EVIDENCE_STACKS, finding);
}

/* The word for what Enter opens on the selected row; NULL if it has no evidence. */
static const char *evidence_name(const Pane *pane)
{
    if (pane->cursor >= count(pane))
        return NULL;

    Entry entry = entry_at(pane, pane->cursor);
    Place place = pane_place(pane, pane->cursor);
    if (!entry.finding)
        return entry.note ? "notes" : oid_is_set(&place.commit) ? "diff" : NULL;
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

static void open_evidence(Pane *pane)
{
    Entry entry = entry_at(pane, pane->cursor);
    Place place = pane_place(pane, pane->cursor);
    if (entry.finding) {
        pane->opens = evidence_of_finding(pane, entry.finding, &place);
    } else if (entry.mark) {
        pane->opens = diff_pane_new(pane->desk, &place);
    } else {
        size_t note = (size_t)(entry.note - notes_at(pane->desk->notes, 0));
        pane->opens = notes_pane_new(pane->desk);
        pane_jump(pane->opens, note);
    }
}

static void on_answer(Pane *pane, void *result)
{
    Answer *answer = result;
    ((VerdictPane *)pane)->answer = answer;
    if (answer->run)
        pane_label(&pane->title, "Verdict on run %" G_GINT64_FORMAT, answer->run->id);
}

static void ask(Pane *pane)
{
    VerdictPane *self = (VerdictPane *)pane;
    App *app = pane->desk->app;
    Request *request = request_about_run(app, "report", app_reopened_run(app));

    /* The command that it suggests must reach the same session. */
    for (Option option = OPTION_DIRECTORY; option <= OPTION_SESSION; option++)
        if (request_has(pane->desk->command_line, option))
            request_set(request, option, request_text(pane->desk->command_line, option));
    g_clear_pointer(&self->answer, answer_free);
    self->has_asked = true;
    desk_load_notes(pane->desk);
    pane_load(pane, &request_task_ops, request, on_answer);
}

static int tick(Pane *pane)
{
    if (!((VerdictPane *)pane)->has_asked)
        ask(pane);
    return TICK_NEVER;
}

static bool offers(const Pane *pane, Action action)
{
    return action == ACTION_OPEN ? evidence_name(pane) != NULL
                                 : action == ACTION_RETRY && !pane->task;
}

static const char *hint(const Pane *pane, Action action)
{
    return action == ACTION_OPEN ? evidence_name(pane) : action == ACTION_RETRY ? "reload" : NULL;
}

static Outcome act(Pane *pane, Action action)
{
    if (action == ACTION_OPEN)
        open_evidence(pane);
    else
        ask(pane);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((VerdictPane *)pane)->answer, answer_free);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .explain = explain,
                             .topic = topic,
                             .identify = identify,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .tick = tick,
                             .clear = clear };

Pane *verdict_pane_new(Desk *desk)
{
    Pane *pane = pane_new(sizeof(VerdictPane), &ops, desk);
    pane->wraps = true;
    pane_label(&pane->title, "Verdict");
    return pane;
}
