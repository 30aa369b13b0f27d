/* The commits that may have brought the bug that a fix fixed, each above what leads to it. */
#include "ui/panes/trace.h"

#include "base/date.h"
#include "report/trace_report.h"
#include "ui/panes/commit_rows.h"
#include "ui/panes/links.h"

/* A candidate with less of the weight is not worth a line that could show code. */
#define LEADING_SHARE 0.05

typedef struct {
    Pane pane;
    Answer *answer;
} TracePane;

static const Trace *trace_of(const Pane *pane)
{
    return ((const TracePane *)pane)->answer->trace;
}

static size_t count(const Pane *pane)
{
    return trace_of(pane)->candidates->len;
}

static bool weighs(const Pane *pane)
{
    return trace_of(pane)->options.algorithm->weighs;
}

/* A long subject crowds the detail off the rule, so the heading too names a chosen algorithm. */
static void heading(const Pane *pane, Row *out)
{
    const Algorithm *algorithm = trace_of(pane)->options.algorithm;
    commit_rows_heading(pane, weighs(pane) ? "score" : "lines", out);
    if (algorithm != algorithm_at(0))
        row_printf(out, ROLE_HEADING, ", by algorithm %s", algorithm->name);
}

/* An algorithm that does not weigh has only the share of the fix's lines that lead here. */
static void begin_row(const Pane *pane, size_t row, const CommitInfo *info, Row *out)
{
    const Trace *trace = trace_of(pane);
    const Candidate *candidate = trace_candidate(trace, row);
    unsigned changed = candidate->chains->len - candidate->near;
    g_autofree char *lines = g_strdup_printf("%u/%u", changed, trace->changed);
    CommitRow columns = { row + 1, info, candidate->score, NULL };
    if (!weighs(pane)) {
        columns.share = (double)changed / MAX(trace->changed, 1);
        columns.figure = changed ? lines : candidate->near ? "near" : "-";
    }
    commit_rows_begin(pane, &columns, out);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Trace *trace = trace_of(pane);
    const Candidate *candidate = trace_candidate(trace, row);
    const CommitInfo *info = commit_book_get(trace->commits, &candidate->commit);

    begin_row(pane, row, info, out);
    if (oids_contain(trace->declared, &candidate->commit))
        row_add(out, ROLE_ORIGIN, slice_of("(declared) "));
    if (candidate->is_added)
        row_add(out, ROLE_NOTE, slice_of("(yours) "));
    if (candidate->is_assisted)
        row_add(out, ROLE_NOTE, slice_of("(model) "));
    row_add(out, candidate->is_answer ? ROLE_TEXT : ROLE_MUTED, slice_of(info->subject));
}

/* Where the preview would start, so that a note made there marks the row. */
static void locate(const Pane *pane, size_t row, Place *out)
{
    if (trace_locate_in_preview(pane, row, out))
        return;

    const Candidate *candidate = trace_candidate(trace_of(pane), row);
    out->commit = candidate->commit;
    const SourceLine *at = NULL;
    if (weighs(pane) && candidate->reasons->len) {
        const GArray *lines = candidate_reason(candidate, 0)->lines;
        at = lines->len ? &g_array_index(lines, SourceLine, 0) : NULL;
    } else if (candidate->chains->len) {
        const Chain *chain = candidate_chain(trace_of(pane), candidate, 0);
        for (unsigned i = 0; i < chain->steps->len; i++)
            if (oid_equal(&chain_step(chain, i)->at.file.commit, &candidate->commit))
                at = &chain_step(chain, i)->at;
    }
    if (at && oid_equal(&at->file.commit, &candidate->commit))
        *out = (Place){ .commit = at->file.commit, .path = at->file.path, .line = at->line };
}

static Pane *preview(Pane *pane, size_t row)
{
    const Trace *trace = trace_of(pane);
    if (row >= count(pane))
        return diff_pane_new(pane->ui, &(Place){ .commit = trace->fix });

    const Candidate *candidate = trace_candidate(trace, row);
    return weighs(pane) || !candidate->chains->len
               ? trace_reasons_pane_new(pane->ui, trace, row)
               : trace_chains_pane_new(pane->ui, trace, candidate);
}

static void describe_declared(const Trace *trace, GString *out)
{
    for (unsigned i = 0; i < trace->declared->len; i++) {
        const Oid *oid = &g_array_index(trace->declared, Oid, i);
        g_string_append_printf(out, "The fix's own message names %s (%s).\n", oid_short(oid).text,
                               commit_book_get(trace->commits, oid)->subject);
    }
}

