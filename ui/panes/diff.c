/*
 * A commit: its message, then its change. It opens at the line that led here, and a
 * suspect's hunks are in the order of suspicion.
 */
#include "base/date.h"
#include "ui/panes/diff_lines.h"
#include "ui/panes/links.h"
#include "ui/panes/panes.h"

#define WHOLE_FILES (1u << 30)

static const uint32_t contexts[] = { 0, 1, USUAL_CONTEXT, 6, 12, 25, 50, WHOLE_FILES };

typedef struct {
    Place place; /* its path is interned */
    uint32_t context;
    int64_t run; /* whose failure orders the hunks; 0 for the files' own order */
    bool folds;
} Wanted;

typedef struct {
    CommitInfo *info;
    DiffLines *change;
    GArray *suspects; /* of SuspectHunk; NULL in the files' own order */
    size_t layout;    /* how many hunks can be folded */
} Loaded;

typedef struct {
    Pane pane;
    Place place;    /* its path is interned */
    size_t context; /* an index in contexts */
    char *hunk;     /* the lines at which it opens; may be NULL */
    bool wants_order, folds;
    Loaded *loaded;
} DiffPane;

static void loaded_free(Loaded *loaded)
{
    commit_info_unref(loaded->info);
    diff_lines_free(loaded->change);
    g_clear_pointer(&loaded->suspects, g_array_unref);
    g_free(loaded);
}

static void add_maker(DiffLines *diff, const Commit *commit, const CommitInfo *info)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s <%s>, %s", info->author, info->email,
                    date_day(info->author_time).text);
    if (!g_str_equal(date_day(info->time).text, date_day(info->author_time).text))
        g_string_append_printf(text, ", committed %s", date_day(info->time).text);
    diff_lines_add_text(diff, ROLE_MUTED, slice_of_string(text));

    if (commit->is_boundary)
        diff_lines_add_text(
            diff, ROLE_WARNING,
            slice_of("This shallow clone lacks its parent, so every file shows as new."));
    if (commit->parent_count < 2)
        return;

    g_string_assign(text, "A merge of");
    for (unsigned i = 1; i < commit->parent_count; i++)
        g_string_append_printf(text, " %s", oid_short(commit_parent(commit, i)).text);
    g_string_append_printf(text, " into %s; this is what it brought in.",
                           oid_short(commit_parent(commit, 0)).text);
    diff_lines_add_text(diff, ROLE_WARNING, slice_of_string(text));
}

/* Above the change stand its message, who made it, and the files that it touched. */
static void add_header(DiffLines *diff, const Commit *commit, const CommitInfo *info)
{
    Slice rest = slice_trim(slice_of(info->message));
    diff_lines_add_text(diff, ROLE_TITLE, slice_cut(&rest, '\n'));
    if (!oid_is_uncommitted(&info->oid))
        add_maker(diff, commit, info);
    while (rest.len)
        diff_lines_add_text(diff, ROLE_TEXT, slice_cut(&rest, '\n'));
    diff_lines_add_text(diff, ROLE_TEXT, slice_of(""));
    diff_lines_add_files(diff);
}

/* NULL if they cannot be ranked, which is no reason to show nothing. */
static GArray *rank_hunks(App *app, const Wanted *wanted, Job *job)
{
    g_autoptr(Investigation) failure =
        wanted->run ? evidence_investigate(app, wanted->run, job, NULL) : NULL;
    return failure ? investigation_hunks(failure, &wanted->place.commit, job, NULL) : NULL;
}

static void *load(App *app, const void *input, Job *job, GError **error)
{
    const Wanted *wanted = input;
    Repo *repo = app_repo(app, error);
    Commit commit = { 0 };
    if (!repo || !commit_load(repo, &wanted->place.commit, &commit, error))
        return NULL;

    g_autoptr(CommitInfo) info = commit_info_load(repo, &commit.oid, error);
    DiffLines *change =
        info ? diff_lines_of_commit(repo, &commit.oid, wanted->context, job, error) : NULL;
    if (!change)
        return NULL;

    Loaded loaded = { commit_info_ref(info), change, rank_hunks(app, wanted, job) };
    if (loaded.suspects)
        loaded.layout = diff_lines_order(change, loaded.suspects, wanted->folds, &wanted->place);
    add_header(change, &commit, info);
    return g_memdup2(&loaded, sizeof loaded);
}

