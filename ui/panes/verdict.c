/* The findings of "culprit report", each a key from its evidence, above the marks and the notes. */
#include "ui/panes/verdict.h"
#include "investigation/finding.h"
#include "report/trace_report.h"
#include "ui/panes/links.h"
#include "ui/terminal/layout.h"

#define LABEL_CELLS 10

/* In less than this, every finding's reason at once would bury the findings. */
#define WIDTH_FOR_REASONS 66

/* A quoted line of a log must not push the other findings off the screen. */
#define QUOTE_CELLS 130

static const Answer *answer_of(const Pane *pane)
{
    return ((const VerdictPane *)pane)->answer;
}

static const json_t *findings_of(const Pane *pane)
{
    return json_object_get(answer_of(pane)->json, "findings");
}

static size_t count_marks(const UiContext *ui)
{
    return ui->marks ? ui->marks->all->len + ui->marks->pins->len : 0;
}

/* The pins follow the marks. */
static const Mark *mark_at(const Marks *marks, size_t index)
{
    return index < marks->all->len ? marks_at(marks, index)
                                   : marks_pin(marks, index - marks->all->len);
}

static size_t count(const Pane *pane)
{
    const UiContext *ui = pane->ui;
    if (!answer_of(pane))
        return 0;
    return json_array_size(findings_of(pane)) + count_marks(ui) +
           (ui->notes ? ui->notes->all->len : 0);
}

static VerdictEntry verdict_entry(const Pane *pane, size_t row)
{
    if (row >= count(pane))
        return (VerdictEntry){ 0 };

    size_t findings = json_array_size(findings_of(pane)), marks = count_marks(pane->ui);
    if (row < findings)
        return (VerdictEntry){ .finding = json_array_get(findings_of(pane), row) };
    if (row < findings + marks)
        return (VerdictEntry){ .mark = mark_at(pane->ui->marks, row - findings) };
    return (VerdictEntry){ .note = notes_at(pane->ui->notes, row - findings - marks) };
}

static void add_label(Row *out, Role role, const char *label)
{
    row_add_field(out, role, label, LABEL_CELLS);
    row_begin_body(out);
}

/* Where room is short, only the selected finding gives its reason. */
static bool shows_reason(const Pane *pane, size_t row)
{
    if (row == pane->cursor && pane->is_open)
        return true;
    return pane->width >= WIDTH_FOR_REASONS && (!pane->preview || layout_has_columns());
}

