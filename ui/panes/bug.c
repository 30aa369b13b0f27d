#include "ui/panes/bug.h"

#include "base/date.h"
#include "ui/panes/diff_lines.h"
#include "ui/panes/links.h"

/* A term may lack an ending, such as -ing. */
#define MOST_ENDING 3

/* Marking costs more the longer the row, and only its start is ever in sight. */
#define MOST_MARKED_BYTES 4000

static void patch_line_clear(void *data)
{
    g_free(((PatchLine *)data)->text);
}

static void add_patch_line(GArray *patch, PatchLineKind kind, Slice text)
{
    PatchLine line = { .kind = kind, .text = slice_dup(text) };
    g_array_append_val(patch, line);
}

/* @old and @new are the two lines that name a file, without their signs. */
static Slice file_name(Slice old, Slice new)
{
    Slice rest = slice_starts(new, "/dev/null") ? old : new;
    Slice name = slice_trim(slice_cut(&rest, '\t'));
    return slice_starts(name, "a/") || slice_starts(name, "b/") ? slice_skip(name, 2) : name;
}

GArray *bug_parse_patch(Slice diff)
{
    GArray *patch = g_array_new(false, false, sizeof(PatchLine));
    g_array_set_clear_func(patch, patch_line_clear);

    for (bool is_in_hunk = false; diff.len;) {
        Slice line = slice_cut(&diff, '\n');
        if (slice_starts(line, "--- ") && slice_starts(diff, "+++ ")) {
            Slice next = slice_cut(&diff, '\n');
            add_patch_line(patch, PATCH_FILE, file_name(slice_skip(line, 4), slice_skip(next, 4)));
        } else if (slice_starts(line, "@@")) {
            add_patch_line(patch, PATCH_HUNK, line);
            is_in_hunk = true;
        } else if (is_in_hunk && slice_starts(line, "+")) {
            add_patch_line(patch, PATCH_ADDED, slice_skip(line, 1));
        } else if (is_in_hunk && slice_starts(line, "-")) {
            add_patch_line(patch, PATCH_REMOVED, slice_skip(line, 1));
        } else if (is_in_hunk && (!line.len || slice_starts(line, " "))) {
            add_patch_line(patch, PATCH_CONTEXT, slice_skip(line, 1));
        } else if (!slice_starts(line, "\\")) {
            is_in_hunk = false;
        }
    }
    return patch;
}

/* Also at the humps of "readUTF" and "UTFData". */
static bool starts_word(const char *text, size_t at)
{
    if ((text[at] & 0xc0) == 0x80)
        return false;
    return !at || !g_ascii_isalnum(text[at - 1]) ||
           (g_ascii_isupper(text[at]) &&
            (!g_ascii_isupper(text[at - 1]) || g_ascii_islower(text[at + 1])));
}

/* How many bytes at @text are @term with its ending, or 0. */
static size_t length_as(const char *text, const char *term)
{
    size_t length = strlen(term), end = length;
    if (!length || g_ascii_strncasecmp(text, term, length) != 0)
        return 0;
    while (g_ascii_islower(text[end]))
        end++;
    return end - length <= MOST_ENDING && (text[end] & 0xc0) != 0x80 ? end : 0;
}

void bug_mark_terms(Row *row, const GPtrArray *terms)
{
    size_t end = MIN(row->text->len, MOST_MARKED_BYTES);
    for (size_t at = row->body; at < end; at++) {
        size_t length = 0;
        for (unsigned i = 0; i < terms->len && starts_word(row->text->str, at); i++)
            length = MAX(length, length_as(row->text->str + at, terms->pdata[i]));
        if (length)
            row_mark(row, at, at + length, ROLE_MATCH);
    }
}

typedef struct {
    Pane pane;
    const Match *match;
    bool is_local;
    DiffLines *lines;
} BugPane;

typedef struct {
    char *folder; /* NULL for the repository under study */
    char *commit;
} Fix;

static void fix_free(Fix *fix)
{
    g_free(fix->folder);
    g_free(fix->commit);
    g_free(fix);
}

static void *load(App *app, const void *input, Job *job, GError **error)
{
    const Fix *fix = input;
    g_autoptr(Repo) other = fix->folder ? repo_open(fix->folder, REPO_AT, NULL, error) : NULL;
    Repo *repo = fix->folder ? other : app_repo(app, error);
    Oid commit;
    return repo && repo_resolve(repo, fix->commit, &commit, error)
               ? diff_lines_of_commit(repo, &commit, USUAL_CONTEXT, job, error)
               : NULL;
}

static const TaskOps task_ops = { load, (GDestroyNotify)fix_free, (GDestroyNotify)diff_lines_free };

/* Room is scarce, so blank lines shrink to one, and one ends the text. */
static void add_text(BugPane *self, const char *text)
{
    Slice rest = slice_trim(slice_of(text ? text : ""));
    bool was_blank = true;
    while (rest.len) {
        Slice line = slice_cut(&rest, '\n');
        while (line.len && g_ascii_isspace(line.data[line.len - 1]))
            line.len--;
        if (line.len || !was_blank)
            diff_lines_add_text(self->lines, ROLE_TEXT, line);
        was_blank = !line.len;
    }
    if (!was_blank)
        diff_lines_add_text(self->lines, ROLE_TEXT, slice_of(""));
}

