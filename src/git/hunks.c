#include "git/hunks.h"

#include "git/blob.h"
#include "git/internal.h"

#include <git2/sys/odb_backend.h>
#include <git2/sys/repository.h>

/*
 * Comparing is most of what tracing costs, and two versions of a file mostly differ in a small
 * part. So the equal start and end are dropped first, and libgit2 sees only the window between.
 *
 * git_diff_buffers() would take the SHA-1 of each window, which costs more than comparing it.
 * Instead the two windows are served as blobs, under made-up names, by an object store that holds
 * nothing else. It has no settings either, or libgit2 would read the user's for every comparison.
 */

#define TRIM_BLOCK 1024

/* Equal text that is kept before the first difference, for a hunk to slide to a better place. */
#define SLIDE_MARGIN 4096

typedef struct {
    git_odb_backend backend; /* first, since libgit2 hands it back */
    Slice old, new;
    uint32_t lines_before;
    GArray *hunks;
} Window;

static const git_oid old_name = { .id = { 1 } }, new_name = { .id = { 2 } };

/* git drops the end just so, in whole blocks and back to a line feed, which can shift a hunk. */
static void trim_end(Window *window)
{
    const char *old_end = window->old.data + window->old.len;
    const char *new_end = window->new.data + window->new.len;
    size_t equal = 0, most = MIN(window->old.len, window->new.len);
    while (equal + TRIM_BLOCK <= most &&
           memcmp(old_end - equal - TRIM_BLOCK, new_end - equal - TRIM_BLOCK, TRIM_BLOCK) == 0)
        equal += TRIM_BLOCK;

    Slice dropped = { old_end - equal, equal };
    slice_cut(&dropped, '\n');
    window->old.len -= dropped.len;
    window->new.len -= dropped.len;
}

static void trim_start(Window *window)
{
    size_t equal = 0, most = MIN(window->old.len, window->new.len);
    while (equal + TRIM_BLOCK <= most &&
           memcmp(window->old.data + equal, window->new.data + equal, TRIM_BLOCK) == 0)
        equal += TRIM_BLOCK;

    const char *start = window->old.data, *end = start + equal - MIN(equal, SLIDE_MARGIN);
    for (const char *feed; (feed = memchr(start, '\n', (size_t)(end - start))); start = feed + 1)
        window->lines_before++;

    size_t dropped = (size_t)(start - window->old.data);
    window->old = slice_skip(window->old, dropped);
    window->new = slice_skip(window->new, dropped);
}

static int serve(void **data, size_t *size, git_object_t *type, git_odb_backend *backend,
                 const git_oid *name)
{
    const Window *window = (const Window *)backend;
    Slice text = git_oid_equal(name, &old_name) ? window->old : window->new;
    *data = git_odb_backend_data_alloc(backend, text.len + 1);
    if (!*data)
        return GIT_ERROR;

    memcpy(*data, text.data, text.len);
    *size = text.len;
    *type = GIT_OBJECT_BLOB;
    return 0;
}

static void keep_backend(git_odb_backend *backend G_GNUC_UNUSED)
{
}

static int collect_hunk(const git_diff_delta *delta G_GNUC_UNUSED, const git_diff_hunk *found,
                        void *data)
{
    /* A unified diff gives an empty side the number of the line before it. */
    const Window *window = data;
    Hunk hunk = {
        window->lines_before + (uint32_t)found->old_start + (found->old_lines == 0),
        (uint32_t)found->old_lines,
        window->lines_before + (uint32_t)found->new_start + (found->new_lines == 0),
        (uint32_t)found->new_lines,
    };
    g_array_append_val(window->hunks, hunk);
    return 0;
}

bool text_diff(Slice old, Slice new, DiffMode mode, GArray *hunks, GError **error)
{
    Window window = {
        .backend = { .version = GIT_ODB_BACKEND_VERSION, .read = serve, .free = keep_backend },
        .old = old,
        .new = new,
        .hunks = hunks,
    };
    trim_end(&window);
    trim_start(&window);

    /* The indent heuristic is git's default, and decides which of two equal lines is the new one.
     */
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.context_lines = 0;
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    if (mode == DIFF_IGNORE_WHITE_SPACE)
        options.flags |= GIT_DIFF_IGNORE_WHITESPACE;

    g_autoptr(git_odb) odb = NULL;
    g_autoptr(git_repository) store = NULL;
    g_autoptr(git_config) no_settings = NULL;
    g_autoptr(git_blob) old_blob = NULL;
    g_autoptr(git_blob) new_blob = NULL;
    return (git_odb_new(&odb) == 0 && git_odb_add_backend(odb, &window.backend, 1) == 0 &&
            git_repository_wrap_odb(&store, odb) == 0 && git_config_new(&no_settings) == 0 &&
            git_repository_set_config(store, no_settings) == 0 &&
            git_blob_lookup(&old_blob, store, &old_name) == 0 &&
            git_blob_lookup(&new_blob, store, &new_name) == 0 &&
            git_diff_blobs(old_blob, NULL, new_blob, NULL, &options, NULL, NULL, collect_hunk, NULL,
                           &window) == 0) ||
           error_from_git(error, "cannot compare two versions of a file");
}

