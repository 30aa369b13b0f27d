/*
 * What speaks for one commit: a row for each reason, above its lines, and for a trace's candidate
 * two last rows: the chains that lead to it, and the fix itself.
 */
#include "git/tags.h"
#include "report/trace_report.h"
#include "ui/panes/links.h"
#include "ui/panes/trace.h"

typedef struct {
    Pane pane;
    const Trace *trace;  /* NULL for a suspect commit, which has no chains */
    Candidate candidate; /* its arrays are borrowed */
    GPtrArray *passages; /* for each reason, a GArray of Passage */
    unsigned *shown;     /* and which of them is shown */
} ReasonsPane;

static void *find_tag(App *app, const void *commit, Job *job, GError **error)
{
    const char *tag;
    if (!tags_first_containing(app_repo(app, NULL), commit, &tag, job, error))
        return NULL;
    return tag ? g_strconcat("first in ", tag, NULL) : g_strdup("in no release yet");
}

static const TaskOps tag_ops = { find_tag, g_free, g_free };

static void on_tag_found(Pane *pane, void *words)
{
    pane->detail = words;
    ui_index_history(pane->ui);
}

static size_t count(const Pane *pane)
{
    const ReasonsPane *self = (const ReasonsPane *)pane;
    return self->candidate.reasons->len +
           (self->trace ? 1U + (self->candidate.chains->len > 0) : 0);
}

static bool is_fix_row(const Pane *pane, size_t row)
{
    return ((const ReasonsPane *)pane)->trace && row + 1 == count(pane);
}

static bool is_chains_row(const Pane *pane, size_t row)
{
    return row < count(pane) && !is_fix_row(pane, row) &&
           row == ((const ReasonsPane *)pane)->passages->len;
}

static unsigned count_passages(const Pane *pane, size_t row)
{
    const GPtrArray *passages = ((const ReasonsPane *)pane)->passages;
    return row < passages->len ? ((const GArray *)passages->pdata[row])->len : 0;
}

/* NULL for a row without lines. */
static const Passage *passage_of(const Pane *pane, size_t row)
{
    const ReasonsPane *self = (const ReasonsPane *)pane;
    if (!count_passages(pane, row))
        return NULL;
    return &g_array_index((GArray *)self->passages->pdata[row], Passage, self->shown[row]);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const ReasonsPane *self = (const ReasonsPane *)pane;
    if (is_fix_row(pane, row)) {
        row_add(out, ROLE_MUTED, slice_of("show the fix, to compare"));
        return;
    }
    if (is_chains_row(pane, row)) {
        unsigned chains = self->candidate.chains->len;
        if (chains == 1)
            row_add(out, ROLE_MUTED, slice_of("show the history of the line that led here"));
        else
            row_printf(out, ROLE_MUTED, "show the history of the %u lines that led here", chains);
        return;
    }

    row_add(out, ROLE_TEXT, slice_of(candidate_reason(&self->candidate, row)->text));
    if (count_passages(pane, row) > 1)
        row_printf(out, ROLE_MUTED, "  [place %u of %u]", self->shown[row] + 1,
                   count_passages(pane, row));
}

/* At the first of the fix's lines that lead to the candidate, if one does. */
static Place place_in_fix(const ReasonsPane *self)
{
    Place place = { .commit = self->trace->fix };
    if (!self->candidate.chains->len)
        return place;
    const SourceLine *start =
        &chains_at(self->trace->chains, g_array_index(self->candidate.chains, unsigned, 0))->start;
    return (Place){
        .commit = place.commit, .path = start->file.path, .line = start->line, .is_removed = true
    };
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    const Passage *passage = passage_of(pane, row);
    *out = (Place){ .commit = ((const ReasonsPane *)pane)->candidate.commit };
    if (passage) {
        out->path = passage->first.file.path;
        out->line = passage->first.line;
        out->is_removed = passage->is_removed;
    } else if (is_chains_row(pane, row)) {
        trace_locate_in_preview(pane, row, out);
    } else if (is_fix_row(pane, row)) {
        *out = place_in_fix((const ReasonsPane *)pane);
    }
    out->is_suspect = !((const ReasonsPane *)pane)->trace;
}

