#include "similar/changed_words.h"

#include "git/blob.h"
#include "git/hunks.h"
#include "git/unfetched.h"
#include "similar/codebase.h"
#include "similar/terms.h"
#include "source/language.h"
#include "source/source.h"

/* These keep a sweep or a generated file from taking long. */
#define MOST_FILES 20
#define MOST_FIELD_BYTES (16 << 10)
#define MOST_OUTLINED_BYTES (256 << 10)

/* Finding a file that has changed takes about as long as comparing so many bytes of it. */
#define COST_OF_A_FILE (4 << 10)

ChangedWords *changed_words_new(void)
{
    ChangedWords *words = g_new0(ChangedWords, 1);
    for (ChangedField field = 0; field < CHANGED_FIELDS; field++)
        words->terms[field] = g_string_new(NULL);
    return words;
}

void changed_words_free(ChangedWords *words)
{
    for (ChangedField field = 0; field < CHANGED_FIELDS; field++)
        g_string_free(words->terms[field], true);
    g_free(words);
}

static void add_text(GString *terms, Slice text)
{
    if (terms->len < MOST_FIELD_BYTES)
        terms_append(terms, slice_head(text, MOST_FIELD_BYTES));
}

static void add_lines(GString *terms, const Blob *blob, uint32_t first, uint32_t count)
{
    for (uint32_t line = first; line < first + count; line++)
        add_text(terms, blob_line(blob, line));
}

static void add_functions(GString *terms, const char *path, const Blob *old, const GArray *hunks)
{
    if (old->text.len > MOST_OUTLINED_BYTES)
        return;
    g_autoptr(Source) source = source_new(path, old->text);
    const Function *last = NULL;
    for (unsigned i = 0; i < hunks->len; i++) {
        const Function *function =
            source_function_at(source, g_array_index(hunks, Hunk, i).old_start);
        if (function && function != last)
            add_text(terms, slice_of(function->name));
        last = function;
    }
}

static void add_code(ChangedWords *words, Repo *repo, const Change *change)
{
    g_autoptr(Blob) old = blob_load(repo, &change->old_blob, NULL);
    g_autoptr(Blob) new = old ? blob_load(repo, &change->new_blob, NULL) : NULL;
    if (!new)
        return;
    words->cost += (int64_t)MAX(old->text.len, new->text.len);
    g_autoptr(GArray) hunks = g_array_new(false, false, sizeof(Hunk));
    if (old->is_binary || new->is_binary ||
        !text_diff(old->text, new->text, DIFF_IGNORE_WHITE_SPACE, hunks, NULL))
        return;

    add_functions(words->terms[CHANGED_NAMES], change_path(change), old, hunks);
    for (unsigned i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        if (hunk->new_count)
            add_lines(words->terms[CHANGED_LINES], new, hunk->new_start, hunk->new_count);
        else
            add_lines(words->terms[CHANGED_LINES], old, hunk->old_start, hunk->old_count);
    }
}

ChangedWords *changed_words_read(Repo *repo, const Commit *commit, Job *job)
{
    ChangedWords *words = changed_words_new();
    g_autoptr(GArray) changes =
        commit->parent_count ? tree_changes(repo, commit_parent(commit, 0), &commit->oid, job, NULL)
                             : NULL;
    words->cost = COST_OF_A_FILE * (changes ? (int64_t)changes->len + 1 : 1);

    for (unsigned i = 0, files = 0; changes && i < changes->len && files < MOST_FILES; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        const char *path = change_path(change);
        if (path_is_vendored(path))
            continue;
        files++;
        g_autofree char *name = g_path_get_basename(path);
        Slice extensions = slice_of(name + (*name == '.'));
        add_text(words->terms[CHANGED_NAMES], slice_cut(&extensions, '.'));

        /* Only the text of code counts, tests included: a list of changes tells of every bug. */
        if (language_find(path, slice_of(""))->name && !change_is_passed_over(repo, change, job))
            add_code(words, repo, change);
    }
    return words;
}
