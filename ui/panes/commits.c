/* The commits that may have broken the tests, or that wrote a function, each above its reasons. */
#include "app/evidence.h"
#include "git/tree.h"
#include "investigation/project.h"
#include "investigation/writers.h"
#include "ui/panes/commit_rows.h"
#include "ui/panes/links.h"
#include "ui/panes/trace.h"

typedef struct {
    Pane pane;
    SuspectCommits *commits; /* NULL until they are known */
    Request *request;        /* that ranked them; NULL for the writers of a function */
    Place function;          /* that one; its strings are interned */
} CommitsPane;

static const SuspectCommits *commits_of(const Pane *pane)
{
    return ((const CommitsPane *)pane)->commits;
}

static const Request *request_of(const Pane *pane)
{
    return ((const CommitsPane *)pane)->request;
}

static size_t count(const Pane *pane)
{
    return commits_of(pane) ? commits_of(pane)->ranked->len : 0;
}

static void heading(const Pane *pane, Row *out)
{
    commit_rows_heading(pane, request_of(pane) ? "score" : "share", out);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const SuspectCommit *suspect = suspect_commit_at(commits_of(pane), row);
    const CommitInfo *info = commit_book_get(commits_of(pane)->commits, &suspect->commit);
    bool is_committed = !oid_is_uncommitted(&suspect->commit);

    commit_rows_begin(pane, &(CommitRow){ row + 1, info, suspect->score, NULL }, out);

    /* A mark, such as that of a proof, knows more than the ranking. */
    bool is_marked = marks_find(pane->ui->marks, MARK_ON_COMMIT, oid_hex(&suspect->commit).text);
    if (row == 0 && !is_marked && request_of(pane) &&
        commits_of(pane)->commit_certainty != CERTAINTY_GUESS)
        row_printf(out, ROLE_ORIGIN, "(%s) ", certainty_name(commits_of(pane)->commit_certainty));
    if (suspect->is_added)
        row_add(out, ROLE_NOTE, slice_of("(yours) "));
    row_add(out, ROLE_TEXT, slice_of(is_committed ? info->subject : "Uncommitted changes"));
}

/* Where the preview would start, so that a note made there marks the row. */
static void locate(const Pane *pane, size_t row, Place *out)
{
    if (trace_locate_in_preview(pane, row, out))
        return;

    const SuspectCommit *suspect = suspect_commit_at(commits_of(pane), row);
    const GArray *lines =
        suspect->reasons->len ? g_array_index(suspect->reasons, Reason, 0).lines : NULL;
    const SourceLine *at = lines && lines->len ? &g_array_index(lines, SourceLine, 0) : NULL;
    out->commit = suspect->commit;
    if (at && oid_equal(&at->file.commit, &suspect->commit))
        *out = (Place){ .commit = at->file.commit, .path = at->file.path, .line = at->line };
    out->is_suspect = true;
}

static Pane *preview(Pane *pane, size_t row)
{
    if (row >= count(pane))
        return NULL;
    const SuspectCommit *suspect = suspect_commit_at(commits_of(pane), row);
    return reasons_pane_new(pane->ui, &suspect->commit, suspect->reasons);
}

static void append_remarks(GString *out, const SuspectCommits *commits, const char *end)
{
    for (unsigned i = 0; i < commits->remarks->len; i++)
        g_string_append_printf(out, "Note: %s.%s", (const char *)commits->remarks->pdata[i], end);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    const SuspectCommits *commits = commits_of(pane);
    const SuspectCommit *suspect = suspect_commit_at(commits, row);
    const CommitInfo *info = commit_book_get(commits->commits, &suspect->commit);
    if (oid_is_uncommitted(&suspect->commit))
        g_string_append(out, "The changes in the work tree that are not committed.");
    else if (!pane_explain_boundary(pane->ui, info, out))
        g_string_append_printf(out, "%s (%s)", info->subject, info->author);
    if (!request_of(pane))
        return;

    g_string_append(out, "\n\nWhy:\n");
    for (unsigned i = 0; i < suspect->reasons->len; i++)
        g_string_append_printf(out, "- %s\n", g_array_index(suspect->reasons, Reason, i).text);
    g_string_append(out, "\nScores are relative to these commits; they are not probabilities.");
    if (pane->ui->recording)
        g_string_append_printf(out, " %s tries this one, and %s proves which it was.\n",
                               ui_key(pane->ui, ACTION_TRY), ui_key(pane->ui, ACTION_PROVE));
    else
        g_string_append(out, " culprit why proves one by running the tests.\n");
    if (commits->cosmetic)
        g_string_append_printf(
            out, "Left out: %zu commit%s that changed only white space or comments.\n",
            commits->cosmetic, text_plural(commits->cosmetic));
    append_remarks(out, commits, "\n");
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    const SuspectCommits *commits = commits_of(pane);
    markable_set_commit(
        out, commit_book_get(commits->commits, &suspect_commit_at(commits, row)->commit));
}

