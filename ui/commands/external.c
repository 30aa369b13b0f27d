#include "ui/commands/external.h"

#include "base/decode.h"
#include "base/save.h"
#include "base/temp_folder.h"
#include "git/hunks.h"
#include "git/renames.h"
#include "investigation/project.h"
#include "report/fixes_report.h"
#include "source/definition.h"
#include "ui/panes/log_text.h"
#include "ui/terminal/clipboard.h"
#include "ui/terminal/editor.h"

#include <sys/stat.h>

/* Keys wait while a copy is made. */
#define MOST_COPIED_MEGABYTES 256

/*
 * Where a row's line is, for use outside the workbench: in a file on disk if it is still there, or
 * else in a text that only we have, such as an old commit's or a pipe's.
 *
 * Places come from logs and from other people's sessions. So a file on disk is only ever one
 * inside the folder under study, or a log that the command line named.
 */
typedef struct {
    char *name; /* "src/frame.c" or, if it is not on disk, "41d07be:src/frame.c" */
    char *path; /* absolute; NULL if it is not on disk, until file_line_copy() */
    uint32_t line;

    SourceFile *source;
    Input *log;
    TempFolder *copy_folder;
} FileLine;

/* Whether @path, without its links, is @top or lies under it. */
static bool lies_in(const char *path, const char *top)
{
    g_autofree char *real = realpath(path, NULL), *real_top = realpath(top, NULL);
    g_autofree char *inside = real_top ? g_build_filename(real_top, "/", NULL) : NULL;
    return real && real_top && (g_str_equal(real, real_top) || g_str_has_prefix(real, inside));
}

/* The number that line @line of @text has in @other, or 0 if that lacks it. */
static uint32_t line_in_other(Slice text, uint32_t line, Slice other)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Hunk));
    if (!text_diff(other, text, DIFF_IGNORE_WHITE_SPACE, found, NULL))
        return 0;

    g_autofree Hunks *hunks = g_malloc0(sizeof *hunks + found->len * sizeof(Hunk));
    for (; hunks->count < found->len; hunks->count++)
        hunks->items[hunks->count] = g_array_index(found, Hunk, hunks->count);
    return hunks_old_line(hunks, line);
}

/* Moves @target to the work tree's file @name, if that has its line. */
static bool move_to_disk(FileLine *target, App *app, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, app_folder(app));
    if (!lies_in(path, app_folder(app)) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;

    g_autoptr(Input) input = input_open(path, NULL, NULL);
    g_autoptr(GString) text = input ? decode_all(input, NULL) : NULL;
    uint32_t line =
        text ? line_in_other(target->source->blob->text, target->line, slice_of_string(text)) : 0;
    if (!line)
        return false;

    target->name = g_strdup(name);
    target->path = g_steal_pointer(&path);
    target->line = line;
    return true;
}

/* What HEAD calls @file, if that is another name; else NULL. */
static const char *later_name(Repo *repo, const FileVersion *file)
{
    Oid head;
    FileVersion later = { 0 };
    bool is_renamed = repo && oid_is_set(&file->commit) &&
                      repo_resolve(repo, "HEAD", &head, NULL) &&
                      !tree_file_at(repo, &head, file->path, &later, NULL) &&
                      rename_source(repo, file, &head, &later, NULL, NULL);
    return is_renamed && oid_is_set(&later.blob) ? later.path : NULL;
}

static SourceFile *open_source(App *app, const Place *place, GError **error)
{
    if (!place->is_removed)
        return source_file_open(app_project(app), &place->commit, place->path, error);

    Commit commit = { 0 };
    Repo *repo = app_repo(app, error);
    if (!repo || !commit_load(repo, &place->commit, &commit, error))
        return NULL;
    return source_file_open(app_project(app),
                            commit.parent_count ? commit_parent(&commit, 0) : &commit.oid,
                            place->path, error);
}

