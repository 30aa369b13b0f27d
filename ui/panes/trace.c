/* The commits that may have brought the bug that a fix fixed, each with the chains that lead to it.
 */
#include "base/date.h"
#include "ui/panes/panes.h"

/* A preview follows no more of a candidate's lines than this. */
#define MOST_CHAINS 200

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

static void heading(const Pane *pane G_GNUC_UNUSED, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of(" #  commit   date        lines  subject"));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Trace *trace = trace_of(pane);
    const Candidate *candidate = trace_candidate(trace, row);
    const CommitInfo *info = commit_book_get(trace->commits, &candidate->commit);
    unsigned changed = candidate->chains->len - candidate->near;
    g_autofree char *share =
        changed ? g_strdup_printf("%u/%u", changed, trace->changed) : g_strdup("near");

    row_printf(out, ROLE_TEXT, "%2zu  ", row + 1);
    row_printf(out, ROLE_COMMIT, "%s  ", oid_short(&candidate->commit).text);
    row_printf(out, ROLE_DATE, "%s  ", date_day(info->author_time).text);
    row_printf(out, ROLE_TEXT, "%5s  ", share);
    row_begin_body(out);
    if (oids_contain(trace->declared, &candidate->commit))
        row_add(out, ROLE_ORIGIN, slice_of("(declared) "));
    row_add(out, candidate->is_answer ? ROLE_TEXT : ROLE_MUTED, slice_of(info->subject));
}

static const Chain *candidate_chain(const Trace *trace, const Candidate *candidate, unsigned index)
{
    return chains_at(trace->chains, g_array_index(candidate->chains, unsigned, index));
}

/* For the selected row this is the step that the chain below shows, so that keys act on it. */
static void locate(const Pane *pane, size_t row, Place *out)
{
    if (pane->previewed == row + 1 && pane->preview && pane_count(pane->preview)) {
        *out = pane_place(pane->preview, pane->preview->cursor);
        return;
    }

    const Candidate *candidate = trace_candidate(trace_of(pane), row);
    out->commit = candidate->commit;
    if (!candidate->chains->len)
        return;

    const Chain *chain = candidate_chain(trace_of(pane), candidate, 0);
    for (unsigned i = 0; i < chain->steps->len; i++) {
        const SourceLine *at = &chain_step(chain, i)->at;
        if (oid_equal(&at->file.commit, &candidate->commit))
            *out = (Place){ .commit = at->file.commit, .path = at->file.path, .line = at->line };
    }
}

static Pane *preview(Pane *pane, size_t row)
{
    const Trace *trace = trace_of(pane);
    if (row >= count(pane))
        return diff_pane_new(pane->desk, &(Place){ .commit = trace->fix });

    const Candidate *candidate = trace_candidate(trace, row);
    if (!candidate->chains->len)
        return diff_pane_new(pane->desk, &(Place){ .commit = candidate->commit });

    GArray *lines = g_array_new(false, false, sizeof(SourceLine));
    for (unsigned i = 0; i < MIN(candidate->chains->len, MOST_CHAINS); i++)
        g_array_append_vals(lines, &candidate_chain(trace, candidate, i)->start, 1);
    return chain_pane_new(pane->desk, lines, &trace->options.algorithm->skips, &candidate->commit);
}

static void describe_declared(const Trace *trace, GString *out)
{
    for (unsigned i = 0; i < trace->declared->len; i++) {
        const Oid *oid = &g_array_index(trace->declared, Oid, i);
        g_string_append_printf(out, "The fix's own message names %s (%s).\n", oid_short(oid).text,
                               commit_book_get(trace->commits, oid)->subject);
    }
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const Trace *trace = trace_of(pane);
    const Candidate *candidate = trace_candidate(trace, row);
    const CommitInfo *info = commit_book_get(trace->commits, &candidate->commit);
    const Algorithm *algorithm = trace->options.algorithm;

    for (unsigned i = 0; i < candidate->reasons->len; i++)
        g_string_append_printf(out, "%s%s",
                               i ? "; " : "Why: ", candidate_reason(candidate, i)->text);
    g_string_append_printf(out, "\n\n%s, by %s: %s\n\nThe algorithm is %s: %s.\n",
                           oid_short(&info->oid).text, info->author, info->subject, algorithm->name,
                           algorithm->summary);
    describe_declared(trace, out);

    for (unsigned i = 0; i < candidate->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(candidate->skipped, Skipped, i);
        g_string_append_printf(out, "Skipped %s (%s): %s\n", oid_short(&skipped->commit).text,
                               skipped->reason,
                               commit_book_get(trace->commits, &skipped->commit)->subject);
    }

    g_string_append(out, "\nThe lines that lead here, as the fix found them:\n");
    for (unsigned i = 0; i < MIN(candidate->chains->len, MOST_CHAINS); i++) {
        const SourceLine *start = &candidate_chain(trace, candidate, i)->start;
        g_string_append_printf(out, "  %s:%u\n", start->file.path, start->line);
    }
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
                             .clear = clear };

Pane *trace_pane_new(Desk *desk, Answer *answer)
{
    TracePane *self = pane_new(sizeof *self, &ops, desk);
    const Trace *trace = answer->trace;
    self->answer = answer;
    pane_label(&self->pane.title, "Fix %s %s", oid_short(&trace->fix).text,
               commit_book_get(trace->commits, &trace->fix)->subject);
    pane_label(&self->pane.detail, "%u by %s", trace->candidates->len,
               trace->options.algorithm->name);

    g_autoptr(GString) declared = g_string_new(NULL);
    describe_declared(trace, declared);
    pane_label(&self->pane.remark, "No answer: %s. %s",
               trace->remark ? trace->remark : "none found",
               g_strdelimit(declared->str, "\n", ' '));
    if (trace->remark && trace->candidates->len)
        pane_label(&self->pane.notices, "Note: %s.", trace->remark);
    return &self->pane;
}
