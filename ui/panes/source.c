/* A source file. Its text shows at once, and the commit that wrote each line when blame is done. */
#include "base/date.h"
#include "git/commit.h"
#include "investigation/project.h"
#include "source/definition.h"
#include "szz/annotation.h"
#include "ui/panes/code.h"
#include "ui/panes/links.h"
#include "ui/panes/panes.h"

/* The code comes first: each of these shows only beside 80 cells of it. */
#define WIDTH_FOR_YEAR 96
#define WIDTH_FOR_AUTHOR 116

#define YEAR_CELLS 4
#define AUTHOR_CELLS 16

/* Who wrote each line, and how long ago. It is made on a worker. */
typedef struct {
    Annotation *annotation;
    int64_t oldest, newest; /* of the commits that wrote the file's lines */
} Blame;

/* Rows count from 0. */
static const SourceLine *blame_origin(const Blame *blame, size_t row)
{
    return &chain_step(chains_at(blame->annotation->chains, row), 0)->at;
}

static const CommitInfo *blame_commit(const Blame *blame, size_t row)
{
    return commit_book_get(blame->annotation->commits, &blame_origin(blame, row)->file.commit);
}

static Blame *blame_new(Repo *repo, const FileVersion *file, const SkipRules *rules, Job *job,
                        GError **error)
{
    Blame blame = { annotation_new(repo, file, WHOLE_FILE, rules, 1, job, error), INT64_MAX,
                    INT64_MIN };
    if (!blame.annotation)
        return NULL;

    for (size_t row = 0; row < blame.annotation->chains->len; row++) {
        const CommitInfo *info = blame_commit(&blame, row);
        if (!oid_is_uncommitted(&info->oid)) {
            blame.oldest = MIN(blame.oldest, info->author_time);
            blame.newest = MAX(blame.newest, info->author_time);
        }
    }
    return g_memdup2(&blame, sizeof blame);
}

static void blame_free(Blame *blame)
{
    annotation_free(blame->annotation);
    g_free(blame);
}

/* Each shade has a third of the time from the file's oldest line to its newest. */
static Role shade_of(const Blame *blame, const CommitInfo *info)
{
    if (oid_is_uncommitted(&info->oid) || oid_equal(&info->oid, &blame->annotation->file.commit))
        return ROLE_ORIGIN;

    double third = ((double)blame->newest - (double)blame->oldest) / 3;
    double age = (double)blame->newest - (double)info->author_time;
    if (age <= third)
        return ROLE_RECENT;
    return age <= 2 * third ? ROLE_MIDDLE_AGED : ROLE_OLD;
}

static void add_columns(const Pane *pane, Role role, const char *commit, const char *year,
                        const char *author, Row *out)
{
    row_add_field(out, role, commit, OID_SHORT_SIZE);
    if (pane->width >= WIDTH_FOR_YEAR)
        row_printf(out, role, " %-*.*s", YEAR_CELLS, YEAR_CELLS, year);
    if (pane->width >= WIDTH_FOR_AUTHOR) {
        row_add(out, role, slice_of(" "));
        row_add_field(out, ROLE_MUTED, author, AUTHOR_CELLS);
    }
}

/* Adds as much as @pane has room for. Until there is a @blame, it keeps that room free. */
static void blame_add_gutter(const Blame *blame, const Pane *pane, size_t row, Row *out)
{
    if (!blame) {
        add_columns(pane, ROLE_MUTED, row == pane->cursor && pane->task ? "blaming" : "", "", "",
                    out);
        return;
    }

    const CommitInfo *info = blame_commit(blame, row);
    Role shade = shade_of(blame, info);
    if (row > pane->top && row != pane->cursor && info == blame_commit(blame, row - 1))
        add_columns(pane, shade, "   .", "", "", out);
    else if (oid_is_uncommitted(&info->oid))
        add_columns(pane, shade, "edited", "", "", out);
    else
        add_columns(pane, shade, oid_short(&info->oid).text, date_day(info->author_time).text,
                    info->author, out);
}

typedef struct {
    SourceFile *file;
    Source *code;  /* NULL if it has no colours and no outline */
    uint32_t line; /* where the function that was asked for is defined, or 0 */
    int64_t log_run;
} Opened;

typedef struct {
    Pane pane;
    Place place; /* its strings are interned */
    SourceFile *source;
    Source *code;
    Blame *blame;
    const SkipRules *rules;
    int64_t log_run; /* the session's latest with a failed log, or 0 */
    bool is_older;   /* it was reached by "older", so "newer" leads back */
} SourcePane;

static void opened_free(Opened *opened)
{
    g_clear_pointer(&opened->code, source_free);
    g_clear_pointer(&opened->file, source_file_free);
    g_free(opened);
}

