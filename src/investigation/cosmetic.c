#include "investigation/cosmetic.h"

#include "git/blob.h"
#include "szz/code.h"
#include "szz/gist.h"

static size_t indentation(const Blob *blob, uint32_t line)
{
    Slice text = blob_line(blob, line);
    return text.len - slice_trim_start(text).len;
}

/* In Python, and for a preprocessor, layout is meaning: the same tokens must start the same lines.
 */
static bool has_same_layout(Code old, const Blob *old_blob, Code new, const Blob *new_blob,
                            bool of_all)
{
    for (size_t i = 0; i < old.count; i++) {
        bool was_first = !i || old.items[i - 1].line != old.items[i].line;
        bool is_first = !i || new.items[i - 1].line != new.items[i].line;
        bool matters =
            of_all ||
            (i && slice_starts(slice_trim_start(blob_line(old_blob, old.items[i - 1].line)), "#"));
        if (matters && was_first != is_first)
            return false;
        if (of_all && is_first &&
            indentation(old_blob, old.items[i].line) != indentation(new_blob, new.items[i].line))
            return false;
    }
    return true;
}

static bool has_same_tokens(const char *path, const Blob *old_blob, const Blob *new_blob)
{
    g_autoptr(Source) old = source_new(path, old_blob->text);
    g_autoptr(Source) new = source_new(path, new_blob->text);
    const char *language = source_language(old);
    if (!language)
        return false;

    g_autoptr(GArray) old_tokens = code_collect(old);
    g_autoptr(GArray) new_tokens = code_collect(new);
    Code before = { (const Token *)(void *)old_tokens->data, old_tokens->len };
    Code after = { (const Token *)(void *)new_tokens->data, new_tokens->len };
    bool is_free_form = g_strv_contains(
        (const char *const[]){ "C", "C++", "C#", "Java", "Rust", "PHP", NULL }, language);
    return code_equal(before, after) &&
           has_same_layout(before, old_blob, after, new_blob, !is_free_form);
}

bool commit_is_cosmetic(Repo *repo, const Oid *commit, bool *is_cosmetic, Job *job, GError **error)
{
    g_autoptr(GArray) changes = gist_changes(repo, commit, job, error);

    /* A change to a submodule lists no file. */
    *is_cosmetic = changes && changes->len;
    for (unsigned i = 0; *is_cosmetic && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        *is_cosmetic = change->old_path == change->new_path &&
                       !oid_equal(&change->old_blob, &change->new_blob);
    }

    for (unsigned i = 0; *is_cosmetic && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        g_autoptr(Blob) old = blob_load(repo, &change->old_blob, error);
        g_autoptr(Blob) new = old ? blob_load(repo, &change->new_blob, error) : NULL;
        if (!new)
            return false;
        *is_cosmetic = has_same_tokens(change->new_path, old, new);
    }
    return changes != NULL;
}
