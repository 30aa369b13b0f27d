/* The chain of a line, a row for each commit that changed it. { and } choose among several lines.
 */
#include "base/date.h"
#include "ui/panes/code.h"
#include "ui/panes/commit_rows.h"
#include "ui/panes/links.h"
#include "ui/panes/panes.h"

typedef struct {
    GArray *lines;
    const SkipRules *rules;
} Wanted;

typedef struct {
    Chains *chains;
    CommitBook *commits;
    GHashTable *colours; /* by Step, a GArray of ColourSpan for its text */
} Loaded;

typedef struct {
    Pane pane;
    Wanted wanted;
    Oid marked;
    Loaded *loaded;
    unsigned shown; /* which chain */
} ChainPane;

static void wanted_free(void *wanted)
{
    g_array_unref(((Wanted *)wanted)->lines);
    g_free(wanted);
}

static void loaded_free(Loaded *loaded)
{
    g_array_unref(loaded->chains);
    g_hash_table_unref(loaded->commits);
    g_hash_table_unref(loaded->colours);
    g_free(loaded);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loaded, loaded_free)

/* Where the text changed, the text says the most. */
static bool shows_text(const Step *step)
{
    return step->link.kind == LINK_EDITED || step->link.kind == LINK_BORN ||
           step->link.kind == LINK_RENAMED;
}

static int by_blob(const void *one, const void *other)
{
    return memcmp(&(*(const Step *const *)one)->at.file.blob,
                  &(*(const Step *const *)other)->at.file.blob, sizeof(Oid));
}

/* Only its file tells whether a line lies in a comment. Each version is read once. */
static bool colour_steps(Loaded *loaded, Repo *repo, Job *job, GError **error)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (unsigned i = 0; i < loaded->chains->len; i++) {
        const Chain *chain = chains_at(loaded->chains, i);
        for (unsigned j = 0; j < chain->steps->len; j++)
            if (shows_text(chain_step(chain, j)))
                g_ptr_array_add(steps, (Step *)chain_step(chain, j));
    }
    g_ptr_array_sort(steps, by_blob);

    for (unsigned i = 0; i < steps->len;) {
        const FileVersion *file = &((const Step *)steps->pdata[i])->at.file;
        g_autoptr(Blob) blob = blob_load(repo, &file->blob, error);
        if (!blob || !job_step(job, "Reading versions", i, steps->len, error))
            return false;

        g_autoptr(Source) source = code_read(file->path, blob->text);
        for (unsigned first = i; i < steps->len && !by_blob(&steps->pdata[first], &steps->pdata[i]);
             i++) {
            const Step *step = steps->pdata[i];
            GArray *spans = g_array_new(false, false, sizeof(ColourSpan));
            code_colour_line(source, step->at.line, blob_line(blob, step->at.line), spans);
            g_hash_table_insert(loaded->colours, (Step *)step, spans);
        }
    }
    return true;
}

static void *load(App *app, const void *input, Job *job, GError **error)
{
    const Wanted *wanted = input;
    const GArray *lines = wanted->lines;
    g_autoptr(Loaded) loaded = g_new(Loaded, 1);
    *loaded = (Loaded){ chains_new(), commit_book_new(),
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref) };
    for (unsigned i = 0; i < lines->len; i++)
        chains_add(loaded->chains, &g_array_index(lines, SourceLine, i), false);

    Repo *repo = app_repo(app, error);
    if (!repo || !chains_walk(loaded->chains, repo, wanted->rules, CHAIN_WHOLE, job, error) ||
        !chains_add_commits(loaded->chains, repo, loaded->commits, job, error) ||
        !colour_steps(loaded, repo, job, error))
        return NULL;
    return g_steal_pointer(&loaded);
}

static const TaskOps task_ops = { load, wanted_free, (GDestroyNotify)loaded_free };

static const Chain *chain_of(const Pane *pane)
{
    const ChainPane *self = (const ChainPane *)pane;
    return chains_at(self->loaded->chains, self->shown);
}

static const CommitInfo *info_of(const Pane *pane, const Step *step)
{
    return commit_book_get(((const ChainPane *)pane)->loaded->commits, &step->at.file.commit);
}

static size_t count(const Pane *pane)
{
    return ((const ChainPane *)pane)->loaded ? chain_of(pane)->steps->len : 0;
}

static void show_chain(ChainPane *self, unsigned index)
{
    Pane *pane = &self->pane;
    self->shown = index;
    const Chain *chain = chain_of(pane);
    pane_label(&pane->title, "Chain of %s:%u", chain->start.file.path, chain->start.line);
    if (self->loaded->chains->len > 1)
        pane_label(&pane->detail, "line %u of %u", index + 1, self->loaded->chains->len);

    pane_jump(pane, 0);
    for (unsigned i = 0; i < chain->steps->len; i++)
        if (oid_equal(&chain_step(chain, i)->at.file.commit, &self->marked))
            pane_jump(pane, i);
    pane_drop_preview(pane);
}

static void on_loaded(Pane *pane, void *result)
{
    ChainPane *self = (ChainPane *)pane;
    g_clear_pointer(&self->loaded, loaded_free);
    self->loaded = result;
    show_chain(self, self->shown);
    ui_index_history(pane->ui);
}