static void format_finding(const json_t *finding, bool has_reason, Row *out)
{
    bool is_alarm = finding_is(finding, FINDING_FAILURE) || finding_is(finding, FINDING_MACHINE);
    const char *title = json_get_text(finding, "title");
    g_autofree char *shown =
        json_object_get(finding, "log") ? origin_shorten(title, QUOTE_CELLS) : g_strdup(title);
    add_label(out, is_alarm ? ROLE_ERROR : ROLE_HEADING, json_get_text(finding, "label"));
    row_add(out, ROLE_TITLE, slice_of(shown));
    if (*shown && has_reason)
        row_break(out);
    if (!*shown || has_reason)
        row_add(out, ROLE_TEXT, slice_of(json_get_text(finding, "why")));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    VerdictEntry entry = verdict_entry(pane, row);
    if (entry.finding) {
        format_finding(entry.finding, shows_reason(pane, row), out);
    } else if (entry.mark) {
        add_label(out, ROLE_NOTE, mark_kind_title(entry.mark->kind));
        row_add(out, ROLE_TEXT, slice_of(entry.mark->label));
        if (!g_str_equal(entry.mark->by, MARK_BY_USER))
            row_printf(out, ROLE_MUTED, "  by %s", entry.mark->by);
        if (entry.mark->anchor.stale)
            row_printf(out, ROLE_ERROR, "  stale: %s", entry.mark->anchor.stale);
    } else if (entry.note) {
        g_autofree char *about = anchor_describe(&entry.note->anchor);
        add_label(out, ROLE_NOTE, "Note");
        row_add(out, ROLE_TEXT, slice_of(entry.note->text));
        row_printf(out, entry.note->anchor.stale ? ROLE_ERROR : ROLE_MUTED, "  %s", about);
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
    VerdictEntry entry = verdict_entry(pane, row);
    if (entry.finding)
        locate_finding(answer_of(pane)->run, entry.finding, out);
    else if (entry.note)
        *out = anchor_place(&entry.note->anchor);
    else if (entry.mark && g_str_equal(entry.mark->subject, MARK_ON_COMMIT))
        oid_parse(slice_of(entry.mark->name), &out->commit);
    else if (entry.mark)
        *out = anchor_place(&entry.mark->anchor);
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    VerdictEntry entry = verdict_entry(pane, row);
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
    VerdictEntry entry = verdict_entry(pane, row);
    g_string_append(out, entry.note   ? entry.note->text
                         : entry.mark ? entry.mark->label
                                      : json_get_text(entry.finding, "title"));
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    g_string_append(out, json_get_text(verdict_entry(pane, row).finding, "url"));
}

static void on_answer(Pane *pane, void *result)
{
    Answer *answer = result;
    ((VerdictPane *)pane)->answer = answer;
    if (!answer->run)
        return;
    ((VerdictPane *)pane)->log_run = run_beside(pane->ui->app, answer->run, EVIDENCE_FAILED_LOG);
    pane_label(&pane->title, "Verdict on run %" G_GINT64_FORMAT, answer->run->id);
}

static void ask(Pane *pane)
{
    VerdictPane *self = (VerdictPane *)pane;
    App *app = pane->ui->app;
    Request *request = request_about_run(app, "report", app_reopened_run(app));

    /* The command that it suggests must reach the same session. */
    for (Option option = OPTION_DIRECTORY; option <= OPTION_SESSION; option++)
        if (request_has(pane->ui->command_line, option))
            request_set(request, option, request_text(pane->ui->command_line, option));
    pane_drop_preview(pane);
    g_clear_pointer(&self->answer, answer_free);
    self->has_asked = true;
    marking_load_notes(pane->ui);
    pane_load(pane, &request_task_ops, request, on_answer);
}

static int tick(Pane *pane)
{
    const VerdictPane *self = (const VerdictPane *)pane;
    if (!self->has_asked)
        ask(pane);

    /* A mark or a note has come or gone, so the selected row may be another. */
    if (!pane->previewed || self->rows == count(pane))
        return TICK_NEVER;
    pane_drop_preview(pane);
    return 0;
}

static Lead lead_of(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    return (Lead){ .function = place,
                   .commit = place.commit,
                   .log_run = ((const VerdictPane *)pane)->log_run };
}

static bool offers(const Pane *pane, Action action)
{
    if (action == ACTION_OPEN)
        return verdict_evidence_name(pane, verdict_entry(pane, pane->cursor)) != NULL;
    if (action == ACTION_RETRY)
        return !pane->task;
    Lead lead = lead_of(pane);
    return lead_offers(&lead, action);
}

static const char *hint(const Pane *pane, Action action)
{
    Lead lead = lead_of(pane);
    if (action == ACTION_OPEN)
        return verdict_evidence_name(pane, verdict_entry(pane, pane->cursor));
    return action == ACTION_RETRY ? "reload" : lead_hint(&lead, action);
}

static Outcome act(Pane *pane, Action action)
{
    Lead lead = lead_of(pane);
    if (lead_takes(action))
        return lead_follow(pane, &lead, action);
    if (action == ACTION_OPEN)
        return verdict_open_evidence(pane, verdict_entry(pane, pane->cursor));
    ask(pane);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((VerdictPane *)pane)->ahead, pane_free);
    g_clear_pointer(&((VerdictPane *)pane)->answer, answer_free);
}

static Pane *preview(Pane *pane, size_t row)
{
    return verdict_preview(pane, row, verdict_entry(pane, row));
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .topic = topic,
                             .identify = identify,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .tick = tick,
                             .clear = clear };

Pane *verdict_pane_new(UiContext *ui)
{
    Pane *pane = pane_new(sizeof(VerdictPane), &ops, ui);
    pane->wraps = true;
    pane_label(&pane->title, "Verdict");
    return pane;
}
