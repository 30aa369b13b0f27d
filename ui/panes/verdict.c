/* The findings of "culprit report", each a key from its evidence, above the marks and the notes. */
#include "report/origin_report.h"
#include "ui/layout.h"
#include "ui/panes/leads.h"
#include "ui/panes/panes.h"
#include "verdict/finding.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define LABEL_CELLS 10

/* In less than this, every finding's reason at once would bury the findings. */
#define WIDTH_FOR_REASONS 66

/* A quoted line of a log must not push the other findings off the screen. */
#define QUOTE_CELLS 130

typedef struct {
    Pane pane;
    Answer *answer;
    bool has_asked;
    int64_t log_run; /* the session's run with the failed log, or 0 */
    size_t rows;     /* how many there were when the preview was made */
    Pane *ahead;     /* the ranking that Enter will open, begun while the user reads the preview */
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

static bool has_columns(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 &&
           layout_shape((Size){ size.ws_col, size.ws_row }, false) == SHAPE_COLUMNS;
}

/* Where room is short, only the selected finding gives its reason. */
static bool shows_reason(const Pane *pane, size_t row)
{
    if (row == pane->cursor && pane->is_open)
        return true;
    return pane->width >= WIDTH_FOR_REASONS && (!pane->preview || has_columns());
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
    Entry entry = entry_at(pane, row);
    if (entry.finding) {
        format_finding(entry.finding, shows_reason(pane, row), out);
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

static Pane *source_or_diff(Desk *desk, const Place *place)
{
    if (place->path && *place->path)
        return source_pane_new(desk, place);
    return oid_is_set(&place->commit) ? diff_pane_new(desk, place) : NULL;
}

/* What has no other evidence shows its own words. */
static Pane *words_pane(const Pane *pane, size_t row)
{
    g_autoptr(Row) words = pane_row(pane, row);
    g_autofree char *label = g_strchomp(g_strndup(words->text->str, words->body));
    if (words->second)
        words->text->str[words->second - 1] = '\n';
    return text_pane_new(pane->desk, label, words->text->str + words->body, true);
}

/* Where the evidence would go below the verdict, the first screen is left to the verdict. */
static Pane *preview(Pane *pane, size_t row)
{
    VerdictPane *self = (VerdictPane *)pane;
    g_clear_pointer(&self->ahead, pane_free);
    self->rows = count(pane);
    if (row >= count(pane) || (row == 0 && !has_columns()))
        return NULL;

    const json_t *finding = entry_at(pane, row).finding;
    Place place = pane_place(pane, row);
    Pane *evidence = finding && evidence_name(pane)
                         ? finding_pane_new(pane->desk, self->answer->run, finding, &place)
                         : NULL;
    Pane *code = source_or_diff(pane->desk, &place);
    if (code)
        self->ahead = evidence;
    else if (!evidence && place.log && self->log_run)
        return log_line_pane_new(pane->desk, self->log_run, &place);
    return code ? code : evidence ? evidence : words_pane(pane, row);
}

static Outcome open_evidence(Pane *pane)
{
    VerdictPane *self = (VerdictPane *)pane;
    Entry entry = entry_at(pane, pane->cursor);
    Place place = pane_place(pane, pane->cursor);
    if (self->ahead) {
        pane->opens = g_steal_pointer(&self->ahead);
        pane_drop_preview(pane);
    } else if (entry.note) {
        pane->opens = notes_pane_new(pane->desk);
        pane_jump(pane->opens, (size_t)(entry.note - notes_at(pane->desk->notes, 0)));
    } else if (pane->preview) {
        return OUTCOME_PASS_ON;
    } else {
        pane->opens = entry.finding
                          ? finding_pane_new(pane->desk, self->answer->run, entry.finding, &place)
                          : diff_pane_new(pane->desk, &place);
    }
    return OUTCOME_STAY;
}

static void on_answer(Pane *pane, void *result)
{
    Answer *answer = result;
    ((VerdictPane *)pane)->answer = answer;
    if (!answer->run)
        return;
    ((VerdictPane *)pane)->log_run = run_beside(pane->desk->app, answer->run, EVIDENCE_FAILED_LOG);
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
    pane_drop_preview(pane);
    g_clear_pointer(&self->answer, answer_free);
    self->has_asked = true;
    desk_load_notes(pane->desk);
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
        return evidence_name(pane) != NULL;
    if (action == ACTION_RETRY)
        return !pane->task;
    Lead lead = lead_of(pane);
    return lead_offers(&lead, action);
}

static const char *hint(const Pane *pane, Action action)
{
    Lead lead = lead_of(pane);
    if (action == ACTION_OPEN)
        return evidence_name(pane);
    return action == ACTION_RETRY ? "reload" : lead_hint(&lead, action);
}

static Outcome act(Pane *pane, Action action)
{
    Lead lead = lead_of(pane);
    if (lead_takes(action))
        return lead_follow(pane, &lead, action);
    if (action == ACTION_OPEN)
        return open_evidence(pane);
    ask(pane);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((VerdictPane *)pane)->ahead, pane_free);
    g_clear_pointer(&((VerdictPane *)pane)->answer, answer_free);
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

Pane *verdict_pane_new(Desk *desk)
{
    Pane *pane = pane_new(sizeof(VerdictPane), &ops, desk);
    pane->wraps = true;
    pane_label(&pane->title, "Verdict");
    return pane;
}