/* Fills in @target, which starts as all zeros. */
static bool file_line_in_source(FileLine *target, App *app, const Place *place, GError **error)
{
    target->source = open_source(app, place, error);
    if (!target->source)
        return false;

    const FileVersion *file = &target->source->file;
    target->line = place->line;
    if (!place->line && place->function) {
        g_autoptr(Source) outline = source_new(file->path, target->source->blob->text);
        target->line = definition_find(outline, place->function);
    }
    target->line = MAX(target->line, 1);
    if (move_to_disk(target, app, file->path))
        return true;

    const char *renamed = later_name(app_repo(app, NULL), file);
    if (!renamed || !move_to_disk(target, app, renamed))
        target->name = oid_is_set(&file->commit)
                           ? g_strconcat(oid_short(&file->commit).text, ":", file->path, NULL)
                           : g_strdup(file->path);
    return true;
}

static bool lies_in_any(const char *path, const GPtrArray *tops)
{
    for (unsigned i = 0; i < tops->len; i++)
        if (lies_in(path, tops->pdata[i]))
            return true;
    return false;
}

/* An unpacked copy keeps the path of its archive. */
static bool is_at_its_path(const Input *log)
{
    struct stat opened, named;
    return log->path && fstat(log->fd, &opened) == 0 && stat(log->path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

static void file_line_in_log(FileLine *target, const UiContext *ui, Input *log, uint32_t line)
{
    *target = (FileLine){ .name = g_strdup(log->name), .line = line, .log = input_ref(log) };
    if (is_at_its_path(log) && (lies_in(log->path, app_folder(ui->app)) ||
                                lies_in_any(log->path, ui->command_line->operands) ||
                                lies_in_any(log->path, ui->command_line->values[OPTION_PASSED])))
        target->path = g_strdup(log->path);
}

static Input *open_text(const FileLine *target, GError **error)
{
    if (target->log)
        return input_ref(target->log);

    g_assert(target->source);
    g_autoptr(Input) text = input_new_scratch(target->name, error);
    return text && input_append(text, target->source->blob->text, error) ? g_steal_pointer(&text)
                                                                         : NULL;
}

/* A source keeps its ending, for the editor's colours. A log's must not ask for compression. */
static char *name_copy(const FileLine *target)
{
    g_autofree char *name = g_strconcat(target->name, target->log ? ".txt" : "", NULL);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '-');
    size_t length = strlen(name);
    return g_build_filename(temp_folder_path(target->copy_folder),
                            name + length - MIN(length, NAME_MAX / 2), NULL);
}

/* Gives it the path of a private, read-only copy, which lasts until it is cleared. */
static bool file_line_copy(FileLine *target, GError **error)
{
    g_autoptr(Input) text = open_text(target, error);
    if (!text)
        return false;
    if (input_size(text) > (uint64_t)MOST_COPIED_MEGABYTES << 20)
        return error_set(error, ERROR_FAILED, "%s would need a copy, and is over %d MB",
                         target->name, MOST_COPIED_MEGABYTES);

    target->copy_folder = temp_folder_new(NULL, "copy", error);
    if (!target->copy_folder)
        return false;
    target->path = name_copy(target);
    return save_input(text, target->path, error) &&
           (chmod(target->path, S_IRUSR) == 0 ||
            error_from_errno(error, "cannot protect %s", target->path));
}

static void file_line_clear(FileLine *target)
{
    g_clear_pointer(&target->copy_folder, temp_folder_free);
    g_clear_pointer(&target->source, source_file_free);
    g_clear_pointer(&target->log, input_unref);
    g_free(target->path);
    g_free(target->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileLine, file_line_clear)

/* A source view gives each row the place where it was written, but the user sees this file. */
static Place place_shown(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    if (!place.path || pane->make != source_pane_new)
        return place;
    return (Place){ .commit = pane->origin.commit,
                    .path = pane->origin.path,
                    .line = (uint32_t)pane->cursor + 1 };
}

/* The pane that has the text of @place's log open: @pane, or a preview of it. May be NULL. */
static const Pane *text_of_log(const Pane *pane, const Place *place)
{
    for (; pane && place->log && place->line; pane = pane->preview) {
        const Input *log = log_text_input(pane);
        if (log && g_str_equal(log->name, place->log))
            return pane;
    }
    return NULL;
}

/* The commit that the selected row stands for, and does not merely mention; or NULL. */
static CommitInfo *commit_of_row(const Pane *pane, const Place *place)
{
    Markable markable = { 0 };
    if (pane->ops->identify)
        pane->ops->identify(pane, pane->cursor, &markable);
    g_autofree char *hash = markable.name;
    g_free(markable.label);

    Repo *repo = app_repo(pane->ui->app, NULL);
    Oid commit = place->commit;
    bool is_commit = g_strcmp0(markable.subject, MARK_ON_COMMIT) == 0
                         ? repo && repo_resolve(repo, hash, &commit, NULL)
                         : repo && !place->path && oid_is_set(&commit);
    return is_commit && !oid_is_uncommitted(&commit) ? commit_info_load(repo, &commit, NULL) : NULL;
}

static char *text_to_copy(const Pane *pane)
{
    App *app = pane->ui->app;
    Place place = place_shown(pane);
    g_autoptr(CommitInfo) commit = commit_of_row(pane, &place);
    if (commit)
        return marking_of_row(pane, pane->cursor) == MARK_CONFIRMED
                   ? fixes_line(app_repo(app, NULL), &commit->oid, commit->subject)
                   : g_strdup(oid_hex(&commit->oid).text);

    const Pane *log = text_of_log(pane, &place);
    char *line = log ? log_text_read(log, place.line) : NULL;
    if (line)
        return line;

    g_auto(FileLine) target = { 0 };
    if (place.path && file_line_in_source(&target, app, &place, NULL))
        return g_strdup_printf("%s:%u", target.name, target.line);

    g_autoptr(Row) row = pane_row(pane, pane->cursor);
    return slice_dup(slice_trim(slice_of(row->text->str + row->body)));
}

void external_copy(Workbench *workbench)
{
    /* It will be pasted into a shell, so it has no controls either. */
    g_autofree char *raw = text_to_copy(workbench_focused(workbench));
    g_autofree char *text = text_safe(raw, CHARSET_UTF8);
    bool is_cut = strlen(text) > CLIPBOARD_MOST_BYTES;
    if (is_cut)
        *g_utf8_prev_char(text + CLIPBOARD_MOST_BYTES + 1) = '\0';

    if (!*text) {
        ui_message(&workbench->ui, "This row has no text to copy.");
        return;
    }

    Multiplexer multiplexer = clipboard_multiplexer();
    g_autofree char *request = clipboard_request(slice_of(text), multiplexer);
    if (!screen_send(workbench->screen, request))
        ui_message(&workbench->ui, "No clipboard on this terminal: %s", text);
    else
        ui_message(&workbench->ui, "Copied%s%s: %s", is_cut ? " its start" : "",
                   multiplexer == MULTIPLEXER_TMUX ? " if tmux has set-clipboard on" : "", text);
}

static bool run_editor(Workbench *workbench, FileLine *target, GError **error)
{
    bool is_copy = !target->path;
    g_autofree char *editor = editor_choose(error);
    if (!editor || (is_copy && !file_line_copy(target, error)))
        return false;
    g_auto(GStrv) words = editor_command(editor, target->path, target->line, is_copy, error);
    if (!words)
        return false;

    screen_leave(workbench->screen);
    bool ok = editor_run(words, screen_descriptor(workbench->screen), error);
    screen_return(workbench->screen);
    if (ok && is_copy)
        ui_message(&workbench->ui, "That was a read-only copy of %s%s.", target->name,
                   target->log ? "" : ": the work tree lacks the line");
    return ok;
}

void external_edit(Workbench *workbench)
{
    const Pane *pane = workbench_focused(workbench);
    Place place = place_shown(pane);
    const Pane *log = text_of_log(pane, &place);
    g_autoptr(GError) error = NULL;
    g_auto(FileLine) target = { 0 };
    if (log)
        file_line_in_log(&target, &workbench->ui, log_text_input(log), place.line);
    if ((!log && !file_line_in_source(&target, workbench->ui.app, &place, &error)) ||
        !run_editor(workbench, &target, &error))
        ui_error(&workbench->ui, error);
}

bool external_can_edit(const Pane *pane)
{
    Place place = place_shown(pane);
    return place.path || text_of_log(pane, &place);
}
