/*
 * Comparing is most of what tracing costs, and two versions of a file mostly differ in a small
 * part. So the equal start and end are dropped first, and libgit2 sees only the window between.
 *
 * git_diff_buffers() would take the SHA-1 of each window, which costs more than comparing it.
 * Instead the two windows are served as blobs, under made-up names, by an object store that holds
 * nothing else.
 */
#include "git/text_diff.h"

#include "git/internal.h"

#include <git2/sys/odb_backend.h>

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
    g_autoptr(git_blob) old_blob = NULL;
    g_autoptr(git_blob) new_blob = NULL;
    return (git_odb_new(&odb) == 0 && git_odb_add_backend(odb, &window.backend, 1) == 0 &&
            git_repository_wrap_odb(&store, odb) == 0 &&
            git_blob_lookup(&old_blob, store, &old_name) == 0 &&
            git_blob_lookup(&new_blob, store, &new_name) == 0 &&
            git_diff_blobs(old_blob, NULL, new_blob, NULL, &options, NULL, NULL, collect_hunk, NULL,
                           &window) == 0) ||
           error_from_git(error, "cannot compare two versions of a file");
}