static void start_loading(ChainPane *self)
{
    Wanted wanted = { g_array_ref(self->wanted.lines), self->wanted.rules };
    pane_load(&self->pane, &task_ops, g_memdup2(&wanted, sizeof wanted), on_loaded);
}

/* Without its indentation. */
static void add_text(const Pane *pane, const Step *step, Row *out)
{
    const GArray *spans = g_hash_table_lookup(((const ChainPane *)pane)->loaded->colours, step);
    g_autoptr(Row) whole = row_new(out->charset);
    row_add_spans(whole, ROLE_TEXT, slice_of(step->text), (const void *)spans->data, spans->len);
    row_add_part(out, whole, strspn(whole->text->str, " "), whole->text->len);
}

/* A line's plain history has no origin and skips nothing, so it needs no column for that. */
static bool has_standings(const Pane *pane)
{
    const ChainPane *self = (const ChainPane *)pane;
    return oid_is_set(&self->marked) || self->wanted.rules != &skip_nothing;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Step *step = chain_step(chain_of(pane), row);
    bool is_marked = oid_equal(&step->at.file.commit, &((const ChainPane *)pane)->marked);
    g_autofree char *change = step_describe(step);

    row_printf(out, is_marked ? ROLE_ORIGIN : ROLE_COMMIT, "%s  ",
               oid_short(&step->at.file.commit).text);
    if (commit_rows_have_dates(pane))
        row_printf(out, ROLE_DATE, "%s  ", date_day(info_of(pane, step)->author_time).text);
    if (is_marked)
        row_add(out, ROLE_ORIGIN, slice_of("ORIGIN   "));
    else if (has_standings(pane))
        row_printf(out, ROLE_MUTED, "%-9s", step->skipped ? "skipped" : "");
    row_begin_body(out);

    if (step->skipped && g_strcmp0(step->skipped, link_kind_reason(step->link.kind)) != 0) {
        row_printf(out, ROLE_MUTED, "%s: %s", step->skipped, change);
    } else if (shows_text(step)) {
        if (step->link.kind == LINK_RENAMED)
            row_printf(out, ROLE_MUTED, "%s: ", change);
        add_text(pane, step, out);
    } else {
        row_add(out, ROLE_MUTED, slice_of(change));
    }
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = place_of_line(&chain_step(chain_of(pane), row)->at);
}

static Pane *preview(Pane *pane, size_t row)
{
    Place place = pane_place(pane, row);
    return place.path ? source_pane_new(pane->ui, &place) : NULL;
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const Step *step = chain_step(chain_of(pane), row);
    g_autofree char *change = step_describe(step);
    if (!pane_explain_boundary(pane->ui, info_of(pane, step), out))
        g_string_append_printf(out, "%s: %s", change, info_of(pane, step)->subject);
}

static RowLinks links_of(const Pane *pane)
{
    return (RowLinks){ .commit = pane_place(pane, pane->cursor).commit };
}

static bool offers(const Pane *pane, Action action)
{
    const Loaded *loaded = ((const ChainPane *)pane)->loaded;
    RowLinks links = links_of(pane);
    if (action == ACTION_TRACE)
        return row_links_offers(&links, action);
    if (action == ACTION_RETRY)
        return pane_can_reload(pane);
    if (action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART)
        return loaded && loaded->chains->len > 1;
    return loaded && (action == ACTION_OLDER || action == ACTION_NEWER);
}

static Outcome act(Pane *pane, Action action)
{
    ChainPane *self = (ChainPane *)pane;
    RowLinks links = links_of(pane);
    if (action == ACTION_TRACE)
        return row_links_follow(pane, &links, action);
    if (action == ACTION_RETRY) {
        start_loading(self);
        return OUTCOME_STAY;
    }

    unsigned lines = self->loaded->chains->len;
    if (action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART) {
        show_chain(self, (self->shown + (action == ACTION_NEXT_PART ? 1 : lines - 1)) % lines);
        return OUTCOME_STAY;
    }

    bool is_at_end = action == ACTION_OLDER ? pane->cursor + 1 == count(pane) : pane->cursor == 0;
    if (!is_at_end)
        pane->cursor += action == ACTION_OLDER ? 1 : (size_t)-1;

    g_autofree char *explanation = pane_explanation(pane);
    ui_message(pane->ui, "%s",
               is_at_end && action == ACTION_NEWER ? "This is the line's latest change."
                                                   : explanation);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((ChainPane *)pane)->loaded, loaded_free);
    g_array_unref(((ChainPane *)pane)->wanted.lines);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .offers = offers,
                             .act = act,
                             .clear = clear };

Pane *chain_pane_new(UiContext *ui, GArray *lines, const SkipRules *rules, const Oid *marked)
{
    ChainPane *self = pane_new(sizeof *self, &ops, ui);
    self->marked = marked ? *marked : (Oid){ 0 };
    pane_label(&self->pane.title, "Chain");
    self->wanted = (Wanted){ lines, rules };
    start_loading(self);
    return &self->pane;
}
