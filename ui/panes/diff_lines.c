#include "ui/panes/diff_lines.h"

#include "git/blob.h"
#include "source/changed_words.h"
#include "ui/panes/code.h"

typedef struct {
    Role role;
    char *text;
    size_t file; /* in the list of files, 1 + the index of the file's line in the patch */
} TextLine;

typedef struct {
    PatchLine patch;
    uint32_t first_span, span_count;
    uint32_t added, removed; /* how many lines, if this one names a file */
    bool is_repeat;          /* it names a file once more */
    const SuspectHunk *suspect;
} DiffLine;

struct DiffLines {
    GArray *text;  /* of TextLine */
    GArray *lines; /* of DiffLine */
    GArray *spans; /* of ColourSpan */
};

static const struct {
    const char *mark;
    Role role, word_role;
} looks[] = {
    [PATCH_FILE] = { "", ROLE_TITLE, ROLE_TITLE },
    [PATCH_HUNK] = { "", ROLE_DATE, ROLE_DATE },
    [PATCH_CONTEXT] = { " ", ROLE_TEXT, ROLE_TEXT },
    [PATCH_REMOVED] = { "-", ROLE_REMOVED, ROLE_REMOVED_WORD },
    [PATCH_ADDED] = { "+", ROLE_ADDED, ROLE_ADDED_WORD },
};

/* One file's changed lines, as they are being set among the lines of its new version. */
typedef struct {
    DiffLines *diff;
    FileVersion file;
    const Blob *blob;
    const Source *source;
    uint32_t context;
    uint32_t shown; /* the new version's first line that is not yet shown, or 0 at the start */
    int64_t shift;  /* an old number less the new one, from there on */
} FileDiff;

static void line_clear(void *line)
{
    g_free(((DiffLine *)line)->patch.text);
}

static void text_clear(void *line)
{
    g_free(((TextLine *)line)->text);
}

DiffLines *diff_lines_new(void)
{
    DiffLines diff = { g_array_new(false, false, sizeof(TextLine)),
                       g_array_new(false, false, sizeof(DiffLine)),
                       g_array_new(false, false, sizeof(ColourSpan)) };
    g_array_set_clear_func(diff.text, text_clear);
    g_array_set_clear_func(diff.lines, line_clear);
    return g_memdup2(&diff, sizeof diff);
}

void diff_lines_free(DiffLines *diff)
{
    g_array_unref(diff->text);
    g_array_unref(diff->lines);
    g_array_unref(diff->spans);
    g_free(diff);
}

static DiffLine *line_at(const DiffLines *diff, size_t index)
{
    return &g_array_index(diff->lines, DiffLine, index);
}

static DiffLine *add_line(DiffLines *diff, PatchLineKind kind, SourceLine source, Slice text)
{
    DiffLine line = { { kind, source, slice_dup(text) }, .first_span = diff->spans->len };
    g_array_append_val(diff->lines, line);
    return line_at(diff, diff->lines->len - 1);
}

static void copy_line(DiffLines *diff, const PatchLine *line)
{
    add_line(diff, line->kind, line->source, slice_of(line->text));
}

static void add_context(FileDiff *self, uint32_t end)
{
    GArray *spans = self->diff->spans;
    for (; self->shown < MIN(end, self->blob->line_count + 1); self->shown++) {
        Slice text = blob_line(self->blob, self->shown);
        DiffLine *line =
            add_line(self->diff, PATCH_CONTEXT, (SourceLine){ self->file, self->shown }, text);
        text.len = strlen(line->patch.text); /* a NUL ends it */
        code_colour_line(self->source, self->shown, text, spans);
        line->span_count = spans->len - line->first_span;
    }
}

static void start_hunk(FileDiff *self, uint32_t first, uint32_t changed)
{
    const Function *function = self->source ? source_function_at(self->source, changed) : NULL;
    g_autofree char *heading =
        g_strdup_printf("@@ -%u +%u @@%s%s%s", (uint32_t)(first + self->shift), first,
                        function ? " " : "", function ? function->name : "", function ? "()" : "");
    add_line(self->diff, PATCH_HUNK, (SourceLine){ self->file, 0 }, slice_of(heading));
    self->shown = first;
}