static void *open_source(App *app, const void *input, Job *job G_GNUC_UNUSED, GError **error)
{
    const Place *place = input;
    Opened opened = { .file =
                          source_file_open(app_project(app), &place->commit, place->path, error) };
    if (!opened.file)
        return NULL;

    const char *path = opened.file->file.path;
    const Blob *blob = opened.file->blob;
    if (place->function && !place->line) {
        opened.code = source_new(path, blob->text);
        opened.line = definition_find(opened.code, place->function);
    } else if (!blob->is_binary) {
        opened.code = code_read(path, blob->text);
    }

    opened.log_run = evidence_latest(app, EVIDENCE_FAILED_LOG);
    return g_memdup2(&opened, sizeof opened);
}

typedef struct {
    FileVersion file;
    const SkipRules *rules;
} BlameWanted;

static void *find_blame(App *app, const void *input, Job *job, GError **error)
{
    const BlameWanted *wanted = input;
    return blame_new(app_repo(app, NULL), &wanted->file, wanted->rules, job, error);
}

/* The chain of one line, as far as the line that its origin was made from. */
static void *look_back(App *app, const void *line, Job *job, GError **error)
{
    g_autoptr(GArray) chains = chains_new();
    chains_add(chains, line, false);
    return chains_walk(chains, app_repo(app, NULL), &skip_nothing, 2, job, error)
               ? g_steal_pointer(&chains)
               : NULL;
}

static const TaskOps open_ops = { open_source, g_free, (GDestroyNotify)opened_free };
static const TaskOps blame_ops = { find_blame, g_free, (GDestroyNotify)blame_free };
static const TaskOps look_back_ops = { look_back, g_free, (GDestroyNotify)g_array_unref };

static void on_blamed(Pane *pane, void *result)
{
    ((SourcePane *)pane)->blame = result;
    ui_index_history(pane->ui);
}

/* Selects the line that was asked for; or else the function's first, near the top. */
static void go_to_place(SourcePane *self, uint32_t line)
{
    Pane *pane = &self->pane;
    const char *function = self->place.function;
    if (!function || self->place.line) {
        pane_jump(pane, MAX(self->place.line, 1) - 1);
        return;
    }

    pane_show_from(pane, MAX(line, 1) - 1, 1);
    if (!line && !strstr(function, "<module>"))
        pane_label(&pane->notices, "%s has no definition of %s.", self->source->file.path,
                   function);
}

static void clear(Pane *pane)
{
    SourcePane *self = (SourcePane *)pane;
    g_clear_pointer(&self->code, source_free);
    g_clear_pointer(&self->source, source_file_free);
    g_clear_pointer(&self->blame, blame_free);
}

static void on_opened(Pane *pane, void *result)
{
    SourcePane *self = (SourcePane *)pane;
    g_autofree Opened *opened = result;
    const FileVersion *file = &opened->file->file;
    bool is_first = !self->source;
    clear(pane);
    self->source = opened->file;
    self->code = opened->code;
    self->log_run = opened->log_run;
    if (is_first)
        go_to_place(self, opened->line);
    pane->cursor = MIN(pane->cursor, MAX(pane_count(pane), 1) - 1);

    if (!oid_is_set(&file->commit)) {
        pane_label(&pane->title, "%s", file->path);
        pane_label(&pane->detail, "not committed, so no blame");
    } else if (!self->source->blob->is_binary) {
        pane_label(&pane->title, "%s at %s", file->path, oid_short(&file->commit).text);
        BlameWanted wanted = { *file, self->rules };
        pane_load(pane, &blame_ops, g_memdup2(&wanted, sizeof wanted), on_blamed);
    }
}

static void start_opening(SourcePane *self)
{
    pane_load(&self->pane, &open_ops, g_memdup2(&self->place, sizeof self->place), on_opened);
}

static size_t count(const Pane *pane)
{
    const SourceFile *source = ((const SourcePane *)pane)->source;
    return source && !source->blob->is_binary ? source->blob->line_count : 0;
}

/* NULL until blame is done. */
static const SourceLine *origin_of(const Pane *pane, size_t row)
{
    const Blame *blame = ((const SourcePane *)pane)->blame;
    return blame ? blame_origin(blame, row) : NULL;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const SourcePane *self = (const SourcePane *)pane;
    uint32_t line = (uint32_t)row + 1;
    if (oid_is_set(&self->source->file.commit))
        blame_add_gutter(self->blame, pane, row, out);
    row_printf(out, ROLE_MUTED, " %*u ", count(pane) > 9999 ? 6 : 4, line);
    row_begin_body(out);
    row_add_code(out, self->code, line, blob_line(self->source->blob, line));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    SourceLine here = { ((const SourcePane *)pane)->source->file, (uint32_t)row + 1 };
    *out = place_of_line(origin_of(pane, row) ? origin_of(pane, row) : &here);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const SourceLine *origin = origin_of(pane, row);
    if (!origin)
        return;
    if (oid_is_uncommitted(&origin->file.commit)) {
        g_string_append(out, "This line is one of the uncommitted changes.");
        return;
    }

    const CommitInfo *info = blame_commit(((const SourcePane *)pane)->blame, row);
    if (!pane_explain_boundary(pane->ui, info, out))
        g_string_append_printf(out, "%s %s %s (%s)", oid_short(&info->oid).text,
                               date_day(info->author_time).text, info->subject, info->author);
}