static void add_field(BugPane *self, const char *name, const char *value)
{
    g_autofree char *line = value && *value ? g_strconcat(name, value, NULL) : NULL;
    if (line)
        diff_lines_add_text(self->lines, ROLE_MUTED, slice_of(line));
}

static void add_report(BugPane *self)
{
    const Bug *bug = self->match->bug;
    diff_lines_add_text(self->lines, ROLE_TITLE, slice_of(bug->title));
    add_field(self, "", bug->url);
    add_field(self, "Labels: ", bug->labels);
    if (!bug->is_commit)
        add_field(self, "Fixed by ", bug->fix_url ? bug->fix_url : bug->fix_commit);
    add_text(self, bug->body);

    if (bug->discussion && *bug->discussion) {
        diff_lines_add_text(self->lines, ROLE_HEADING, slice_of("Discussion"));
        add_text(self, bug->discussion);
    }
}

static void on_loaded(Pane *pane, void *patch)
{
    diff_lines_take_patch(((BugPane *)pane)->lines, patch);
}

static bool use_fetched_patch(BugPane *self)
{
    const BugDetails *details = self->match->details;
    if (!details || !details->patch)
        return false;
    g_autoptr(GArray) patch = bug_parse_patch(slice_of_string(details->patch));
    diff_lines_add_patch(self->lines, patch);
    return true;
}

static void on_failure(Pane *pane)
{
    if (!use_fetched_patch((BugPane *)pane))
        add_field((BugPane *)pane, "The fix cannot be shown: ", pane->error->message);
}

static DiffLines *lines_of(const Pane *pane)
{
    return ((const BugPane *)pane)->lines;
}

static size_t count(const Pane *pane)
{
    return diff_lines_count(lines_of(pane));
}

static void format(const Pane *pane, size_t row, Row *out)
{
    diff_lines_format(lines_of(pane), row, out);
    bug_mark_terms(out, ((const BugPane *)pane)->match->terms);
}

/* Another repository's lines lead nowhere in this one. */
static void locate(const Pane *pane, size_t row, Place *out)
{
    const BugPane *self = (const BugPane *)pane;
    if (self->is_local) {
        oid_parse(slice_of(self->match->bug->fix_commit), &out->commit);
        diff_lines_locate(self->lines, row, out);
    }
}

static RowLinks links_of(const Pane *pane)
{
    const PatchLine *line = diff_lines_at(lines_of(pane), pane->cursor);
    RowLinks links = { .commit = pane_place(pane, pane->cursor).commit };
    if (line && ((const BugPane *)pane)->is_local)
        links.line = line->source;
    return links;
}

static const char *hint(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    return row_links_hint(&links, action);
}

static bool offers(const Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (action == ACTION_RETRY)
        return pane_can_reload_beneath(pane);
    if (row_links_takes(action))
        return row_links_offers(&links, action);
    if (action == ACTION_DIFF)
        return count(pane) > diff_lines_count_text(lines_of(pane));
    return action == ACTION_NEXT_PART || action == ACTION_PREVIOUS_PART;
}

static Outcome show(Pane *pane, size_t row)
{
    /* A file's name goes with its first hunk. */
    const PatchLine *above = row ? diff_lines_at(lines_of(pane), row - 1) : NULL;
    pane_show_from(pane, row, above && above->kind == PATCH_FILE);
    return OUTCOME_STAY;
}

static Outcome act(Pane *pane, Action action)
{
    RowLinks links = links_of(pane);
    if (action == ACTION_RETRY)
        return pane_reload_beneath(pane);
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);
    if (action == ACTION_DIFF)
        return show(pane, diff_lines_count_text(lines_of(pane)));

    size_t step = action == ACTION_NEXT_PART ? 1 : (size_t)-1;
    for (size_t row = pane->cursor + step; row < count(pane); row += step)
        if (!row || diff_lines_starts_part(lines_of(pane), row))
            return show(pane, row);
    ui_message(pane->ui, "No more sections in that direction.");
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    diff_lines_free(lines_of(pane));
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .failed = on_failure,
                             .clear = clear };

static void label(Pane *pane, const Match *match)
{
    const Bug *bug = match->bug;
    pane_label(&pane->title, "%s in %s", bug->number ? bug->number : "A bug",
               bug->project ? bug->project : match->source);
    pane_label(&pane->detail, "%s%s%s", bug->is_commit ? "commit" : bug_state_name(bug->state),
               bug->created ? ", " : "", bug->created ? date_day(bug->created).text : "");
}

Pane *bug_pane_new(UiContext *ui, const Match *match, bool is_local)
{
    BugPane *self = pane_new(sizeof *self, &ops, ui);
    const Bug *bug = match->bug;
    self->match = match;
    self->is_local = is_local;
    self->pane.is_plain_text = self->pane.wraps = true;
    self->lines = diff_lines_new();
    label(&self->pane, match);
    add_report(self);

    if (bug->fix_commit && (is_local || bug->fix_folder)) {
        Fix fix = { is_local ? NULL : g_strdup(bug->fix_folder), g_strdup(bug->fix_commit) };
        pane_load(&self->pane, &task_ops, g_memdup2(&fix, sizeof fix), on_loaded);
    } else if (!use_fetched_patch(self) && bug->state == BUG_FIXED) {
        diff_lines_add_text(self->lines, ROLE_MUTED,
                            slice_of("The fix's diff is not on this machine."));
    }
    return &self->pane;
}