static RowLinks links_of(const Pane *pane)
{
    if (!count(pane))
        return (RowLinks){ 0 };
    return (RowLinks){ .commit = suspect_commit_at(commits_of(pane), pane->cursor)->commit };
}

static bool offers(const Pane *pane, Action action)
{
    const Request *request = request_of(pane);
    const Marks *marks = pane->ui->marks;
    if (request && action == ACTION_USE_MARKS)
        return request_has(request, OPTION_MARKS) || (marks && marks->all->len);
    if (action == ACTION_RETRY)
        return pane_can_reload(pane);

    RowLinks links = links_of(pane);
    return (request && action == ACTION_METHOD) || row_links_offers(&links, action);
}

static const char *hint(const Pane *pane, Action action)
{
    if (action == ACTION_USE_MARKS && request_has(request_of(pane), OPTION_MARKS))
        return "ignore marks";
    return action == ACTION_METHOD ? "fixes" : NULL;
}

/* The fix that the session traced last, or else a list of fixes to choose from. */
static Pane *fix_pane(UiContext *ui)
{
    json_t *saved = NULL;
    Request *request = evidence_recall(ui->app, command_find("trace"), &saved, NULL);
    return request ? question_pane_recall(ui, request, saved, 0)
                   : question_pane_ask(ui, recent_fixes_request(NULL), false);
}

/* The session keeps the ranking that was asked for on the command line. */
static Pane *ranked_again(const Pane *pane, bool toggles_marks)
{
    Request *request = request_copy(request_of(pane));
    request_set(request, OPTION_NO_SESSION, "");
    if (toggles_marks && request_has(request, OPTION_MARKS))
        g_ptr_array_set_size(request->values[OPTION_MARKS], 0);
    else if (toggles_marks)
        request_set(request, OPTION_MARKS, "");
    return question_pane_recall(pane->ui, request, NULL, toggles_marks ? 0 : pane->cursor);
}

static Outcome act(Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);

    if (action == ACTION_METHOD)
        pane->opens = fix_pane(pane->ui);
    else if (request_of(pane))
        pane->successor = ranked_again(pane, action == ACTION_USE_MARKS);
    else
        pane->successor = writers_pane_new(pane->ui, &((CommitsPane *)pane)->function);
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    CommitsPane *self = (CommitsPane *)pane;
    g_clear_pointer(&self->commits, suspect_commits_free);
    g_clear_pointer(&self->request, request_free);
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

Pane *commits_pane_new(UiContext *ui, SuspectCommits *commits, const Request *request)
{
    CommitsPane *self = pane_new(sizeof *self, &ops, ui);
    Pane *pane = &self->pane;
    self->commits = commits;
    self->request = request_copy(request);

    bool has_good = oid_is_set(&commits->range.base);
    pane_label(&pane->title, "Which commit: %zu suspect%s%s%s", count(pane),
               text_plural(count(pane)), has_good ? " since " : "",
               has_good ? oid_short(&commits->range.base).text : "");
    if (request_has(request, OPTION_MARKS))
        pane_label(&pane->detail, "with your marks");
    else if (commits->cosmetic)
        pane_label(&pane->detail, "%zu cosmetic left out", commits->cosmetic);

    g_autoptr(GString) remarks = g_string_new(NULL);
    append_remarks(remarks, commits, " ");
    pane_label(&pane->remark, "No commit is suspect. %s", remarks->str);
    if (count(pane) && remarks->len)
        pane_label(&pane->notices, "%s", g_strchomp(remarks->str));
    return pane;
}

static void *find_writers(App *app, const void *input, Job *job, GError **error)
{
    const Place *place = input;
    Repo *repo = app_repo(app, error);
    g_autoptr(SourceFile) source =
        repo ? source_file_open(app_project(app), &place->commit, place->path, error) : NULL;
    if (!source)
        return NULL;

    /* A file that has been edited has no blame, but its last commit's version does. */
    Oid head;
    FileVersion file = source->file;
    if (!oid_is_set(&file.commit)) {
        if (!repo_resolve(repo, "HEAD", &head, error) ||
            !tree_file_at(repo, &head, source->file.path, &file, error))
            return NULL;
        job_notice(job, "%s has uncommitted changes; these lines are HEAD's", file.path);
    }
    return writers_of_function(repo, &file, place->function, place->line, job, error);
}

static void on_writers_found(Pane *pane, void *writers)
{
    ((CommitsPane *)pane)->commits = writers;
    pane_label(&pane->detail, "newest first");
}

Pane *writers_pane_new(UiContext *ui, const Place *place)
{
    static const TaskOps task_ops = { find_writers, g_free, (GDestroyNotify)suspect_commits_free };
    Place kept = { .commit = place->commit,
                   .path = g_intern_string(place->path),
                   .function = g_intern_string(place->function),
                   .line = place->line };
    Pane *pane = pane_new(sizeof(CommitsPane), &ops, ui);
    ((CommitsPane *)pane)->function = kept;
    pane_label(&pane->title, "Who wrote %s", place->function);
    pane_load(pane, &task_ops, g_memdup2(&kept, sizeof kept), on_writers_found);
    return pane;
}