/* A weighed candidate's reasons are on the screen already. */
static void summarise(const Pane *pane, size_t row, GString *out)
{
    const Trace *trace = trace_of(pane);
    const Candidate *candidate = trace_candidate(trace, row);
    const CommitInfo *info = commit_book_get(trace->commits, &candidate->commit);
    if (pane_explain_boundary(pane->ui, info, out))
        g_string_append(out, "\n\n");
    else if (weighs(pane) && row == 0 && !trace->is_clear)
        g_string_append(out, "It is a close call, so check the next candidates too.\n\n");
    else if (weighs(pane))
        g_string_append_printf(out, "%s (%s)\n\n", info->subject, info->author);

    const char *gap = weighs(pane) ? "\n- " : "; ";
    g_string_append(out, weighs(pane) ? "Why:" : "Why: ");
    for (unsigned i = 0; i < candidate->reasons->len; i++)
        g_string_append_printf(out, "%s%s", i || weighs(pane) ? gap : "",
                               candidate_reason(candidate, i)->text);

    const ListedFix *fix = ((const TracePane *)pane)->answer->traced->pdata[0];
    g_autofree char *release = row ? g_strdup("") : origin_release(fix->knows_tag, fix->first_tag);
    g_string_append_printf(out, "\n\n%s, by %s: %s\n%s%s", oid_short(&info->oid).text, info->author,
                           info->subject, release, *release ? "\n" : "");
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const Trace *trace = trace_of(pane);
    const Candidate *candidate = trace_candidate(trace, row);
    const Algorithm *algorithm = trace->options.algorithm;

    summarise(pane, row, out);
    g_string_append_printf(out, "\nThe algorithm is %s: %s.\n", algorithm->name,
                           algorithm->summary);
    if (algorithm->weighs)
        g_string_append(out, "Scores are relative to these candidates; they are not probabilities, "
                             "and the origin may be none of them.\n");
    describe_declared(trace, out);

    for (unsigned i = 0; i < candidate->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(candidate->skipped, Skipped, i);
        g_string_append_printf(out, "Skipped %s (%s): %s\n", oid_short(&skipped->commit).text,
                               skipped->reason,
                               commit_book_get(trace->commits, &skipped->commit)->subject);
    }

    if (candidate->chains->len)
        g_string_append(out, "\nThe lines that lead here, as the fix found them:\n");
    for (unsigned i = 0; i < MIN(candidate->chains->len, MOST_CHAINS); i++) {
        const SourceLine *start = &candidate_chain(trace, candidate, i)->start;
        g_string_append_printf(out, "  %s:%u\n", start->file.path, start->line);
    }
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    const Trace *trace = trace_of(pane);
    markable_set_commit(out, commit_book_get(trace->commits, &trace_candidate(trace, row)->commit));
}

/* The question that the pane answers, to be asked again without being stored. */
static Request *request_of(const Pane *pane)
{
    const Run *run = ((const TracePane *)pane)->answer->run;
    const Trace *trace = trace_of(pane);
    Request *request = evidence_request_about(pane->ui->app, "trace", run->id);
    request_set(request, OPTION_ALGORITHM, trace->options.algorithm->name);
    g_ptr_array_set_size(request->values[OPTION_DEPTH], 0);
    if (trace->options.depth) {
        g_autofree char *depth = g_strdup_printf("%d", trace->options.depth);
        request_set(request, OPTION_DEPTH, depth);
    }
    if (run->id)
        return request;

    if (oid_is_uncommitted(&trace->fix))
        request_set(request, OPTION_UNCOMMITTED, "");
    else
        request_add_operand(request, oid_hex(&trace->fix).text);
    if (trace->options.before != NO_DATE_LIMIT)
        request_set(request, OPTION_BEFORE, date_moment(trace->options.before).text);
    return request;
}

static const Algorithm *next_algorithm(const Pane *pane)
{
    size_t index = 0;
    while (algorithm_at(index) != trace_of(pane)->options.algorithm)
        index++;
    return algorithm_at(index + 1) ? algorithm_at(index + 1) : algorithm_at(0);
}

static RowLinks links_of(const Pane *pane)
{
    if (!count(pane))
        return (RowLinks){ 0 };
    return (RowLinks){ .commit = trace_candidate(trace_of(pane), pane->cursor)->commit };
}

static bool offers(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    return action == ACTION_METHOD || (action == ACTION_RETRY && pane_can_reload(pane)) ||
           row_links_offers(&links, action);
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_METHOD ? "algorithm" : NULL;
}

static Outcome act(Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);

    Request *request = request_of(pane);
    if (action == ACTION_METHOD) {
        const Algorithm *next = next_algorithm(pane);
        request_set(request, OPTION_ALGORITHM, next->name);
        g_ptr_array_set_size(request->values[OPTION_DEPTH], 0);
        ui_message(pane->ui, "%s: %s.", next->name, next->summary);
    }
    pane->successor =
        question_pane_recall(pane->ui, request, NULL, action == ACTION_RETRY ? pane->cursor : 0);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    answer_free(((TracePane *)pane)->answer);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .identify = identify,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .clear = clear };

Pane *trace_pane_new(UiContext *ui, Answer *answer)
{
    TracePane *self = pane_new(sizeof *self, &ops, ui);
    const Trace *trace = answer->trace;
    self->answer = answer;
    for (size_t row = 0; weighs(&self->pane) && row < count(&self->pane); row++)
        self->pane.leading_rows += trace_candidate(trace, row)->score >= LEADING_SHARE;
    if (oid_is_uncommitted(&trace->fix))
        pane_label(&self->pane.title, "Fix in the uncommitted changes");
    else
        pane_label(&self->pane.title, "Fix %s %s", oid_short(&trace->fix).text,
                   commit_book_get(trace->commits, &trace->fix)->subject);

    const char *tag = ((const ListedFix *)answer->traced->pdata[0])->first_tag;

    unsigned found = trace->candidates->len;
    if (weighs(&self->pane))
        pane_label(&self->pane.detail, "%u candidate%s", found, text_plural(found));
    else
        pane_label(&self->pane.detail, "%u by %s%s%s", found, trace->options.algorithm->name,
                   tag ? ", the first in " : "", tag ? tag : "");

    g_autoptr(GString) declared = g_string_new(NULL);
    describe_declared(trace, declared);
    pane_label(&self->pane.remark, "No answer: %s. %s",
               trace->remark ? trace->remark : "none found",
               g_strdelimit(declared->str, "\n", ' '));
    g_string_truncate(declared, 0);
    if (pane_explain_boundary(ui, commit_book_get(trace->commits, &trace->fix), declared))
        pane_label(&self->pane.remark, "%s", declared->str);
    if (trace->remark && trace->candidates->len)
        pane_label(&self->pane.notices, "Note: %s.", trace->remark);
    return &self->pane;
}
