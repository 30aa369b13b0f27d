/* The findings of "culprit report", each a key from its evidence, above the marks and the notes. */
#include "report/trace_report.h"
#include "ui/panes/hunk_excerpt.h"
#include "ui/panes/links.h"
#include "ui/panes/panes.h"
#include "ui/terminal/layout.h"

#define LABEL_CELLS 10

/* In less than this, every finding's reason at once would bury the findings. */
#define WIDTH_FOR_REASONS 66

#define QUOTE_CELLS 130

/* The lines of the tabs, the rule, the status and the hints; and the cells that a row may use
 * beyond the pane's width. */
#define FRAME_LINES 4
#define CURSOR_CELLS 2

/* A cause's hunks share so many lines for each side, which leaves its commit on the first screen.
 */
#define HUNK_SIDE_LINES 5

/* Which findings give their reasons. */
typedef enum {
    DETAIL_NONE,
    DETAIL_LEAST,
    DETAIL_STORY,
    DETAIL_ALL,
} Detail;

typedef struct {
    Pane pane;
    Answer *answer;
    GArray *entries; /* of VerdictEntry: the answer's findings, and the lines of their hunks */
    Detail detail;
    Size fitted; /* the size that this was chosen for */
    bool has_asked;
    size_t rows; /* how many there were when the preview was made */
} VerdictPane;

/* What a row shows: one of these. */
typedef struct {
    const Finding *finding;
    const Mark *mark;
    const Note *note;
    ExcerptLine line; /* if it has a text, the row is this line of the finding's hunk */
} VerdictEntry;

static const Answer *answer_of(const Pane *pane)
{
    return ((const VerdictPane *)pane)->answer;
}

static const GArray *entries_of(const Pane *pane)
{
    return ((const VerdictPane *)pane)->entries;
}

/* What experiments found, if @finding tells of that; else NULL. */
static const Cause *cause_of(const Verdict *verdict, const Finding *finding)
{
    bool is_cause = finding && finding->group &&
                    (finding->kind == FINDING_CHANGE || finding->kind == FINDING_COMMIT);
    return is_cause ? causes_at(verdict->causes, finding->group - 1) : NULL;
}

/* Its own pane says why an engine has no answer, and the user is at the evidence already. */
static bool is_empty(const Verdict *verdict, const Finding *finding)
{
    if (finding->kind == FINDING_NEXT)
        return verdict->next == NEXT_OPEN;
    return finding->kind == FINDING_MISSING &&
           (!g_strcmp0(finding->engine, engine_command(ENGINE_SIMILAR)) ||
            !g_strcmp0(finding->engine, engine_command(ENGINE_LOG)));
}

static unsigned count_changes(const GArray *findings, unsigned group)
{
    unsigned count = 0;
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        count += finding->kind == FINDING_CHANGE && finding->group == group;
    }
    return count;
}

/* The ranking's hunk, if @finding tells of that; else NULL. */
static const SuspectHunk *ranked_hunk_of(const Verdict *verdict, const Finding *finding)
{
    return finding->kind == FINDING_CHANGE && !finding->group ? verdict->change : NULL;
}

static GArray *list_entries(const Answer *answer)
{
    GArray *entries = g_array_new(false, false, sizeof(VerdictEntry));
    for (unsigned i = 0; i < answer->findings->len; i++) {
        VerdictEntry entry = { &g_array_index(answer->findings, Finding, i) };
        if (is_empty(answer->verdict, entry.finding))
            continue;
        g_array_append_val(entries, entry);
        if (!entry.finding->diff)
            continue;

        unsigned hunks = MAX(count_changes(answer->findings, entry.finding->group), 1);
        const SuspectHunk *ranked = ranked_hunk_of(answer->verdict, entry.finding);
        g_autoptr(GArray) lines = hunk_excerpt(entry.finding->diff, ranked ? &ranked->lines : NULL,
                                               MAX(HUNK_SIDE_LINES / hunks, 1));
        for (unsigned line = 0; line < lines->len; line++) {
            entry.line = g_array_index(lines, ExcerptLine, line);
            g_array_append_val(entries, entry);
        }
    }
    return entries;
}