static void on_looked_back(Pane *pane, void *result)
{
    g_autoptr(GArray) chains = result;
    const Step *step = chain_step(chains_at(chains, 0), 0);
    const SourceLine *from = &step->link.from;
    g_autofree char *change = step_describe(step);
    ui_message(pane->ui, "%s %s: %s.",
               from->line ? "This is the line before" : "Nothing came before",
               oid_short(&step->at.file.commit).text, change);
    if (!from->line)
        return;

    Place place = place_of_line(from);
    pane->opens = source_pane_with_rules(pane->ui, &place, ((SourcePane *)pane)->rules);
    ((SourcePane *)pane->opens)->is_older = true;
}

static const Function *selected_function(const Pane *pane)
{
    const Source *code = ((const SourcePane *)pane)->code;
    return code ? source_function_at(code, (uint32_t)pane->cursor + 1) : NULL;
}

static RowLinks links_of(const Pane *pane)
{
    const SourcePane *self = (const SourcePane *)pane;
    if (!count(pane))
        return (RowLinks){ 0 };

    const Function *function = selected_function(pane);
    const FileVersion *file = &self->source->file;
    return (
        RowLinks){ .line = { *file, (uint32_t)pane->cursor + 1 },
                   .function = { .path = file->path, .function = function ? function->name : NULL },
                   .log_run = self->log_run };
}

/* The rule names the function that the cursor is in, and so changes only between functions. */
static int tick(Pane *pane)
{
    const SourcePane *self = (const SourcePane *)pane;
    if (!count(pane) || !oid_is_set(&self->source->file.commit))
        return TICK_NEVER;

    const Function *function = selected_function(pane);
    if (function)
        pane_label(&pane->detail, "%s()", function->name);
    else if (pane->is_touched)
        g_clear_pointer(&pane->detail, g_free);
    return TICK_NEVER;
}

static void go_to_function(Pane *pane, bool is_forward)
{
    const GArray *functions = source_functions(((SourcePane *)pane)->code);
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function =
            &g_array_index(functions, Function, is_forward ? i : functions->len - 1 - i);
        size_t row = function->name_line - 1;
        if (is_forward ? row > pane->cursor : row < pane->cursor) {
            pane_show_from(pane, row, function->name_line - function->first_line + 1);
            return;
        }
    }
    ui_message(pane->ui, "No more functions in that direction.");
}

static bool offers(const Pane *pane, Action action)
{
    const SourcePane *self = (const SourcePane *)pane;
    RowLinks links = links_of(pane);
    switch (action) {
    case ACTION_OPEN:
        return pane->is_open && self->blame && count(pane);
    case ACTION_OLDER:
        return self->blame && count(pane);
    case ACTION_NEWER:
        return self->is_older;
    case ACTION_NEXT_PART:
    case ACTION_PREVIOUS_PART:
        return pane->is_open && self->code && source_functions(self->code)->len;
    case ACTION_RETRY:
        return pane_can_reload(pane);
    default:
        return row_links_offers(&links, action);
    }
}

static const char *hint(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (action == ACTION_OPEN)
        return "commit";
    return action == ACTION_NEXT_PART ? "function" : row_links_hint(&links, action);
}

static Outcome act(Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    Place place = pane_place(pane, pane->cursor);
    if (action == ACTION_NEWER)
        return OUTCOME_CLOSE;
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);

    if (action == ACTION_OPEN)
        pane->opens = pane->ui->kinds->diff(pane->ui, &place);
    else if (action == ACTION_OLDER)
        pane_load(pane, &look_back_ops,
                  g_memdup2(origin_of(pane, pane->cursor), sizeof(SourceLine)), on_looked_back);
    else if (action == ACTION_RETRY)
        start_opening((SourcePane *)pane);
    else
        go_to_function(pane, action == ACTION_NEXT_PART);
    return OUTCOME_STAY;
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .explain = explain,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .tick = tick,
                             .clear = clear };

Pane *source_pane_new(UiContext *ui, const Place *place)
{
    return source_pane_with_rules(ui, place, &skip_as_git_blame);
}

Pane *source_pane_with_rules(UiContext *ui, const Place *place, const SkipRules *rules)
{
    SourcePane *self = pane_new(sizeof *self, &ops, ui);
    self->place = (Place){ .commit = place->commit,
                           .path = g_intern_string(place->path),
                           .function = g_intern_string(place->function),
                           .line = place->line };
    self->rules = rules;
    self->pane.make = source_pane_new;
    self->pane.origin = self->place;
    self->pane.is_plain_text = true;
    pane_label(&self->pane.title, "%s", place->path);
    pane_label(&self->pane.remark, "The file is empty, or binary.");
    if (place->function)
        pane_label(&self->pane.detail, "%s%s", place->function,
                   strchr(place->function, '(') ? "" : "()");
    start_opening(self);
    return &self->pane;
}