static void add_changed(FileDiff *self, const PatchLine *line)
{
    bool is_added = line->kind == PATCH_ADDED;
    uint32_t at = (uint32_t)(line->source.line - (is_added ? 0 : self->shift));
    uint32_t lead = at - MIN(at - 1, self->context);
    if (self->shown)
        add_context(self, MIN(self->shown + self->context, at));
    if (lead > self->shown)
        start_hunk(self, lead, at);
    add_context(self, at);

    copy_line(self->diff, line);
    self->shown += is_added;
    self->shift += is_added ? -1 : 1;
}

/* @lines start with the one that names the file. */
static bool add_file(DiffLines *diff, Repo *repo, const PatchLine *lines, size_t count,
                     uint32_t context, GError **error)
{
    copy_line(diff, lines);
    if (count == 1)
        return true;

    const FileVersion *file = &lines->source.file;
    g_autoptr(Blob) blob = blob_load(repo, &file->blob, error);
    if (!blob)
        return false;

    g_autoptr(Source) source = code_read(file->path, blob->text);
    FileDiff self = { diff, *file, blob, source, .context = context };
    for (const PatchLine *line = lines; line < lines + count; line++)
        if (line->kind == PATCH_ADDED || line->kind == PATCH_REMOVED)
            add_changed(&self, line);
    if (self.shown)
        add_context(&self, self.shown + context);
    return true;
}

static uint32_t count_run(DiffLines *diff, size_t first, PatchLineKind kind)
{
    uint32_t count = 0;
    while (first + count < diff->lines->len && line_at(diff, first + count)->patch.kind == kind)
        count++;
    return count;
}

static void mark_words(DiffLines *diff, size_t first, uint32_t removed, uint32_t added)
{
    g_autofree Slice *texts = g_new(Slice, removed + added);
    for (uint32_t i = 0; i < removed + added; i++)
        texts[i] = slice_of(line_at(diff, first + i)->patch.text);

    g_autoptr(GArray) words = changed_words(texts, removed, added);
    for (unsigned i = 0; i < words->len; i++) {
        const WordSpan *word = &g_array_index(words, WordSpan, i);
        DiffLine *line = line_at(diff, first + word->line);
        ColourSpan span = { word->start, word->end, looks[line->patch.kind].word_role };
        if (!line->span_count++)
            line->first_span = diff->spans->len;
        g_array_append_val(diff->spans, span);
    }
}

/* Marks the changed words of the lines from @first on, and counts each file's changed lines. */
static void study_changes(DiffLines *diff, size_t first)
{
    DiffLine *file = NULL;
    for (size_t at = first; at < diff->lines->len;) {
        uint32_t removed = count_run(diff, at, PATCH_REMOVED);
        uint32_t added = count_run(diff, at + removed, PATCH_ADDED);
        if (removed && added)
            mark_words(diff, at, removed, added);
        if (line_at(diff, at)->patch.kind == PATCH_FILE)
            file = line_at(diff, at);
        if (file) {
            file->added += added;
            file->removed += removed;
        }
        at += MAX(removed + added, 1);
    }
}

DiffLines *diff_lines_of_commit(Repo *repo, const Oid *commit, uint32_t context, Job *job,
                                GError **error)
{
    g_autoptr(GArray) patch = patch_of_commit(repo, commit, job, error);
    if (!patch)
        return NULL;

    g_autoptr(DiffLines) diff = diff_lines_new();
    for (size_t first = 0, end; first < patch->len; first = end) {
        end = first + 1;
        while (end < patch->len && g_array_index(patch, PatchLine, end).kind != PATCH_FILE)
            end++;

        size_t start = diff->lines->len;
        if (!job_step(job, "Reading the change", first, patch->len, error) ||
            !add_file(diff, repo, &g_array_index(patch, PatchLine, first), end - first, context,
                      error))
            return NULL;
        study_changes(diff, start);
    }
    return g_steal_pointer(&diff);
}

/* A hunk with its heading and its context, or else a file that has none. */
typedef struct {
    size_t file, first, end; /* indexes of lines */
    size_t rank;             /* among the suspects, of the best that it has */
    bool is_layout;
} ShownHunk;

static bool has_line(const SuspectHunk *suspect, const PatchLine *line)
{
    bool is_added = line->kind == PATCH_ADDED;
    uint32_t first = is_added ? suspect->lines.new_start : suspect->lines.old_start;
    uint32_t count = is_added ? suspect->lines.new_count : suspect->lines.old_count;
    return (is_added || line->kind == PATCH_REMOVED) && line->source.line >= first &&
           line->source.line < first + count;
}

