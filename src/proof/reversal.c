#include "proof/reversal.h"

#include "git/patch.h"
#include "git/renames.h"
#include "proof/edits.h"

#include <sys/stat.h>

#define CONTEXT_LINES 3

static void file_free(void *data)
{
    ChangedFile *file = data;
    g_clear_pointer(&file->old_source, source_free);
    g_clear_pointer(&file->new_source, source_free);
    g_clear_pointer(&file->old, blob_free);
    g_clear_pointer(&file->new, blob_free);
    g_free(file);
}

static bool load_side(Repo *repo, const char *path, const Oid *oid, Blob **blob, Source **source,
                      GError **error)
{
    *blob = path ? blob_load(repo, oid, error) : NULL;
    *source = *blob && !(*blob)->is_binary ? source_new(path, (*blob)->text) : NULL;
    return !path || *blob;
}

/* Where the text changed too, the mode is a hunk of its own. */
static bool add_mode(Reversal *reversal, const Change *change, GError **error)
{
    ChangedFile *file = g_new0(ChangedFile, 1);
    g_ptr_array_add(reversal->files, file);
    *file = (ChangedFile){ g_intern_string(change_path(change)), .is_whole = true };
    g_array_append_val(reversal->hunks, ((ChangedHunk){ file, { 1, 0, 1, 0 } }));
    return load_side(reversal->repo, file->path, &change->new_blob, &file->old, &file->old_source,
                     error) &&
           load_side(reversal->repo, file->path, &change->new_blob, &file->new, &file->new_source,
                     error);
}

static bool add_file(Reversal *reversal, const Change *change, GError **error)
{
    Repo *repo = reversal->repo;
    ChangedFile *file = g_new0(ChangedFile, 1);
    g_ptr_array_add(reversal->files, file);
    file->path = g_intern_string(change_path(change));
    if (!load_side(repo, change->old_path, &change->old_blob, &file->old, &file->old_source,
                   error) ||
        !load_side(repo, change->new_path, &change->new_blob, &file->new, &file->new_source, error))
        return false;

    uint32_t old_mode = tree_file_mode(repo, &reversal->from, file->path),
             new_mode = tree_file_mode(repo, &reversal->commit, file->path);
    file->is_whole = !file->old_source || !file->new_source ||
                     oid_equal(&change->old_blob, &change->new_blob) ||
                     S_ISLNK(old_mode) != S_ISLNK(new_mode);
    if (file->is_whole) {
        ChangedHunk hunk = { file,
                             { 1, file->old ? file->old->line_count : 0, 1,
                               file->new ? file->new->line_count : 0 } };
        g_array_append_val(reversal->hunks, hunk);
        return true;
    }

    const Hunks *hunks = hunks_of_texts(repo, &change->old_blob, file->old->text, &change->new_blob,
                                        file->new->text, error);
    for (uint32_t i = 0; hunks && i < hunks->count; i++)
        g_array_append_val(reversal->hunks, ((ChangedHunk){ file, hunks->items[i] }));
    return hunks && (old_mode == new_mode || add_mode(reversal, change, error));
}

Reversal *reversal_new(Repo *repo, const Oid *from, const Oid *commit, Job *job, GError **error)
{
    g_autoptr(Reversal) reversal = g_rc_box_new(Reversal);
    *reversal = (Reversal){ repo, *from, *commit, g_ptr_array_new_with_free_func(file_free),
                            g_array_new(false, false, sizeof(ChangedHunk)) };
    g_autoptr(GArray) changes = tree_changes(repo, from, commit, job, error);
    for (unsigned i = 0; changes && i < changes->len; i++)
        if (!job_step(job, "Reading the change", i, changes->len, error) ||
            !add_file(reversal, &g_array_index(changes, Change, i), error))
            return NULL;
    return changes ? g_steal_pointer(&reversal) : NULL;
}

Reversal *reversal_ref(Reversal *reversal)
{
    return g_rc_box_acquire(reversal);
}

