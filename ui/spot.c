#include "ui/spot.h"

#include "base/decode.h"
#include "base/folder.h"
#include "base/save.h"
#include "git/renames.h"
#include "git/text_diff.h"
#include "source/definition.h"

#include <sys/stat.h>

/* Keys wait while a copy is made. */
#define MOST_COPIED_MEGABYTES 256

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

/* Moves @spot to the work tree's file @name, if that has its line. */
static bool move_to_disk(Spot *spot, App *app, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, app_folder(app));
    if (!lies_in(path, app_folder(app)) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;

    g_autoptr(Input) input = input_open(path, NULL, NULL);
    g_autoptr(GString) text = input ? decode_all(input, NULL) : NULL;
    uint32_t line =
        text ? line_in_other(spot->source->blob->text, spot->line, slice_of_string(text)) : 0;
    if (!line)
        return false;

    spot->name = g_strdup(name);
    spot->path = g_steal_pointer(&path);
    spot->line = line;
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
        return source_file_open(app, &place->commit, place->path, error);

    g_auto(Commit) commit = { 0 };
    Repo *repo = app_repo(app, error);
    if (!repo || !commit_load(repo, &place->commit, &commit, error))
        return NULL;
    return source_file_open(app, commit.parent_count ? commit_parent(&commit, 0) : &commit.oid,
                            place->path, error);
}

bool spot_in_source(Spot *spot, App *app, const Place *place, GError **error)
{
    spot->source = open_source(app, place, error);
    if (!spot->source)
        return false;

    const FileVersion *file = &spot->source->file;
    spot->line = place->line;
    if (!place->line && place->function) {
        g_autoptr(Source) outline = source_new(file->path, spot->source->blob->text);
        spot->line = definition_find(outline, place->function);
    }
    spot->line = MAX(spot->line, 1);
    if (move_to_disk(spot, app, file->path))
        return true;

    const char *renamed = later_name(app_repo(app, NULL), file);
    if (!renamed || !move_to_disk(spot, app, renamed))
        spot->name = oid_is_set(&file->commit)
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

void spot_in_log(Spot *spot, const UiContext *ui, Input *log, uint32_t line)
{
    *spot = (Spot){ .name = g_strdup(log->name), .line = line, .log = input_ref(log) };
    if (is_at_its_path(log) && (lies_in(log->path, app_folder(ui->app)) ||
                                lies_in_any(log->path, ui->command_line->operands) ||
                                lies_in_any(log->path, ui->command_line->values[OPTION_PASSED])))
        spot->path = g_strdup(log->path);
}

static Input *open_text(const Spot *spot, GError **error)
{
    if (spot->log)
        return input_ref(spot->log);

    g_autoptr(Input) text = input_new_scratch(spot->name, error);
    return text && input_append(text, spot->source->blob->text, error) ? g_steal_pointer(&text)
                                                                       : NULL;
}

/* A source keeps its ending, for the editor's colours. A log's must not ask for compression. */
static char *name_copy(const Spot *spot)
{
    g_autofree char *name = g_strconcat(spot->name, spot->log ? ".txt" : "", NULL);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '-');
    size_t length = strlen(name);
    return g_build_filename(spot->copy_folder, name + length - MIN(length, NAME_MAX / 2), NULL);
}

bool spot_copy(Spot *spot, GError **error)
{
    g_autoptr(Input) text = open_text(spot, error);
    if (!text)
        return false;
    if (input_size(text) > (uint64_t)MOST_COPIED_MEGABYTES << 20)
        return error_set(error, ERROR_FAILED, "%s would need a copy, and is over %d MB", spot->name,
                         MOST_COPIED_MEGABYTES);

    g_autofree char *folder = g_dir_make_tmp("culprit-XXXXXX", error);
    if (!folder)
        return false;
    spot->copy_folder = g_canonicalize_filename(folder, NULL);
    spot->path = name_copy(spot);
    return save_input(text, spot->path, error) &&
           (chmod(spot->path, S_IRUSR) == 0 ||
            error_from_errno(error, "cannot protect %s", spot->path));
}

void spot_clear(Spot *spot)
{
    if (spot->copy_folder)
        folder_remove(spot->copy_folder);
    g_clear_pointer(&spot->source, source_file_free);
    g_clear_pointer(&spot->log, input_unref);
    g_free(spot->copy_folder);
    g_free(spot->path);
    g_free(spot->name);
}