/* @ranks are those of the suspects in the hunk's file, the best first. */
static void rank_hunk(const DiffLines *diff, ShownHunk *hunk, const GArray *suspects,
                      const GArray *ranks, const Place *kept)
{
    bool has_code = false, is_kept = false;
    hunk->rank = SIZE_MAX;
    for (size_t at = hunk->first; at < hunk->end; at++) {
        const PatchLine *line = &line_at(diff, at)->patch;
        is_kept |= line->source.file.path == kept->path && line->source.line == kept->line;
        if (line->kind == PATCH_CONTEXT || line->kind == PATCH_HUNK)
            continue;

        size_t rank = SIZE_MAX;
        for (unsigned i = 0; ranks && i < ranks->len && rank == SIZE_MAX; i++)
            if (has_line(suspect_hunk_at(suspects, g_array_index(ranks, size_t, i)), line))
                rank = g_array_index(ranks, size_t, i);
        hunk->rank = MIN(hunk->rank, rank);
        has_code |= rank == SIZE_MAX || !suspect_hunk_at(suspects, rank)->is_layout;
    }
    hunk->is_layout = hunk->first < hunk->end && !has_code && !is_kept;
}

/* From each path to a GArray of size_t. */
static GHashTable *ranks_by_file(const GArray *suspects)
{
    GHashTable *files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (size_t rank = 0; rank < suspects->len; rank++) {
        char *path = (char *)suspect_hunk_at(suspects, rank)->commit_path;
        if (!g_hash_table_contains(files, path))
            g_hash_table_insert(files, path, g_array_new(false, false, sizeof(size_t)));
        g_array_append_val(g_hash_table_lookup(files, path), rank);
    }
    return files;
}

static bool is_kind(const DiffLines *diff, size_t index, PatchLineKind kind)
{
    return index < diff->lines->len && line_at(diff, index)->patch.kind == kind;
}

static int by_suspicion(const void *left, const void *right)
{
    const ShownHunk *one = left, *other = right;
    if (one->is_layout != other->is_layout)
        return COMPARE(one->is_layout, other->is_layout);
    return COMPARE(one->rank, other->rank);
}

static GArray *rank_hunks(const DiffLines *diff, const GArray *suspects, const Place *kept)
{
    g_autoptr(GHashTable) files = ranks_by_file(suspects);
    GArray *hunks = g_array_new(false, false, sizeof(ShownHunk));
    for (ShownHunk hunk = { 0 }; hunk.end < diff->lines->len;) {
        if (is_kind(diff, hunk.end, PATCH_FILE))
            hunk.file = hunk.end++;
        hunk.first = hunk.end;
        hunk.end += is_kind(diff, hunk.end, PATCH_HUNK);
        while (hunk.end < diff->lines->len && !is_kind(diff, hunk.end, PATCH_FILE) &&
               !is_kind(diff, hunk.end, PATCH_HUNK))
            hunk.end++;
        const char *path = line_at(diff, hunk.file)->patch.source.file.path;
        rank_hunk(diff, &hunk, suspects, g_hash_table_lookup(files, path), kept);
        g_array_append_val(hunks, hunk);
    }
    g_array_sort(hunks, by_suspicion);
    return hunks;
}

static void append_copy(GArray *lines, DiffLine line, const SuspectHunk *suspect)
{
    line.patch.text = g_strdup(line.patch.text);
    line.suspect = suspect;
    g_array_append_val(lines, line);
}

size_t diff_lines_order(DiffLines *diff, const GArray *suspects, bool folds, const Place *kept)
{
    g_autoptr(GArray) hunks = rank_hunks(diff, suspects, kept);
    GArray *lines = g_array_new(false, false, sizeof(DiffLine));
    g_array_set_clear_func(lines, line_clear);
    size_t layout = 0, file = SIZE_MAX;
    for (unsigned i = 0; i < hunks->len; i++) {
        const ShownHunk *hunk = &g_array_index(hunks, ShownHunk, i);
        bool is_foldable = hunk->is_layout && !g_array_index(hunks, ShownHunk, 0).is_layout;
        layout += is_foldable;
        if (is_foldable && folds)
            continue;

        if (hunk->file != file)
            append_copy(lines, *line_at(diff, hunk->file), NULL);
        file = hunk->file;
        line_at(diff, file)->is_repeat = true;
        for (size_t at = hunk->first; at < hunk->end; at++)
            append_copy(lines, *line_at(diff, at), suspect_hunk_at(suspects, hunk->rank));
    }
    g_array_unref(diff->lines);
    diff->lines = lines;
    return layout;
}