static void reversal_clear(void *data)
{
    g_array_unref(((Reversal *)data)->hunks);
    g_ptr_array_unref(((Reversal *)data)->files);
}

void reversal_free(Reversal *reversal)
{
    g_rc_box_release_full(reversal, reversal_clear);
}

/* With their line ends. */
static Slice lines_of(const Blob *blob, uint32_t first, uint32_t count)
{
    if (!blob || !count)
        return slice_of("");
    const char *start = blob_line(blob, first).data;
    const char *end = first + count > blob->line_count ? blob->text.data + blob->text.len
                                                       : blob_line(blob, first + count).data;
    return (Slice){ start, (size_t)(end - start) };
}

static Slice removed_by(const ChangedHunk *hunk)
{
    return lines_of(hunk->file->old, hunk->lines.old_start, hunk->lines.old_count);
}

static Slice added_by(const ChangedHunk *hunk)
{
    return lines_of(hunk->file->new, hunk->lines.new_start, hunk->lines.new_count);
}

/* What @file is called in the commit @later: the same, unless it has been moved. */
static const char *path_in(const Reversal *reversal, const ChangedFile *file, const Oid *later)
{
    FileVersion now, before;
    if (!file->new || tree_file_at(reversal->repo, later, file->path, &now, NULL))
        return file->path;

    g_autoptr(GArray) changes = tree_changes(reversal->repo, &reversal->commit, later, NULL, NULL);
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        now = (FileVersion){ *later, change->new_path, change->new_blob };
        if (!change->old_path &&
            rename_source(reversal->repo, &now, &reversal->commit, &before, NULL, NULL) &&
            oid_is_set(&before.blob) && g_str_equal(before.path, file->path))
            return g_intern_string(change->new_path);
    }
    return file->path;
}

/* NULL if there is no such file. @edits may be NULL. */
static Blob *load_in(Repo *repo, const Oid *commit, const GArray *edits, const char *path)
{
    const FileEdit *edit = edits ? edits_find(edits, path) : NULL;
    if (edit && edit->content)
        return blob_from_text(g_string_new_len(edit_text(edit).data, (gssize)edit_text(edit).len));
    FileVersion file;
    return !edit && tree_file_at(repo, commit, path, &file, NULL)
               ? blob_load(repo, &file.blob, NULL)
               : NULL;
}

/* Of Hunk: how @now differs from what the commit made of @file. */
static GArray *drift_of(const ChangedFile *file, const Blob *now)
{
    GArray *drift = g_array_new(false, false, sizeof(Hunk));
    if (!slice_equal(file->new->text, now->text))
        text_diff(file->new->text, now->text, DIFF_EXACT, drift, NULL);
    return drift;
}

/* Sets *@line to where @hunk starts after @drift. False if that has changed its lines. */
static bool follow(const Hunk *hunk, const GArray *drift, uint32_t *line)
{
    *line = hunk->new_start;
    for (unsigned i = 0; i < drift->len; i++) {
        const Hunk *moved = &g_array_index(drift, Hunk, i);
        if (moved->old_start + moved->old_count <= hunk->new_start) {
            *line = *line + moved->new_count - moved->old_count;
        } else if (moved->old_start < hunk->new_start + hunk->new_count) {
            *line = MAX(*line, moved->new_start);
            *line = MIN(*line, moved->new_start + MAX(moved->new_count, 1) - 1);
            return false;
        }
    }
    return true;
}

static int by_line(const void *left, const void *right)
{
    return COMPARE(((const ChangedHunk *)left)->lines.new_start,
                   ((const ChangedHunk *)right)->lines.new_start);
}

/* @now without @hunks, which are of ChangedHunk and in order; NULL if their lines are not there. */
static GString *without_hunks(const ChangedFile *file, const GArray *hunks, const Blob *now)
{
    g_autoptr(GArray) drift = drift_of(file, now);
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t next = 1;
    for (unsigned i = 0; i < hunks->len; i++) {
        const ChangedHunk *hunk = &g_array_index(hunks, ChangedHunk, i);
        uint32_t line;
        if (!follow(&hunk->lines, drift, &line) || line < next)
            return NULL;
        slice_append(text, lines_of(now, next, line - next));
        slice_append(text, removed_by(hunk));
        next = line + hunk->lines.new_count;
    }
    slice_append(text, lines_of(now, next, now->line_count + 1 - next));
    return g_steal_pointer(&text);
}

