/* A list of fixes, each with the trace of its origin. */
#include "base/count.h"
#include "base/date.h"
#include "szz/fix_list.h"
#include "ui/panes/commit_rows.h"
#include "ui/panes/links.h"
#include "ui/panes/panes.h"

#define RECENT_FIXES "200"

typedef struct {
    Pane pane;
    Answer *answer;
    GPtrArray *fixes; /* of ListedFix, one for each row */
    Request *listing; /* what made the list */
    Request *request; /* what traces one of them, once it is named */
    bool is_traced;   /* the list is a batch's answer, and not what was mined */
    int64_t red_run;  /* the newest when the list was made */
} FixesPane;

static const ListedFix *fix_at(const Pane *pane, size_t row)
{
    return ((const FixesPane *)pane)->fixes->pdata[row];
}

static size_t count(const Pane *pane)
{
    return ((const FixesPane *)pane)->fixes->len;
}

/* What a fix declares gives way to its subject; what a batch found is the answer. */
static bool shows_origins(const Pane *pane)
{
    return ((const FixesPane *)pane)->is_traced || commit_rows_have_dates(pane);
}

/* A batch's answer has none. */
static bool shows_dates(const Pane *pane)
{
    return !((const FixesPane *)pane)->is_traced && commit_rows_have_dates(pane);
}

static void heading(const Pane *pane, Row *out)
{
    const char *origins = ((const FixesPane *)pane)->is_traced ? "origin   " : "declares ";
    row_printf(out, ROLE_HEADING, "fix      %s%ssubject", shows_dates(pane) ? "date        " : "",
               shows_origins(pane) ? origins : "");
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const ListedFix *fix = fix_at(pane, row);
    const Fixes *mined = ((const FixesPane *)pane)->answer->fixes;
    row_printf(out, ROLE_COMMIT, "%-*.*s  ", OID_SHORT_SIZE, OID_SHORT_SIZE, fix->revision);
    if (shows_dates(pane))
        row_printf(out, ROLE_DATE, "%-10.10s  ",
                   date_day(g_array_index(mined->list, MinedFix, row).author_time).text);
    if (shows_origins(pane))
        row_printf(out, ROLE_COMMIT, "%-*.*s  ", OID_SHORT_SIZE, OID_SHORT_SIZE,
                   oid_is_set(&fix->origin) ? oid_hex(&fix->origin).text : "-");
    row_begin_body(out);
    row_add(out, fix->error ? ROLE_ERROR : ROLE_TEXT,
            slice_of(fix->error ? fix->error : fix->subject));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    oid_parse(slice_of(fix_at(pane, row)->revision), &out->commit);
}

static Request *request_for(const Pane *pane, size_t row)
{
    Request *request = request_copy(((const FixesPane *)pane)->request);
    request_add_operand(request, fix_at(pane, row)->revision);
    return request;
}

static Pane *preview(Pane *pane, size_t row)
{
    Place place = pane_place(pane, row);
    if (!oid_is_set(&place.commit))
        return NULL;

    Request *request = request_for(pane, row);
    request_set(request, OPTION_NO_SESSION, "");
    return fix_question_pane_new(pane->ui, request, &place.commit);
}

static bool offers(const Pane *pane, Action action)
{
    if (action == ACTION_RETRY)
        return pane_can_reload(pane);
    return (action == ACTION_OPEN || action == ACTION_TRACE) && pane->preview;
}

/* Only the recent fixes stand in for the suspect commits, so for another list it is 0. */
static int64_t newest_red_run(const FixesPane *self)
{
    bool stands_in = !self->is_traced && request_has(self->listing, OPTION_LIMIT);
    return stands_in ? evidence_latest_red(self->pane.ui->app, EVIDENCE_FAILED_LOG) : 0;
}

static Pane *reloaded(const FixesPane *self)
{
    UiContext *ui = self->pane.ui;
    int64_t red_run = newest_red_run(self);
    return red_run > self->red_run
               ? question_pane_ask(ui, evidence_request_about(ui->app, "commits", red_run), false)
               : question_pane_recall(ui, request_copy(self->listing), NULL, self->pane.cursor);
}

/* The fix that the user chooses is traced in earnest, and so becomes a run of the session. */
static Outcome act(Pane *pane, Action action)
{
    Place place = pane_place(pane, pane->cursor);
    if (action == ACTION_RETRY)
        pane->successor = reloaded((FixesPane *)pane);
    else
        pane->opens =
            fix_question_pane_new(pane->ui, request_for(pane, pane->cursor), &place.commit);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    answer_free(((FixesPane *)pane)->answer);
    g_ptr_array_unref(((FixesPane *)pane)->fixes);
    request_free(((FixesPane *)pane)->request);
    request_free(((FixesPane *)pane)->listing);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .offers = offers,
                             .act = act,
                             .clear = clear };

Pane *fixes_pane_new(UiContext *ui, Answer *answer, const Request *request)
{
    g_assert(!answer->traced != !answer->fixes);
    FixesPane *self = pane_new(sizeof *self, &ops, ui);
    self->answer = answer;
    self->fixes = answer->traced ? g_ptr_array_ref(answer->traced) : fix_list_new();
    for (unsigned i = 0; answer->fixes && i < answer->fixes->list->len; i++) {
        const MinedFix *mined = &g_array_index(answer->fixes->list, MinedFix, i);
        ListedFix *fix = fix_list_add(self->fixes, slice_of(oid_hex(&mined->commit).text));
        fix->subject = g_strdup(mined->subject);
        if (mined->declaration.origins->len)
            fix->origin = g_array_index(mined->declaration.origins, Oid, 0);
    }
    self->listing = request_copy(request);
    request_set(self->listing, OPTION_NO_SESSION, "");
    self->is_traced = answer->traced != NULL;
    self->red_run = newest_red_run(self);
    self->request = request_new(command_find("trace"));
    for (Option option = 0; option < OPTION_FIRST_COMMON; option++)
        if (option_spec(option)->is_saved && request_has(request, option))
            request_set(self->request, option, request_text(request, option));

    pane_label(&self->pane.title, "%s fixes: %s traces one",
               request_has(request, OPTION_LIMIT) ? "Recent" : "The", ui_key(ui, ACTION_OPEN));
    pane_label(&self->pane.detail, "%s", count_text(count(&self->pane)).text);
    pane_label(&self->pane.remark, "No commit here looks like a fix. Name one: culprit trace FIX.");
    return &self->pane;
}

Pane *fix_question_pane_new(UiContext *ui, Request *request, const Oid *fix)
{
    Pane *pane = question_pane_ask(ui, request, false);
    pane_label(&pane->title, "Fix %s", oid_short(fix).text);
    return pane;
}

Request *recent_fixes_request(const Request *trace)
{
    Request *request = trace ? request_copy(trace) : request_new(NULL);
    request->command = command_find("fixes");
    request_set(request, OPTION_LIMIT, RECENT_FIXES);
    return request;
}