const SuspectHunk *diff_lines_suspect(const DiffLines *diff, size_t row)
{
    return row < diff->text->len ? NULL : line_at(diff, row - diff->text->len)->suspect;
}

void diff_lines_add_patch(DiffLines *diff, const GArray *patch)
{
    g_assert(!diff->lines->len);
    for (unsigned i = 0; i < patch->len; i++)
        copy_line(diff, &g_array_index(patch, PatchLine, i));
    study_changes(diff, 0);
}

void diff_lines_take_patch(DiffLines *diff, DiffLines *other)
{
    DiffLines old = { other->text, diff->lines, diff->spans };
    *diff = (DiffLines){ diff->text, other->lines, other->spans };
    *other = old;
    diff_lines_free(other);
}

void diff_lines_add_text(DiffLines *diff, Role role, Slice text)
{
    g_array_append_vals(diff->text, &((TextLine){ role, slice_dup(text) }), 1);
}

/* One file needs no list. */
void diff_lines_add_files(DiffLines *diff)
{
    size_t start = diff->text->len, added = 0, removed = 0;
    for (size_t i = 0; i < diff->lines->len; i++) {
        const DiffLine *line = line_at(diff, i);
        if (line->is_repeat)
            continue;
        if (line->patch.kind == PATCH_FILE)
            g_array_append_vals(diff->text,
                                &((TextLine){ ROLE_TEXT, g_strdup(line->patch.text), i + 1 }), 1);
        added += line->added;
        removed += line->removed;
    }

    size_t files = diff->text->len - start;
    if (files < 2) {
        g_array_set_size(diff->text, (unsigned)start);
        return;
    }
    g_autofree char *total = g_strdup_printf("%zu files, %zu line%s added and %zu removed", files,
                                             added, text_plural(added), removed);
    diff_lines_add_text(diff, ROLE_MUTED, slice_of(total));
    diff_lines_add_text(diff, ROLE_TEXT, slice_of(""));
}

size_t diff_lines_count(const DiffLines *diff)
{
    return diff->text->len + diff->lines->len;
}

size_t diff_lines_count_text(const DiffLines *diff)
{
    return diff->text->len;
}

static const TextLine *text_at(const DiffLines *diff, size_t row)
{
    g_assert(row < diff_lines_count(diff));
    return row < diff->text->len ? &g_array_index(diff->text, TextLine, row) : NULL;
}

const PatchLine *diff_lines_at(const DiffLines *diff, size_t row)
{
    return text_at(diff, row) ? NULL : &line_at(diff, row - diff->text->len)->patch;
}

size_t diff_lines_listed_file(const DiffLines *diff, size_t row)
{
    const TextLine *text = text_at(diff, row);
    return text && text->file ? diff->text->len + text->file - 1 : 0;
}

bool diff_lines_starts_part(const DiffLines *diff, size_t row)
{
    const TextLine *text = text_at(diff, row);
    return text ? text->role == ROLE_HEADING : diff_lines_at(diff, row)->kind == PATCH_HUNK;
}

static void add_count(Row *out, Role role, char sign, uint32_t count)
{
    g_autofree char *text = count ? g_strdup_printf("%c%u", sign, count) : g_strdup("");
    row_printf(out, role, "%5s ", text);
}

void diff_lines_format(const DiffLines *diff, size_t row, Row *out)
{
    const TextLine *text = text_at(diff, row);
    if (text && text->file) {
        add_count(out, ROLE_ADDED, '+', line_at(diff, text->file - 1)->added);
        add_count(out, ROLE_REMOVED, '-', line_at(diff, text->file - 1)->removed);
        row_begin_body(out);
    }
    if (text) {
        row_add(out, text->role, slice_of(text->text));
        return;
    }

    const DiffLine *line = line_at(diff, row - diff->text->len);
    Role role = looks[line->patch.kind].role;
    if (line->patch.source.line)
        row_printf(out, ROLE_MUTED, "%5u ", line->patch.source.line);
    row_add(out, role, slice_of(looks[line->patch.kind].mark));
    row_begin_body(out);
    row_add_spans(out, role, slice_of(line->patch.text),
                  line->span_count ? &g_array_index(diff->spans, ColourSpan, line->first_span)
                                   : NULL,
                  line->span_count);
}

void diff_lines_locate(const DiffLines *diff, size_t row, Place *out)
{
    const PatchLine *line = diff_lines_at(diff, row);
    if (line && line->source.line)
        *out = place_of_line(&line->source);
}