static bool apply_to_file(const Reversal *reversal, const GArray *hunks, const Oid *commit,
                          GArray *edits)
{
    const ChangedFile *file = g_array_index(hunks, ChangedHunk, 0).file;
    const char *path = path_in(reversal, file, commit);
    g_autoptr(Blob) now = load_in(reversal->repo, commit, edits, path);
    if (file->is_whole && now && file->old &&
        file->new &&slice_equal(file->old->text, file->new->text)) {
        edits_set(edits, path, &now->text, &reversal->from);
        return true;
    }
    if (file->is_whole) {
        if (!now != !file->new || (now && !slice_equal(now->text, file->new->text)))
            return false;
        edits_set(edits, path, file->old ? &file->old->text : NULL, &reversal->from);
        return true;
    }

    g_autoptr(GString) text = now ? without_hunks(file, hunks, now) : NULL;
    if (text)
        edits_set(edits, path, &(Slice){ text->str, text->len }, commit);
    return text != NULL;
}

bool reversal_apply(const Reversal *reversal, const GArray *set, const Oid *commit, GArray *edits)
{
    g_autoptr(GArray) hunks = g_array_new(false, false, sizeof(ChangedHunk));
    for (unsigned file = 0; file < reversal->files->len; file++) {
        g_array_set_size(hunks, 0);
        for (unsigned i = 0; i < set->len; i++) {
            const ChangedHunk *hunk = reversal_hunk(reversal, g_array_index(set, unsigned, i));
            if (hunk->file == reversal->files->pdata[file])
                g_array_append_vals(hunks, hunk, 1);
        }
        g_array_sort(hunks, by_line);
        if (hunks->len && !apply_to_file(reversal, hunks, commit, edits))
            return false;
    }
    return true;
}

static char *patch_of_edits(Repo *repo, const Oid *commit, const GArray *edits, unsigned context,
                            GError **error)
{
    g_autoptr(GString) patch = g_string_new(NULL);
    for (unsigned i = 0; i < edits->len; i++) {
        const FileEdit *edit = &g_array_index(edits, FileEdit, i);
        g_autoptr(Blob) before = load_in(repo, commit, NULL, edit->path);
        PatchSide old = { before ? before->text : slice_of(""),
                          tree_file_mode(repo, commit, edit->path) };
        PatchSide new = { slice_of("") };
        if (edit->content)
            new = (PatchSide){ edit_text(edit), tree_file_mode(repo, &edit->like, edit->path) };
        if (!patch_append_file(patch, edit->path, old, new, context, error))
            return NULL;
    }
    return g_strdup(patch->str);
}

/* NULL, perhaps with no error, if @set does not apply in @commit. */
static char *patch_in(const Reversal *reversal, const GArray *set, const Oid *commit,
                      unsigned context, GError **error)
{
    g_autoptr(GArray) edits = edits_new();
    if (!reversal_apply(reversal, set, commit, edits))
        return NULL;
    return patch_of_edits(reversal->repo, commit, edits, context, error);
}

char *reversal_patch_of_edits(Repo *repo, const Oid *commit, const GArray *edits, GError **error)
{
    return patch_of_edits(repo, commit, edits, CONTEXT_LINES, error);
}

/* git finds a hunk by its lines, whatever its numbers. */
static bool has_same_lines(Slice one, Slice other)
{
    while (one.len && other.len) {
        Slice line = slice_cut(&one, '\n'), twin = slice_cut(&other, '\n');
        if (!slice_equal(line, twin) && !slice_starts(line, "@@ ") && !slice_starts(line, "index "))
            return false;
    }
    return !one.len && !other.len;
}