/* Comparing two blobs, and reading the result. */

/* The length of the hunk between two binary files: more lines than any has. */
#define EVERY_LINE (UINT32_MAX / 2)

static bool load_if_set(Repo *repo, const Oid *oid, git_blob **blob, GError **error)
{
    return !oid_is_set(oid) || (*blob = repo_lookup(repo, oid, GIT_OBJECT_BLOB, error));
}

static size_t size_of(uint32_t count)
{
    return sizeof(Hunks) + count * sizeof(Hunk);
}

static MemoKind kind_for(DiffMode mode)
{
    return mode == DIFF_EXACT ? MEMO_HUNKS : MEMO_HUNKS_SANS_SPACE;
}

static const Hunks *compare(Repo *repo, const Oid *old_oid, Slice old, const Oid *new_oid,
                            Slice new, DiffMode mode, GError **error)
{
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Hunk));
    bool is_old_binary = bytes_are_binary(old), is_new_binary = bytes_are_binary(new);
    if (is_old_binary && is_new_binary)
        g_array_append_vals(list, &((Hunk){ 1, EVERY_LINE, 1, EVERY_LINE }), 1);
    else if (!text_diff(old, new, mode, list, error))
        return NULL;

    g_autofree Hunks *hunks = g_malloc0(size_of(list->len));
    hunks->count = list->len;
    hunks->is_binary = is_old_binary || is_new_binary;
    if (list->len)
        memcpy(hunks->items, list->data, list->len * sizeof(Hunk));
    return memo_remember(repo, kind_for(mode), old_oid, new_oid,
                         (Slice){ (const char *)hunks, size_of(hunks->count) });
}

const Hunks *hunks_between(Repo *repo, const Oid *old_oid, const Oid *new_oid, DiffMode mode,
                           GError **error)
{
    const Hunks *known = memo_recall(repo, kind_for(mode), old_oid, new_oid);
    if (known)
        return known;

    g_autoptr(git_blob) old = NULL;
    g_autoptr(git_blob) new = NULL;
    if (!load_if_set(repo, old_oid, &old, error) || !load_if_set(repo, new_oid, &new, error))
        return NULL;
    return compare(repo, old_oid, bytes_of_blob(old), new_oid, bytes_of_blob(new), mode, error);
}

const Hunks *hunks_of_texts(Repo *repo, const Oid *old, Slice old_text, const Oid *new,
                            Slice new_text, GError **error)
{
    const Hunks *known = memo_recall(repo, MEMO_HUNKS, old, new);
    return known ? known : compare(repo, old, old_text, new, new_text, DIFF_EXACT, error);
}

/* The last hunk that starts at or before @line of one side, or NULL. */
static const Hunk *last_before(const Hunks *hunks, uint32_t line, bool on_new_side)
{
    uint32_t low = 0, high = hunks->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const Hunk *hunk = &hunks->items[middle];
        if ((on_new_side ? hunk->new_start : hunk->old_start) <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &hunks->items[low - 1] : NULL;
}

const Hunk *hunks_adding(const Hunks *hunks, uint32_t line)
{
    const Hunk *hunk = last_before(hunks, line, true);
    return hunk && line < hunk->new_start + hunk->new_count ? hunk : NULL;
}

const Hunk *hunks_removing(const Hunks *hunks, uint32_t line)
{
    const Hunk *hunk = last_before(hunks, line, false);
    return hunk && line < hunk->old_start + hunk->old_count ? hunk : NULL;
}

Stretch hunks_stretch_at(const Hunks *hunks, uint32_t line)
{
    const Hunk *hunk = last_before(hunks, line, true);
    const Hunk *next = hunk ? hunk + 1 : hunks->items;
    uint32_t end = next < hunks->items + hunks->count ? next->new_start : UINT32_MAX;
    if (!hunk)
        return (Stretch){ 1, end, false, 1 };

    uint32_t added_end = hunk->new_start + hunk->new_count;
    return line < added_end ? (Stretch){ hunk->new_start, added_end, true, 0 }
                            : (Stretch){ added_end, end, false, hunk->old_start + hunk->old_count };
}

uint32_t hunks_old_line(const Hunks *hunks, uint32_t line)
{
    Stretch stretch = hunks_stretch_at(hunks, line);
    return stretch.is_added ? 0 : line - stretch.first + stretch.old_first;
}
