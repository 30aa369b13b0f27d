#include "git/layout.h"

#include "base/folder.h"
#include "git/internal.h"

#include <glib/gstdio.h>

char *layout_read(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL)
               ? text
               : g_strdup("");
}

GHashTable *layout_parse_commits(const char *text)
{
    GHashTable *commits = oid_table_new(g_free, NULL);
    for (Slice rest = slice_of(text); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        Oid commit;
        if (oid_parse(slice_trim(slice_cut(&line, '#')), &commit))
            g_hash_table_add(commits, g_memdup2(&commit, sizeof commit));
    }
    return commits;
}

static void add_folder(GPtrArray *folders, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    if (real && !g_ptr_array_find_with_equal_func(folders, real, g_str_equal, NULL))
        g_ptr_array_add(folders, g_steal_pointer(&real));
}

/* libgit2 follows a relative alternate only from the repository's own folder. */
GPtrArray *layout_object_folders(const char *objects)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    add_folder(folders, objects);
    for (unsigned i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autofree char *text = layout_read(folder, "info/alternates");
        for (Slice rest = slice_of(text); rest.len;) {
            g_autofree char *name = slice_dup(slice_trim(slice_cut(&rest, '\n')));
            g_autofree char *path = g_build_filename(*name == '/' ? "/" : folder, name, NULL);
            if (*name && *name != '#')
                add_folder(folders, path);
        }
    }
    return folders;
}

bool layout_is_partial(const GPtrArray *object_folders)
{
    for (unsigned i = 0; i < object_folders->len; i++) {
        g_autofree char *packs = g_build_filename(object_folders->pdata[i], "pack", NULL);
        g_autoptr(GPtrArray) promises = folder_list(packs, ".promisor", NULL);
        if (promises && promises->len)
            return true;
    }
    return false;
}

/* The folder that git's safe.directory has to name: the nearest that holds .git, or else itself. */
static char *top_folder(const char *directory)
{
    char *folder = g_strdup(directory);
    for (;;) {
        g_autofree char *marker = g_build_filename(folder, ".git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return folder;

        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
        if (g_str_equal(folder, child)) {
            g_free(folder);
            return g_strdup(directory);
        }
    }
}

void layout_explain_refusal(const char *directory, GError **error)
{
    const git_error *last = git_error_last();
    g_autofree char *cause = g_ascii_strdown(last ? last->message : "", -1);
    g_autofree char *top = top_folder(directory);
    g_autofree char *quoted = g_shell_quote(top);

    if (strstr(cause, "objectformat") || strstr(cause, "object format"))
        error_set(error, ERROR_FAILED,
                  "%s names its objects by SHA-256, which libgit2 cannot read; use a SHA-1 mirror",
                  top);
    else if (strstr(cause, "refstorage"))
        error_set(error, ERROR_FAILED,
                  "%s keeps its refs in reftable format, which libgit2 cannot read; "
                  "clone it with --ref-format=files",
                  top);
    else if (strstr(cause, "safe.directory") || strstr(cause, "not owned"))
        error_set(error, ERROR_FAILED,
                  "%s belongs to another user; if you trust them, run: "
                  "git config --global --add safe.directory %s",
                  top, quoted);
    else
        error_from_git(error, "cannot open the repository at %s", directory);
}