char *reversal_patch(const Reversal *reversal, const GArray *set, const Oid *later, GError **error)
{
    for (unsigned context = CONTEXT_LINES; context > 0; context--) {
        g_autofree char *own = patch_in(reversal, set, &reversal->commit, context, NULL);
        g_autofree char *other = patch_in(reversal, set, later, context, NULL);
        if (own && other && has_same_lines(slice_of(own), slice_of(other)))
            return g_steal_pointer(&own);
    }
    return patch_in(reversal, set, &reversal->commit, CONTEXT_LINES, error);
}

static void append_marked(GString *diff, char mark, Slice lines)
{
    while (lines.len) {
        Slice line = slice_cut(&lines, '\n');
        line.len -= line.len && line.data[line.len - 1] == '\r';
        slice_append(g_string_append_c(diff, mark), line);
        g_string_append_c(diff, '\n');
    }
}

static char *diff_of(const ChangedHunk *hunk)
{
    const ChangedFile *file = hunk->file;
    GString *diff = g_string_new(NULL);
    if (!file->is_whole || !file->old || !file->new) {
        append_marked(diff, '-', file->old_source ? removed_by(hunk) : slice_of(""));
        append_marked(diff, '+', file->new_source ? added_by(hunk) : slice_of(""));
    }
    return g_string_free(diff, false);
}

/* Of a hunk that starts between two functions, the first that it reaches into. */
static char *function_of(const Source *source, uint32_t line, uint32_t count)
{
    for (uint32_t at = line; source && at < line + MAX(count, 1); at++)
        if (source_function_at(source, at))
            return g_strdup(source_function_at(source, at)->name);
    return NULL;
}

static bool has_lines_at(const Blob *blob, uint32_t line, Slice lines)
{
    for (; lines.len; line++)
        if (line > blob->line_count ||
            !slice_equal(slice_trim(blob_line(blob, line)), slice_trim(slice_cut(&lines, '\n'))))
            return false;
    return true;
}

static char *function_added_to(const ChangedHunk *hunk)
{
    return function_of(hunk->file->new_source, hunk->lines.new_start, hunk->lines.new_count);
}

typedef struct {
    const char *path; /* interned; NULL if there is no such place */
    uint32_t line;
} Moved;

/*
 * Looks for the lines that @hunk added, however they are indented, in the files that changed before
 * @later. They count only within a function of the same name, and only if they are there once.
 */
static Moved find_moved(const Reversal *reversal, const ChangedHunk *hunk, const Oid *later,
                        const GArray *edits)
{
    g_autoptr(GArray) changes = tree_changes(reversal->repo, &reversal->commit, later, NULL, NULL);
    g_autofree char *wanted = function_added_to(hunk);
    unsigned found = 0;
    Moved moved = { 0 };
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const char *path = g_array_index(changes, Change, i).new_path;
        g_autoptr(Blob) blob = path ? load_in(reversal->repo, later, edits, path) : NULL;
        g_autoptr(Source) source = NULL;
        for (uint32_t line = 1; blob && !blob->is_binary && line <= blob->line_count; line++) {
            if (!has_lines_at(blob, line, added_by(hunk)))
                continue;
            source = source ? source : source_new(path, blob->text);
            g_autofree char *function = function_of(source, line, hunk->lines.new_count);
            if (g_strcmp0(function, wanted) == 0) {
                found++;
                moved = (Moved){ g_intern_string(path), line };
            }
        }
    }
    return found == 1 ? moved : (Moved){ 0 };
}

static Slice indent_of(Slice line)
{
    return slice_head(line, line.len - slice_trim_start(line).len);
}

/*
 * Appends a @line that @hunk removed. It is indented as the added lines of its depth are in @now,
 * where they start at @first. With none of its depth, it keeps its distance from a shallower one.
 */