/* The session's run with the failed log, or 0. */
static int64_t log_run_of(const Pane *pane)
{
    return answer_of(pane) ? run_id(answer_of(pane)->verdict->log) : 0;
}

/* A proof's own mark only repeats its commit's row. */
static bool is_told(const Pane *pane, const Mark *mark)
{
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(answer_of(pane)->verdict->causes, i)); i++)
        if (g_str_equal(mark->by, MARK_BY_BISECT) &&
            g_str_equal(mark->name, oid_hex(&cause->commit).text))
            return true;
    return false;
}

static size_t count_marks(const Pane *pane)
{
    const Marks *marks = pane->ui->marks;
    size_t count = marks ? marks->pins->len : 0;
    for (size_t i = 0; marks && i < marks->all->len; i++)
        count += !is_told(pane, marks_at(marks, i));
    return count;
}

/* The pins follow the marks. */
static const Mark *mark_at(const Pane *pane, size_t index)
{
    const Marks *marks = pane->ui->marks;
    for (size_t i = 0; i < marks->all->len; i++)
        if (!is_told(pane, marks_at(marks, i)) && index-- == 0)
            return marks_at(marks, i);
    return marks_pin(marks, index);
}

static size_t count(const Pane *pane)
{
    const UiContext *ui = pane->ui;
    if (!answer_of(pane))
        return 0;
    return entries_of(pane)->len + count_marks(pane) + (ui->notes ? ui->notes->all->len : 0);
}

static VerdictEntry verdict_entry(const Pane *pane, size_t row)
{
    if (row >= count(pane))
        return (VerdictEntry){ 0 };

    size_t findings = entries_of(pane)->len, marks = count_marks(pane);
    if (row < findings)
        return g_array_index(entries_of(pane), VerdictEntry, row);
    if (row < findings + marks)
        return (VerdictEntry){ .mark = mark_at(pane, row - findings) };
    return (VerdictEntry){ .note = notes_at(pane->ui->notes, row - findings - marks) };
}

static void add_label(Row *out, Role role, const char *label)
{
    row_add_field(out, role, label, LABEL_CELLS);
    row_begin_body(out);
}

/* The first hunk of a cause speaks for them all. */
static bool is_later_hunk(const Pane *pane, size_t row)
{
    const Finding *finding = verdict_entry(pane, row).finding;
    const Finding *before = row ? verdict_entry(pane, row - 1).finding : NULL;
    return finding && before && before->kind == FINDING_CHANGE && finding->kind == FINDING_CHANGE &&
           before->group == finding->group;
}

static Detail detail_for(const Finding *finding)
{
    switch (finding->kind) {
    case FINDING_CHANGE:
    case FINDING_MACHINE:
    case FINDING_OUTSIDE:
    case FINDING_NEXT:
        return DETAIL_LEAST;
    case FINDING_FAILURE:
    case FINDING_TEST:
    case FINDING_CRASH:
    case FINDING_COMMIT:
        return DETAIL_STORY;
    default:
        return DETAIL_ALL;
    }
}

/* Words as well as colours, so that it shows on any terminal. */
static void add_certainty(const Verdict *verdict, const Finding *finding, Row *out)
{
    bool blames = finding->kind == FINDING_CHANGE || finding->kind == FINDING_FUNCTION ||
                  finding->kind == FINDING_COMMIT;
    if (!blames)
        return;
    if (!g_strcmp0(finding->certainty, certainty_name(CERTAINTY_PROVEN)))
        row_add(out, ROLE_ORIGIN, slice_of("[PROVEN] "));
    else if (finding->is_confirmed &&
             !(finding->kind == FINDING_COMMIT && verdict->confirmed.is_bisected))
        row_add(out, ROLE_NOTE, slice_of("[marked] "));
    else if (!g_strcmp0(finding->certainty, certainty_name(CERTAINTY_LIKELY)))
        row_add(out, ROLE_TEXT, slice_of("[likely] "));
    else
        row_add(out, ROLE_MUTED, slice_of("[guess?] "));
}

