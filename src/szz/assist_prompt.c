#include "szz/assist_prompt.h"

#include "base/secrets.h"
#include "szz/blind.h"

#define MOST_MESSAGE_BYTES ((size_t)3072)
#define MOST_PATCH_BYTES ((size_t)4096)
#define MOST_LIST_BYTES ((size_t)8192)
#define MOST_LINE_BYTES ((size_t)300)
#define OWN_WORDS_BYTES ((size_t)1024) /* with a path */

G_STATIC_ASSERT(MOST_MESSAGE_BYTES + MOST_PATCH_BYTES + MOST_LIST_BYTES + OWN_WORDS_BYTES <=
                MOST_PROMPT_BYTES);

/* The items of a list from @first up to, but without, @end. */
typedef struct {
    unsigned first, end;
} Window;

/* Valid UTF-8 of at most @most bytes, so that encoding a prompt does not make it longer. */
static char *cut_text(Slice text, size_t most)
{
    char *valid = g_utf8_make_valid(text.len ? text.data : "", (gssize)text.len);
    if (strlen(valid) > most)
        *g_utf8_find_prev_char(valid, valid + most + 1) = '\0';
    return valid;
}

GPtrArray *prompt_sendable_lines(const Blob *blob)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autoptr(GString) masked = g_string_new(NULL);
    for (uint32_t number = 1; number <= blob->line_count; number++) {
        secret_masker_line(masker, blob_line(blob, number), g_string_truncate(masked, 0));
        g_ptr_array_add(lines, cut_text(slice_of_string(masked), MOST_LINE_BYTES));
    }
    return lines;
}

/*
 * Lends the text of @line as it may be sent. Its whole file is masked, and kept in @files, since a
 * hunk may start in the middle of a private key.
 */
static const char *sendable_line(Repo *repo, GHashTable *files, const SourceLine *line,
                                 GError **error)
{
    GPtrArray *lines = g_hash_table_lookup(files, &line->file.blob);
    if (!lines) {
        g_autoptr(Blob) blob = blob_load(repo, &line->file.blob, error);
        if (!blob)
            return NULL;
        lines = prompt_sendable_lines(blob);
        g_hash_table_insert(files, (Oid *)&line->file.blob, lines);
    }
    return line->line <= lines->len ? lines->pdata[line->line - 1] : "";
}

static char *patch_text(Repo *repo, const GArray *patch, GError **error)
{
    static const char *const signs[] = { [PATCH_FILE] = "File: ",
                                         [PATCH_HUNK] = "",
                                         [PATCH_CONTEXT] = " ",
                                         [PATCH_REMOVED] = "-",
                                         [PATCH_ADDED] = "+" };
    g_autoptr(GHashTable) files = oid_table_new(NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GString) out = g_string_new(NULL);
    for (unsigned i = 0; i < patch->len && out->len < MOST_PATCH_BYTES; i++) {
        const PatchLine *line = &g_array_index(patch, PatchLine, i);
        const char *text =
            line->source.line ? sendable_line(repo, files, &line->source, error) : line->text;
        if (!text)
            return NULL;
        g_string_append_printf(out, "%s%s\n", signs[line->kind], text);
    }
    return g_strchomp(cut_text(slice_of_string(out), MOST_PATCH_BYTES));
}

char *prompt_briefing(Repo *repo, const char *message, const GArray *patch, GError **error)
{
    g_autofree char *change = patch_text(repo, patch, error);
    if (!change)
        return NULL;

    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autofree char *masked = secret_masker_text(masker, message);
    g_autofree char *blind = message_blind_phrases(masked);
    g_autofree char *words = cut_text(slice_of(blind), MOST_MESSAGE_BYTES);
    return g_strdup_printf("A commit fixed a bug. Help to find the code that caused the bug, which "
                           "need not be the code that the commit changed.\n\n"
                           "The commit's message:\n%s\n\nThe start of its change:\n%s\n\n",
                           words, change);
}

/* Grows from item @focus, to each side in turn, while the items fit. */
static Window fit_window(const GPtrArray *items, unsigned focus)
{
    Window window = { focus, focus };
    for (size_t size = 0; window.first > 0 || window.end < items->len;) {
        bool grows_down = window.end < items->len &&
                          (window.first == 0 || window.end - focus <= focus - window.first);
        const char *item = items->pdata[grows_down ? window.end : window.first - 1];
        g_autofree char *as_sent = g_utf8_make_valid(item, -1);
        size += strlen(as_sent) + 1;
        if (size > MOST_LIST_BYTES)
            break;
        window.end += grows_down;
        window.first -= !grows_down;
    }
    return window;
}

static char *compose(const char *briefing, const char *heading, const char *path,
                     const GPtrArray *items, Window window, const char *question)
{
    GString *out = g_string_new(briefing);
    g_autofree char *name = cut_text(slice_of(path), MOST_LINE_BYTES);
    g_string_append_printf(out, "%s %s before the fix", heading, name);
    if (window.end - window.first < items->len)
        g_string_append_printf(out, " (%u of %u)", window.end - window.first, items->len);
    g_string_append(out, ":\n");

    for (unsigned i = window.first; i < window.end; i++)
        g_string_append_printf(out, "%s\n", (const char *)items->pdata[i]);
    g_string_append_printf(out, "\n%s", question);
    return g_string_free(out, false);
}

char *prompt_for_file(const char *briefing, const GPtrArray *paths)
{
    return compose(briefing, "Files of", "the project", paths, fit_window(paths, 0),
                   "Which one file most likely caused the bug? It need not be listed. "
                   "End your reply with a line of the form\n" ANSWER_MARK " path");
}

char *prompt_for_function(const char *briefing, const char *path, const GPtrArray *names,
                          unsigned focus)
{
    return compose(briefing, "Functions of", path, names, fit_window(names, focus),
                   "Which one function most likely caused the bug? "
                   "End your reply with a line of the form\n" ANSWER_MARK " name");
}

char *prompt_for_lines(const char *briefing, const char *path, GArray *lines, unsigned focus)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < lines->len; i++) {
        const ShownLine *line = &g_array_index(lines, ShownLine, i);
        g_ptr_array_add(rows, g_strdup_printf("%u: %s", line->number, line->text));
    }

    Window window = fit_window(rows, focus);
    g_array_remove_range(g_array_set_size(lines, window.end), 0, window.first);
    return compose(briefing, "Lines of", path, rows, window,
                   "Which few of these lines most likely caused the bug? "
                   "End your reply with a line of the form\n" ANSWER_MARK " number, number");
}