static void append_reindented(GString *text, Slice line, const ChangedHunk *hunk, const Blob *now,
                              uint32_t first)
{
    Slice was = slice_of(""), is = was;
    for (uint32_t i = 0; slice_trim(line).len && i < hunk->lines.new_count; i++) {
        Slice added = blob_line(hunk->file->new, hunk->lines.new_start + i);
        Slice indent = indent_of(added);
        if (slice_trim(added).len && indent.len >= was.len &&
            slice_equal(slice_head(line, indent.len), indent)) {
            was = indent;
            is = indent_of(blob_line(now, first + i));
        }
    }
    slice_append(text, is);
    slice_append(text, slice_skip(line, was.len));
    g_string_append_c(text, '\n');
}

static bool apply_where_moved(const Reversal *reversal, const ChangedHunk *hunk, const Oid *commit,
                              GArray *edits)
{
    if (hunk->file->is_whole || !hunk->lines.new_count)
        return false;
    Moved moved = find_moved(reversal, hunk, commit, edits);
    g_autoptr(Blob) now = moved.path ? load_in(reversal->repo, commit, edits, moved.path) : NULL;
    if (!now)
        return false;

    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t next = moved.line + hunk->lines.new_count;
    slice_append(text, lines_of(now, 1, moved.line - 1));
    for (Slice removed = removed_by(hunk); removed.len;)
        append_reindented(text, slice_cut(&removed, '\n'), hunk, now, moved.line);
    slice_append(text, lines_of(now, next, now->line_count + 1 - next));
    edits_set(edits, moved.path, &(Slice){ text->str, text->len }, commit);
    return true;
}

bool reversal_apply_moved(const Reversal *reversal, const GArray *set, const Oid *commit,
                          GArray *edits)
{
    for (unsigned i = 0; i < set->len; i++) {
        const ChangedHunk *hunk = reversal_hunk(reversal, g_array_index(set, unsigned, i));
        g_autoptr(GArray) alone = g_array_new(false, false, sizeof(ChangedHunk));
        if (!apply_to_file(reversal, g_array_append_vals(alone, hunk, 1), commit, edits) &&
            !apply_where_moved(reversal, hunk, commit, edits))
            return false;
    }
    return true;
}

FaultyHunk reversal_describe(const Reversal *reversal, unsigned index, const Oid *later)
{
    const ChangedHunk *hunk = reversal_hunk(reversal, index);
    const ChangedFile *file = hunk->file;
    FaultyHunk described = { g_strdup(path_in(reversal, file, later)), hunk->lines.new_start,
                             .diff = diff_of(hunk) };
    g_autoptr(Blob) now =
        file->is_whole ? NULL : load_in(reversal->repo, later, NULL, described.path);
    if (!now)
        return described;

    g_autoptr(GArray) drift = drift_of(file, now);
    g_autoptr(Source) source = source_new(described.path, now->text);
    bool is_intact = follow(&hunk->lines, drift, &described.line);
    described.line = CLAMP(described.line, 1, MAX(now->line_count, 1));
    if (!hunk->lines.new_count) {
        described.function =
            function_of(file->old_source, hunk->lines.old_start, hunk->lines.old_count);
    } else if (is_intact) {
        described.function = function_of(source, described.line, hunk->lines.new_count);
    } else {
        /* What now stands in their place may be any other function. */
        described.function = function_added_to(hunk);
        Moved moved = find_moved(reversal, hunk, later, NULL);
        if (moved.path) {
            g_free(described.path);
            described.path = g_strdup(moved.path);
            described.line = moved.line;
        }
    }
    return described;
}

static bool has_hunk(const Reversal *reversal, const ChangedHunk *wanted)
{
    for (unsigned i = 0; i < reversal->hunks->len; i++) {
        const ChangedHunk *hunk = reversal_hunk(reversal, i);
        if (hunk->file->path == wanted->file->path &&
            slice_equal(removed_by(hunk), removed_by(wanted)) &&
            slice_equal(added_by(hunk), added_by(wanted)))
            return true;
    }
    return false;
}

bool reversal_is_within(const Reversal *reversal, const GArray *set, const Reversal *other)
{
    for (unsigned i = 0; i < set->len; i++)
        if (!has_hunk(other, reversal_hunk(reversal, g_array_index(set, unsigned, i))))
            return false;
    return true;
}