static void format_hunk_line(const Pane *pane, const ExcerptLine *line, Row *out)
{
    g_autofree char *more = line->hidden ? g_strdup_printf("%u more", line->hidden) : g_strdup("");
    add_label(out, ROLE_MUTED, more);
    hunk_excerpt_format(line, out);
    row_cut_to_lines(out, pane->width, 1);
}

/* What takes the verdict's next step here; ACTION_COUNT if only a shell can. */
static Action next_action(const Pane *pane)
{
    const Verdict *verdict = answer_of(pane)->verdict;
    const Run *recording = pane->ui->recording;
    if (!recording || recording->id != run_id(verdict->run) || !app_repo(pane->ui->app, NULL))
        return ACTION_COUNT;
    if (verdict->next == NEXT_PROVE || verdict->next == NEXT_RESUME)
        return ACTION_PROVE;
    if (verdict->next == NEXT_RETRY || verdict->next == NEXT_KEEP_RUNNING ||
        verdict->next == NEXT_SHOW_COMMIT || verdict->next == NEXT_SHOW_CHANGES)
        return ACTION_RERUN;
    return ACTION_COUNT;
}

static bool names_a_change(const Pane *pane)
{
    const GArray *findings = answer_of(pane)->findings;
    for (unsigned i = 0; i < findings->len; i++) {
        FindingKind kind = g_array_index(findings, Finding, i).kind;
        if (kind == FINDING_CHANGE || kind == FINDING_COMMIT)
            return true;
    }
    return false;
}

/* The report names a command to type, where the workbench has a key. False if it has none. */
static bool format_next(const Pane *pane, Row *out)
{
    const UiContext *ui = pane->ui;
    const Verdict *verdict = answer_of(pane)->verdict;
    Action action = next_action(pane);
    if (action == ACTION_COUNT || !keymap_is_bound(ui->keymap, action))
        return false;

    add_label(out, ROLE_HEADING, finding_kind_label(FINDING_NEXT));
    if (verdict->next == NEXT_SHOW_COMMIT || verdict->next == NEXT_SHOW_CHANGES)
        row_add(out, ROLE_TEXT, slice_of("Fix it; then "));
    row_add(out, ROLE_KEY, slice_of(ui_key(ui, action)));
    if (action == ACTION_RERUN) {
        row_printf(out, ROLE_TEXT, " runs the tests again%s.",
                   verdict->next == NEXT_RETRY ? ", as the machine may be at fault" : "");
    } else if (verdict->next == NEXT_RESUME) {
        row_add(out, ROLE_TEXT, slice_of(" resumes the proof."));
    } else {
        row_add(out, ROLE_TEXT,
                slice_of(" proves the cause by running the tests in a private copy."));
        if (names_a_change(pane) && !verdict->causes) {
            row_break(out);
            row_add(out, ROLE_KEY, slice_of(ui_key(ui, ACTION_TRY)));
            row_add(out, ROLE_TEXT,
                    slice_of(" on a change or a commit runs them with it reverted."));
        }
    }
    return true;
}

/* A long command or quote must not push the other findings off the screen. */
static char *shown_title(const Pane *pane, const Finding *finding)
{
    if (finding->kind == FINDING_FAILURE || finding->kind == FINDING_SUCCESS)
        return origin_shorten(finding->title,
                              MAX(pane->width, WIDTH_FOR_REASONS) - LABEL_CELLS - 2);
    if (finding->log || finding->kind == FINDING_TEST)
        return origin_shorten(finding->title, QUOTE_CELLS);
    return g_strdup(finding->title);
}