static const DiffLines *lines_of(const Pane *pane)
{
    return ((const DiffPane *)pane)->loaded->change;
}

static size_t count(const Pane *pane)
{
    return ((const DiffPane *)pane)->loaded ? diff_lines_count(lines_of(pane)) : 0;
}

/* NULL for a row of the header, or past the last. */
static const PatchLine *patch_line(const Pane *pane, size_t row)
{
    return row < count(pane) ? diff_lines_at(lines_of(pane), row) : NULL;
}

/* The row of @place's line; if that is not shown, the last one before it, or else its file's. */
static size_t find_row(const Pane *pane, const Place *place, size_t otherwise)
{
    size_t found = otherwise;
    uint32_t nearest = 0;
    for (size_t row = diff_lines_count_text(lines_of(pane)); place->path && row < count(pane);
         row++) {
        const PatchLine *line = patch_line(pane, row);
        bool is_near = line->source.line > nearest && line->source.line <= place->line &&
                       (line->kind == PATCH_REMOVED) == place->is_removed;
        if (line->source.file.path == place->path &&
            (is_near || (line->kind == PATCH_FILE && found == otherwise))) {
            found = row;
            nearest = line->source.line;
        }
    }
    return found;
}

static bool starts_hunk(const Pane *pane, size_t row, Slice hunk)
{
    for (; hunk.len; row++) {
        Slice wanted = slice_cut(&hunk, '\n');
        const PatchLine *line = patch_line(pane, row);
        if (!line || line->kind != (slice_starts(wanted, "+") ? PATCH_ADDED : PATCH_REMOVED) ||
            !slice_equal(slice_trim(slice_of(line->text)), slice_trim(slice_skip(wanted, 1))))
            return false;
    }
    return true;
}

/* Of the rows at which @hunk starts, the nearest to @near; or else that. */
static size_t find_hunk(const Pane *pane, const char *hunk, size_t near)
{
    for (size_t distance = 0; distance < count(pane); distance++) {
        if (starts_hunk(pane, near + distance, slice_of(hunk)))
            return near + distance;
        if (distance <= near && starts_hunk(pane, near - distance, slice_of(hunk)))
            return near - distance;
    }
    return near;
}

/* A heading stands for the line below it. */
static Place selected_line(const Pane *pane)
{
    for (size_t row = pane->cursor; patch_line(pane, row); row++) {
        const PatchLine *line = patch_line(pane, row);
        if (line->source.line)
            return (Place){ .path = line->source.file.path,
                            .line = line->source.line,
                            .is_removed = line->kind == PATCH_REMOVED };
    }
    return (Place){ 0 };
}

static void label(DiffPane *self)
{
    Pane *pane = &self->pane;
    const CommitInfo *info = self->loaded->info;
    uint32_t context = contexts[self->context];
    pane_label(&pane->title, "%s%s%s", oid_short(&info->oid).text, *info->subject ? " " : "",
               info->subject);
    if (self->folds && self->loaded->layout)
        pane_label(&pane->detail, "by suspicion; %zu cosmetic folded", self->loaded->layout);
    else if (context == USUAL_CONTEXT && self->loaded->suspects)
        pane_label(&pane->detail, "by suspicion");
    else if (context == USUAL_CONTEXT)
        pane_label(&pane->detail, "%s", date_day(info->author_time).text);
    else if (context == WHOLE_FILES)
        pane_label(&pane->detail, "whole files");
    else
        pane_label(&pane->detail, "%u line%s of context", context, text_plural(context));
}