static Pane *preview(Pane *pane, size_t row)
{
    const ReasonsPane *self = (const ReasonsPane *)pane;
    if (is_chains_row(pane, row))
        return trace_chains_pane_new(pane->ui, self->trace, &self->candidate);

    Place place;
    locate(pane, row, &place);
    return place.path && !place.is_removed ? source_pane_new(pane->ui, &place)
                                           : diff_pane_new(pane->ui, &place);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const Passage *passage = passage_of(pane, row);
    if (!passage)
        return;
    g_string_append_printf(out, "%s:%u", passage->first.file.path, passage->first.line);
    if (passage->last > passage->first.line)
        g_string_append_printf(out, "-%u", passage->last);
    g_string_append_printf(out, ", as %s %s",
                           oid_short(&((const ReasonsPane *)pane)->candidate.commit).text,
                           passage->is_removed ? "found it before removing it" : "wrote it");
}

static RowLinks links_of(const Pane *pane)
{
    return (RowLinks){ .commit = ((const ReasonsPane *)pane)->candidate.commit };
}

/* Under the candidates { and } choose a reason. Once opened, j and k do, and these its places. */
static bool offers(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (row_links_takes(action))
        return row_links_offers(&links, action);
    if (action == ACTION_RETRY)
        return pane_can_reload_beneath(pane);
    return (action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART) &&
           (pane->is_open ? count_passages(pane, pane->cursor) : count(pane)) > 1;
}

static const char *hint(const Pane *pane, Action action)
{
    if (action != ACTION_NEXT_PART)
        return NULL;
    return pane->is_open ? "place" : "reason";
}

static size_t turn(size_t index, size_t total, Action action)
{
    if (action == ACTION_NEXT_PART)
        return index + 1 < total ? index + 1 : 0;
    return (index ? index : total) - 1;
}

static Outcome act(Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);
    if (action == ACTION_RETRY)
        return pane_reload_beneath(pane);

    unsigned *shown = &((ReasonsPane *)pane)->shown[pane->cursor];
    if (pane->is_open)
        *shown = (unsigned)turn(*shown, count_passages(pane, pane->cursor), action);
    else
        pane->cursor = turn(pane->cursor, count(pane), action);
    pane_drop_preview(pane);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    g_ptr_array_unref(((ReasonsPane *)pane)->passages);
    g_free(((ReasonsPane *)pane)->shown);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .clear = clear };

static ReasonsPane *pane_for(UiContext *ui, const Candidate *candidate)
{
    ReasonsPane *self = pane_new(sizeof *self, &ops, ui);
    self->pane.is_of_one_commit = true;
    self->candidate = *candidate;
    self->shown = g_new0(unsigned, candidate->reasons->len + 1);
    self->passages = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < candidate->reasons->len; i++)
        g_ptr_array_add(self->passages, reason_passages(candidate, candidate_reason(candidate, i)));

    pane_label(&self->pane.remark, "There is no particular evidence for it.");
    if (oid_is_uncommitted(&candidate->commit)) {
        pane_label(&self->pane.title, "Why the uncommitted changes");
    } else {
        pane_label(&self->pane.title, "Why %s", oid_short(&candidate->commit).text);
        pane_load(&self->pane, &tag_ops, g_memdup2(&candidate->commit, sizeof(Oid)), on_tag_found);
    }
    return self;
}

Pane *reasons_pane_new(UiContext *ui, const Oid *commit, GArray *reasons)
{
    return &pane_for(ui, &(Candidate){ .commit = *commit, .reasons = reasons })->pane;
}

Pane *trace_reasons_pane_new(UiContext *ui, const Trace *trace, size_t place)
{
    ReasonsPane *self = pane_for(ui, trace_candidate(trace, place));
    self->trace = trace;
    if (place == 0)
        pane_label(&self->pane.title, "%s, which %s", self->pane.title,
                   origin_standing(trace->is_clear));
    return &self->pane;
}

Pane *trace_chains_pane_new(UiContext *ui, const Trace *trace, const Candidate *candidate)
{
    GArray *lines = g_array_new(false, false, sizeof(SourceLine));
    for (unsigned i = 0; i < MIN(candidate->chains->len, MOST_CHAINS); i++)
        g_array_append_vals(lines, &candidate_chain(trace, candidate, i)->start, 1);
    return chain_pane_new(ui, lines, &trace->options.algorithm->skips, &candidate->commit);
}

bool trace_locate_in_preview(const Pane *pane, size_t row, Place *out)
{
    bool is_shown = pane->previewed == row + 1 && pane->preview && pane_count(pane->preview);
    if (is_shown)
        *out = pane_place(pane->preview, pane->preview->cursor);
    return is_shown;
}