static void format_finding(const Pane *pane, const Finding *finding, bool has_reason, Row *out)
{
    if (finding->kind == FINDING_NEXT && format_next(pane, out))
        return;
    bool is_alarm = finding->kind == FINDING_FAILURE || finding->kind == FINDING_TEST ||
                    finding->kind == FINDING_CRASH || finding->kind == FINDING_MACHINE ||
                    finding->kind == FINDING_OUTSIDE;
    g_autofree char *shown = shown_title(pane, finding);
    add_label(out, is_alarm ? ROLE_ERROR : ROLE_HEADING, finding_kind_label(finding->kind));
    add_certainty(answer_of(pane)->verdict, finding, out);
    row_add(out, ROLE_TITLE, slice_of(shown));
    if (*shown && has_reason)
        row_break(out);
    if (!*shown || has_reason)
        row_add(out, ROLE_TEXT, slice_of(finding->why));
}

static bool has_reason_at(const Pane *pane, size_t row, Detail detail)
{
    return !is_later_hunk(pane, row) &&
           detail_for(g_array_index(entries_of(pane), VerdictEntry, row).finding) <= detail;
}

static size_t height_at(const Pane *pane, Detail detail, size_t most)
{
    size_t height = 0;
    for (size_t row = 0; row < entries_of(pane)->len; row++) {
        VerdictEntry entry = g_array_index(entries_of(pane), VerdictEntry, row);
        g_autoptr(Row) shown = row_new(pane->ui->charset);
        if (!entry.line.text.data)
            format_finding(pane, entry.finding, row == 0 || has_reason_at(pane, row, detail),
                           shown);
        g_autoptr(GPtrArray) lines = fit_row(shown, pane->width + CURSOR_CELLS, 0, true, most);
        height += lines->len;
    }
    return height;
}

/* The most detail with which the findings fit on one screen. It is worked out once for a size. */
static Detail fitting_detail(const Pane *pane)
{
    VerdictPane *self = (VerdictPane *)pane;
    Size size = { (int)pane->width, screen_size().height };
    if (size.width == self->fitted.width && size.height == self->fitted.height)
        return self->detail;

    size_t room = (size_t)MAX(size.height - FRAME_LINES, 1);
    self->fitted = size;
    self->detail = DETAIL_ALL;
    while (self->detail > DETAIL_NONE && height_at(pane, self->detail, room) > room)
        self->detail--;
    return self->detail;
}

