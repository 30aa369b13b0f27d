#include "ui/panes/diff_lines.h"

#include "git/blob.h"
#include "source/changed_words.h"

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
} Setting;

static void line_clear(void *line)
{
    g_free(((DiffLine *)line)->patch.text);
}

static DiffLines *diff_lines_new(void)
{
    DiffLines diff = { g_array_new(false, false, sizeof(DiffLine)),
                       g_array_new(false, false, sizeof(ColourSpan)) };
    g_array_set_clear_func(diff.lines, line_clear);
    return g_memdup2(&diff, sizeof diff);
}

void diff_lines_free(DiffLines *diff)
{
    g_array_unref(diff->lines);
    g_array_unref(diff->strokes);
    g_free(diff);
}

static DiffLine *line_at(DiffLines *diff, size_t index)
{
    return &g_array_index(diff->lines, DiffLine, index);
}

static DiffLine *add_line(DiffLines *diff, PatchLineKind kind, SourceLine source, Slice text)
{
    DiffLine line = { { kind, source, slice_dup(text) }, .first_stroke = diff->strokes->len };
    g_array_append_val(diff->lines, line);
    return line_at(diff, diff->lines->len - 1);
}

static void copy_line(DiffLines *diff, const PatchLine *line)
{
    add_line(diff, line->kind, line->source, slice_of(line->text));
}

static void add_context(Setting *setting, uint32_t end)
{
    GArray *strokes = setting->diff->strokes;
    for (; setting->shown < MIN(end, setting->blob->line_count + 1); setting->shown++) {
        Slice text = blob_line(setting->blob, setting->shown);
        DiffLine *line = add_line(setting->diff, PATCH_CONTEXT,
                                  (SourceLine){ setting->file, setting->shown }, text);
        text.len = strlen(line->patch.text); /* a NUL ends it */
        code_colour_line(setting->source, setting->shown, text, strokes);
        line->stroke_count = strokes->len - line->first_stroke;
    }
}

static void start_hunk(Setting *setting, uint32_t first, uint32_t changed)
{
    const Function *function =
        setting->source ? source_function_at(setting->source, changed) : NULL;
    g_autofree char *heading =
        g_strdup_printf("@@ -%u +%u @@%s%s%s", (uint32_t)(first + setting->shift), first,
                        function ? " " : "", function ? function->name : "", function ? "()" : "");
    add_line(setting->diff, PATCH_HUNK, (SourceLine){ setting->file, 0 }, slice_of(heading));
    setting->shown = first;
}

static void add_changed(Setting *setting, const PatchLine *line)
{
    bool is_added = line->kind == PATCH_ADDED;
    uint32_t at = (uint32_t)(line->source.line - (is_added ? 0 : setting->shift));
    uint32_t lead = at - MIN(at - 1, setting->context);
    if (setting->shown)
        add_context(setting, MIN(setting->shown + setting->context, at));
    if (lead > setting->shown)
        start_hunk(setting, lead, at);
    add_context(setting, at);

    copy_line(setting->diff, line);
    setting->shown += is_added;
    setting->shift += is_added ? -1 : 1;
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
    Setting setting = { diff, *file, blob, source, .context = context };
    for (const PatchLine *line = lines; line < lines + count; line++)
        if (line->kind == PATCH_ADDED || line->kind == PATCH_REMOVED)
            add_changed(&setting, line);
    if (setting.shown)
        add_context(&setting, setting.shown + context);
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

    g_autoptr(GArray) spans = changed_words(texts, removed, added);
    for (unsigned i = 0; i < spans->len; i++) {
        const WordSpan *span = &g_array_index(spans, WordSpan, i);
        DiffLine *line = line_at(diff, first + span->line);
        ColourSpan stroke = { span->start, span->end, looks[line->patch.kind].word_role };
        if (!line->stroke_count++)
            line->first_stroke = diff->strokes->len;
        g_array_append_val(diff->strokes, stroke);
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

DiffLines *diff_lines_of_patch(const GArray *patch)
{
    DiffLines *diff = diff_lines_new();
    for (unsigned i = 0; i < patch->len; i++)
        copy_line(diff, &g_array_index(patch, PatchLine, i));
    study_changes(diff, 0);
    return diff;
}

void diff_lines_format(const DiffLines *diff, size_t index, Row *out)
{
    const DiffLine *line = diff_lines_at(diff, index);
    Role role = looks[line->patch.kind].role;
    if (line->patch.source.line)
        row_printf(out, ROLE_MUTED, "%5u ", line->patch.source.line);
    row_add(out, role, slice_of(looks[line->patch.kind].mark));
    row_begin_body(out);
    row_add_spans(out, role, slice_of(line->patch.text),
                  line->stroke_count ? &g_array_index(diff->strokes, ColourSpan, line->first_stroke)
                                     : NULL,
                  line->stroke_count);
}

void diff_locate_line(const PatchLine *line, Place *out)
{
    if (line && line->source.line)
        *out = (Place){ .commit = line->source.file.commit,
                        .path = line->source.file.path,
                        .line = line->source.line };
}