/* After the first time, the selected line keeps its place on the screen. */
static void on_loaded(Pane *pane, void *result)
{
    DiffPane *self = (DiffPane *)pane;
    bool is_first = !self->loaded;
    Place place = is_first ? self->place : selected_line(pane);
    size_t height = pane->cursor - MIN(pane->top, pane->cursor);
    g_clear_pointer(&self->loaded, loaded_free);
    self->loaded = result;
    label(self);

    size_t row = find_row(pane, &place, pane->cursor);
    pane_jump(pane, is_first && self->hunk ? find_hunk(pane, self->hunk, row) : row);
    pane->wants_centre = is_first;
    pane->top = pane->cursor - MIN(height, pane->cursor);
    if (is_first && !place.path && self->loaded->suspects)
        pane_show_from(pane, MIN(diff_lines_count_text(lines_of(pane)) + 1, count(pane) - 1), 1);
}

static void start_loading(DiffPane *self)
{
    static const TaskOps task_ops = { load, g_free, (GDestroyNotify)loaded_free };
    Wanted wanted = { self->place, contexts[self->context],
                      self->wants_order ? self->pane.ui->failure : 0, self->folds };
    pane_load(&self->pane, &task_ops, g_memdup2(&wanted, sizeof wanted), on_loaded);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    diff_lines_format(lines_of(pane), row, out);
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    out->commit = ((const DiffPane *)pane)->place.commit;
    diff_lines_locate(lines_of(pane), row, out);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const CommitInfo *info = ((const DiffPane *)pane)->loaded->info;
    const PatchLine *line = patch_line(pane, row);
    const SuspectHunk *suspect = diff_lines_suspect(lines_of(pane), row);
    if (suspect && suspect->reasons->len) {
        g_string_append_printf(out, "%s: %s\n\nWhy:\n", suspect->commit_path,
                               g_array_index(suspect->reasons, Reason, 0).text);
        for (unsigned i = 0; i < suspect->reasons->len; i++)
            g_string_append_printf(out, "- %s\n", g_array_index(suspect->reasons, Reason, i).text);
        return;
    }
    if (line)
        g_string_append_printf(out, "%s, ", line->source.file.path);
    g_string_append_printf(out, "by %s <%s>", info->author, info->email);
}

static bool is_within_hunk(const PatchLine *line)
{
    return line && line->kind != PATCH_FILE && line->kind != PATCH_HUNK;
}

/* Above the first hunk, a row stands for the commit; a file's name, for all its hunks. */
static void choose(const Pane *pane, size_t row, TryoutChoice *out)
{
    const PatchLine *line = patch_line(pane, row);
    out->commit = ((const DiffPane *)pane)->place.commit;
    if (!line)
        return;
    out->path = line->source.file.path;
    if (line->kind == PATCH_FILE) {
        out->removed = out->added = (LineSpan){ 1, UINT32_MAX };
        return;
    }

    while (is_within_hunk(patch_line(pane, row)))
        row--;
    while (is_within_hunk(line = patch_line(pane, ++row))) {
        LineSpan *span = line->kind == PATCH_REMOVED ? &out->removed : &out->added;
        if (line->kind != PATCH_CONTEXT)
            *span =
                (LineSpan){ span->first ? span->first : line->source.line, line->source.line + 1 };
    }
}

static RowLinks links_of(const Pane *pane)
{
    const PatchLine *line = patch_line(pane, pane->cursor);
    RowLinks links = { .commit = ((const DiffPane *)pane)->place.commit };
    if (line)
        links.line = line->source;
    return links;
}

static size_t listed_file(const Pane *pane)
{
    return pane->cursor < count(pane) ? diff_lines_listed_file(lines_of(pane), pane->cursor) : 0;
}