/* Where room is short, only the selected finding gives its reason. */
static bool shows_reason(const Pane *pane, size_t row)
{
    if (row == pane->cursor && pane->is_open)
        return true;
    return pane->width >= WIDTH_FOR_REASONS && (!pane->preview || layout_has_columns()) &&
           has_reason_at(pane, row, fitting_detail(pane));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    VerdictEntry entry = verdict_entry(pane, row);
    if (entry.line.text.data) {
        format_hunk_line(pane, &entry.line, out);
    } else if (entry.finding) {
        format_finding(pane, entry.finding, shows_reason(pane, row), out);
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

static bool is_detail(const Pane *pane, size_t row)
{
    return verdict_entry(pane, row).line.text.data || is_later_hunk(pane, row);
}

static void locate_finding(const Answer *answer, const Finding *finding, Place *out)
{
    const Run *run = answer->run;
    const Cause *cause = cause_of(answer->verdict, finding);
    if (finding->kind == FINDING_CHANGE)
        *out = (Place){ cause ? answer->verdict->causes->bad : run_tested_commit(run),
                        finding->path, finding->function, .line = finding->line };
    else if (finding->kind == FINDING_FUNCTION)
        *out = (Place){ run_tested_commit(run), finding->path, finding->function };
    else if ((finding->kind == FINDING_TEST || finding->kind == FINDING_CRASH) && finding->path)
        *out = (Place){ run_tested_commit(run), finding->path, finding->function,
                        .line = finding->line };
    else if (finding->kind == FINDING_COMMIT)
        *out = (Place){ cause ? cause->commit : finding->commit, .is_suspect = true };
    else if (finding->log_line)
        *out = (Place){ .log = finding->log, .digest = finding->digest, .line = finding->log_line };
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    VerdictEntry entry = verdict_entry(pane, row);
    if (entry.finding)
        locate_finding(answer_of(pane), entry.finding, out);
    else if (entry.note)
        *out = anchor_place(&entry.note->anchor);
    else if (entry.mark && g_str_equal(entry.mark->subject, MARK_ON_COMMIT))
        oid_parse(slice_of(entry.mark->name), &out->commit);
    else if (entry.mark)
        *out = anchor_place(&entry.mark->anchor);
}

static Markable markable_of_hunk(const SuspectHunk *hunk)
{
    if (!hunk || oid_is_uncommitted(&hunk->commit))
        return (Markable){ 0 };
    return (Markable){
        MARK_ON_HUNKS,
        g_strdup_printf("%s:%s:%u-%u", oid_hex(&hunk->commit).text, hunk->commit_path,
                        hunk->lines.new_start, hunk->lines.new_start),
        g_strdup_printf("%s:%u of %s", hunk->path, hunk->line, oid_short(&hunk->commit).text)
    };
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    VerdictEntry entry = verdict_entry(pane, row);
    const Finding *finding = entry.finding;
    Place place = pane_place(pane, row);
    if (entry.mark)
        *out = (Markable){ entry.mark->subject, g_strdup(entry.mark->name),
                           g_strdup(entry.mark->label) };
    else if (!finding)
        return;
    else if (finding->kind == FINDING_COMMIT && oid_is_set(&finding->commit))
        *out = (Markable){ MARK_ON_COMMIT, g_strdup(oid_hex(&place.commit).text),
                           g_strdup(finding->title) };
    else if (finding->kind == FINDING_CHANGE)
        *out = markable_of_hunk(ranked_hunk_of(answer_of(pane)->verdict, finding));
    else if (finding->kind == FINDING_SIMILAR && *finding->key)
        *out = (Markable){ MARK_ON_BUG, g_strdup(finding->key), g_strdup(finding->title) };
    else if (finding->kind == FINDING_FUNCTION || finding->kind == FINDING_LOG)
        *out = markable_of_place(&place);
}

static void topic(const Pane *pane, size_t row, GString *out)
{
    VerdictEntry entry = verdict_entry(pane, row);
    if (entry.finding)
        g_string_append(out, entry.finding->title);
    else if (entry.note)
        g_string_append(out, entry.note->text);
    else if (entry.mark)
        g_string_append(out, entry.mark->label);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const Finding *finding = verdict_entry(pane, row).finding;
    if (finding && finding->url)
        g_string_append(out, finding->url);
    g_autofree char *shown = finding ? shown_title(pane, finding) : NULL;
    if (shown && !g_str_equal(shown, finding->title))
        g_string_append_printf(out, "\n%s\n\n%s", finding->title, finding->why);
}

/* The list of @command for @run, at the row of @rank. */
static Pane *ranking_pane(UiContext *ui, const char *command, const Run *run, size_t rank)
{
    return question_pane_recall(ui, evidence_request_about(ui->app, command, run->id), NULL,
                                MAX(rank, 1) - 1);
}

static Pane *output_pane(UiContext *ui, const Failures *failures, unsigned group)
{
    size_t first = 0;
    while (failures_at(failures, first)->group != group)
        first++;
    const Failure *failure = failures_at(failures, first);
    return text_pane_new(ui, failure->name,
                         failure->output ? failure->output : "It printed nothing.", false);
}

/* What @finding rests on. */
static Pane *finding_pane(const Pane *pane, const Finding *finding, const Place *place)
{
    UiContext *ui = pane->ui;
    const Verdict *verdict = answer_of(pane)->verdict;
    const Run *stacks = verdict->stacks ? verdict->stacks : verdict->run;
    if (finding->kind == FINDING_FUNCTION)
        return finding->rank ? ranking_pane(ui, "suspects", stacks, finding->rank)
                             : source_pane_new(ui, place);
    if (finding->kind == FINDING_SIMILAR)
        return similar_pane_for_run(ui, log_run_of(pane), finding->rank - 1);

    if (finding->kind == FINDING_CRASH || finding->kind == FINDING_CHANGE)
        return source_pane_new(ui, place);
    if (finding->kind == FINDING_TEST && finding->group)
        return output_pane(ui, verdict->failures, finding->group);

    /* The list of segments starts at the best line, but need not have a later one. */
    if (finding->kind == FINDING_FAILURE || (finding->kind == FINDING_LOG && finding->rank == 1))
        return verdict->log ? ranking_pane(ui, "log", verdict->log, 1)
                            : ranking_pane(ui, "suspects", stacks, 1);
    if (place->log)
        return log_line_pane_new(ui, log_run_of(pane), place);

    /* A commit that marks or experiments chose need not have that place in the list, or any. */
    if (finding->is_confirmed || cause_of(verdict, finding) ||
        (verdict->commits && verdict->commits->heeds_marks))
        return diff_pane_new(ui, place);
    return ranking_pane(ui, "commits", stacks, finding->rank);
}

static const char *place_name(const Place *place)
{
    if (place->log || place->path)
        return place->log ? "log" : "source";
    return oid_is_set(&place->commit) ? "diff" : NULL;
}

/* The word for what Enter opens on the selected row; NULL if it has no evidence. */
static const char *evidence_name(const Pane *pane)
{
    if (pane->cursor >= pane_count(pane))
        return NULL;

    VerdictEntry entry = verdict_entry(pane, pane->cursor);
    Place place = pane_place(pane, pane->cursor);
    if (!entry.finding)
        return entry.note ? "notes" : place_name(&place);

    switch (entry.finding->kind) {
    case FINDING_FAILURE:
        return "evidence";
    case FINDING_TEST:
        return entry.finding->group ? "output" : NULL;
    case FINDING_FUNCTION:
        return entry.finding->rank ? "suspects" : "source";
    case FINDING_COMMIT:
        return "commit";
    case FINDING_SIMILAR:
        return "fix";
    case FINDING_AGREEMENT:
        return oid_is_set(&entry.finding->commit) ? "commit" : place_name(&place);
    default:
        return place_name(&place);
    }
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
static Pane *preview(Pane *pane, size_t row)
{
    ((VerdictPane *)pane)->rows = pane_count(pane);
    if (row >= pane_count(pane) || (row == 0 && !layout_has_columns()))
        return NULL;

    const Finding *finding = verdict_entry(pane, row).finding;
    Place place = pane_place(pane, row);
    Pane *code = source_or_diff(pane->ui, &place);
    if (code)
        return code;
    if (finding && evidence_name(pane))
        return finding_pane(pane, finding, &place);
    if (place.log && log_run_of(pane))
        return log_line_pane_new(pane->ui, log_run_of(pane), &place);
    return words_pane(pane, row);
}

/* Where the preview is code, Enter opens the ranking that led to it. */
static Outcome open_evidence(Pane *pane)
{
    VerdictEntry entry = verdict_entry(pane, pane->cursor);
    Place place = pane_place(pane, pane->cursor);
    bool shows_code = place.path || oid_is_set(&place.commit);
    if (entry.note) {
        pane->opens = notes_pane_new(pane->ui);
        pane_jump(pane->opens, (size_t)(entry.note - notes_at(pane->ui->notes, 0)));
    } else if (entry.finding && (shows_code || !pane->preview)) {
        pane->opens = finding_pane(pane, entry.finding, &place);
    } else if (pane->preview) {
        return OUTCOME_PASS_ON;
    }
    return OUTCOME_STAY;
}

static void on_answer(Pane *pane, void *result)
{
    Answer *answer = result;
    ((VerdictPane *)pane)->answer = answer;
    ((VerdictPane *)pane)->entries = list_entries(answer);
    ((VerdictPane *)pane)->fitted = (Size){ 0 };
    if (answer->verdict->run)
        pane_label(&pane->title, "Verdict on run %" G_GINT64_FORMAT, answer->run->id);
}

Request *verdict_request(const UiContext *ui)
{
    Request *request = evidence_request_about(ui->app, "report", ui_chosen_run(ui));
    for (Option option = OPTION_DIRECTORY; option <= OPTION_SESSION; option++)
        if (request_has(ui->command_line, option))
            request_set(request, option, request_text(ui->command_line, option));
    return request;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((VerdictPane *)pane)->entries, g_array_unref);
    g_clear_pointer(&((VerdictPane *)pane)->answer, answer_free);
}

static void ask(Pane *pane)
{
    VerdictPane *self = (VerdictPane *)pane;
    pane_drop_preview(pane);
    clear(pane);
    self->has_asked = true;
    marking_load_notes(pane->ui);
    ui_find_recording(pane->ui);
    pane_load(pane, &request_task_ops, verdict_request(pane->ui), on_answer);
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

static RowLinks links_of(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    return (RowLinks){ .function = place, .commit = place.commit, .log_run = log_run_of(pane) };
}

/* The commit that made the selected change, at its place; not set on any other row. */
static Place origin_of_change(const Pane *pane)
{
    const Finding *finding = verdict_entry(pane, pane->cursor).finding;
    if (!finding || finding->kind != FINDING_CHANGE)
        return (Place){ 0 };
    const Verdict *verdict = answer_of(pane)->verdict;
    const Cause *cause = cause_of(verdict, finding);
    return (Place){ cause ? cause->commit : verdict->commit, finding->path, .line = finding->line,
                    .is_suspect = true };
}

static void choose(const Pane *pane, size_t row, TryoutChoice *out)
{
    const Finding *finding = verdict_entry(pane, row).finding;
    if (finding && finding->kind == FINDING_COMMIT)
        out->commit = pane_place(pane, row).commit;
    if (finding && finding->kind == FINDING_CHANGE)
        *out = (TryoutChoice){ origin_of_change(pane).commit, g_intern_string(finding->path),
                               .line_at_bad_end = finding->line };
}

static bool offers(const Pane *pane, Action action)
{
    if (action == ACTION_DIFF) {
        Place origin = origin_of_change(pane);
        return oid_is_set(&origin.commit);
    }
    if (action == ACTION_OPEN)
        return evidence_name(pane) != NULL;
    if (action == ACTION_RETRY)
        return !pane->task;
    RowLinks links = links_of(pane);
    return row_links_offers(&links, action);
}

static const char *hint(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (action == ACTION_OPEN)
        return evidence_name(pane);
    if (action == ACTION_WHY)
        return "in full";
    return action == ACTION_RETRY ? "reload" : row_links_hint(&links, action);
}

static Outcome act(Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);
    if (action == ACTION_OPEN)
        return open_evidence(pane);

    Place origin = origin_of_change(pane);
    const Finding *finding = verdict_entry(pane, pane->cursor).finding;
    if (action == ACTION_DIFF && finding)
        pane->opens = diff_pane_at_hunk(pane->ui, &origin, finding->diff);
    else
        ask(pane);
    return OUTCOME_STAY;
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .topic = topic,
                             .identify = identify,
                             .choose = choose,
                             .is_detail = is_detail,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .tick = tick,
                             .clear = clear };

Pane *verdict_pane_new(UiContext *ui)
{
    Pane *pane = pane_new(sizeof(VerdictPane), &ops, ui);
    pane->wraps = pane->is_read_whole = true;
    pane_label(&pane->title, "Verdict");
    return pane;
}