static bool offers(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    switch (action) {
    case ACTION_OPEN:
        return pane->is_open && (listed_file(pane) || links.line.line);
    case ACTION_DIFF:
        return pane->is_open;
    case ACTION_METHOD:
        return pane->is_open && count(pane) && pane->ui->failure;
    case ACTION_FOLD:
        return pane->is_open && count(pane) && ((const DiffPane *)pane)->loaded->layout;
    case ACTION_RETRY:
        return pane_can_reload(pane);
    case ACTION_NEXT_PART:
    case ACTION_PREVIOUS_PART:
    case ACTION_LESS_CONTEXT:
    case ACTION_MORE_CONTEXT:
        return count(pane) > 0;
    default:
        return row_links_offers(&links, action);
    }
}

static const char *hint(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (action == ACTION_OPEN)
        return listed_file(pane) ? "go to it" : "source";
    if (action == ACTION_DIFF)
        return "close";
    if (action == ACTION_TRY)
        return patch_line(pane, pane->cursor) ? "try" : "try all";
    if (action == ACTION_METHOD)
        return ((const DiffPane *)pane)->wants_order ? "file order" : "by suspicion";
    if (action == ACTION_FOLD)
        return ((const DiffPane *)pane)->folds ? "unfold" : "fold";
    if (action == ACTION_MORE_CONTEXT)
        return "context";
    return action == ACTION_NEXT_PART ? "hunk" : row_links_hint(&links, action);
}

static void go_to_hunk(Pane *pane, size_t step)
{
    for (size_t row = pane->cursor + step; row < count(pane); row += step) {
        if (diff_lines_starts_part(lines_of(pane), row)) {
            pane_show_from(pane, row, patch_line(pane, row - 1)->kind == PATCH_FILE);
            return;
        }
    }
    ui_message(pane->ui, "No more hunks in that direction.");
}

static void change_context(DiffPane *self, size_t step)
{
    if (self->context + step >= G_N_ELEMENTS(contexts)) {
        ui_message(self->pane.ui, self->context ? "Whole files are already shown."
                                                : "No context lines are left to hide.");
        return;
    }
    self->context += step;
    start_loading(self);
}

static Outcome act(Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    Place place = pane_place(pane, pane->cursor);
    if (action == ACTION_DIFF)
        return OUTCOME_CLOSE;
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);

    DiffPane *self = (DiffPane *)pane;
    self->wants_order ^= action == ACTION_METHOD;
    self->folds ^= action == ACTION_FOLD;
    if (action == ACTION_OPEN && listed_file(pane))
        pane_show_from(pane, listed_file(pane), 0);
    else if (action == ACTION_OPEN)
        pane->opens = source_pane_new(pane->ui, &place);
    else if (action == ACTION_RETRY || action == ACTION_METHOD || action == ACTION_FOLD)
        start_loading(self);
    else if (action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART)
        go_to_hunk(pane, action == ACTION_NEXT_PART ? 1 : (size_t)-1);
    else
        change_context(self, action == ACTION_MORE_CONTEXT ? 1 : (size_t)-1);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((DiffPane *)pane)->loaded, loaded_free);
    g_clear_pointer(&((DiffPane *)pane)->hunk, g_free);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .explain = explain,
                             .choose = choose,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .clear = clear };

Pane *diff_pane_new(UiContext *ui, const Place *place)
{
    DiffPane *self = pane_new(sizeof *self, &ops, ui);
    self->place = (Place){ .commit = place->commit,
                           .path = g_intern_string(place->path),
                           .line = place->line,
                           .is_removed = place->is_removed };
    self->wants_order = place->is_suspect;
    self->folds = true;
    while (contexts[self->context] != USUAL_CONTEXT)
        self->context++;
    self->pane.is_plain_text = true;
    pane_label(&self->pane.title, "%s", oid_short(&place->commit).text);
    start_loading(self);
    return &self->pane;
}

Pane *diff_pane_at_hunk(UiContext *ui, const Place *place, const char *hunk)
{
    Pane *pane = diff_pane_new(ui, place);
    ((DiffPane *)pane)->hunk = g_strdup(hunk);
    return pane;
}
