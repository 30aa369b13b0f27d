#include "git/tree_edit.h"

#include "git/internal.h"

static int compare_paths(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

GTree *tree_edits_new(void)
{
    return g_tree_new_full(compare_paths, NULL, g_free, g_free);
}

void tree_edits_set(GTree *edits, const char *path, TreeEntry entry)
{
    g_tree_replace(edits, g_strdup(path), g_memdup2(&entry, sizeof entry));
}

/* A folder's name gets a slash, which also gives the order that git keeps entries in. */
static bool read_entries(Repo *repo, const Oid *oid, GTree *entries, GError **error)
{
    g_autoptr(git_tree) tree = repo_lookup(repo, oid, GIT_OBJECT_TREE, error);
    for (size_t i = 0; tree && i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        git_filemode_t mode = git_tree_entry_filemode(entry);
        g_autofree char *name =
            g_strconcat(git_tree_entry_name(entry), mode == GIT_FILEMODE_TREE ? "/" : "", NULL);
        tree_edits_set(entries, name, (TreeEntry){ mode, *from_git(git_tree_entry_id(entry)) });
    }
    return tree != NULL;
}

/* git keeps no empty folder, so for one the result is not set. */
static Oid write_entries(Repo *repo, GTree *entries)
{
    g_autoptr(GString) content = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(entries); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        const TreeEntry *entry = g_tree_node_value(node);
        if (!oid_is_set(&entry->oid))
            continue;
        g_string_append_printf(content, "%o %.*s", entry->mode, (int)strcspn(name, "/"), name);
        slice_append(g_string_append_c(content, '\0'), oid_slice(&entry->oid));
    }
    return content->len ? made_add(repo->made, GIT_OBJECT_TREE, slice_of_string(content))
                        : (Oid){ 0 };
}

/* Makes the edits from *@next on whose paths start with @folder, and moves *@next past them. */
static bool edit_folder(Repo *repo, Oid *tree, Slice folder, GTreeNode **next, GError **error)
{
    g_autoptr(GTree) entries = tree_edits_new();
    if (oid_is_set(tree) && !read_entries(repo, tree, entries, error))
        return false;

    while (*next && strncmp(g_tree_node_key(*next), folder.data, folder.len) == 0) {
        const char *path = g_tree_node_key(*next), *slash = strchr(path + folder.len, '/');
        if (!slash) {
            tree_edits_set(entries, path + folder.len, *(TreeEntry *)g_tree_node_value(*next));
            *next = g_tree_node_next(*next);
            continue;
        }

        Slice inner = { path, (size_t)(slash + 1 - path) };
        g_autofree char *name = slice_dup(slice_skip(inner, folder.len));
        const TreeEntry *old = g_tree_lookup(entries, name);
        TreeEntry entry = old ? *old : (TreeEntry){ .mode = GIT_FILEMODE_TREE };
        if (!edit_folder(repo, &entry.oid, inner, next, error))
            return false;
        tree_edits_set(entries, name, entry);
    }
    *tree = write_entries(repo, entries);
    return true;
}

bool tree_edit(Repo *repo, Oid *tree, GTree *edits, GError **error)
{
    GTreeNode *first = g_tree_node_first(edits);
    if (!edit_folder(repo, tree, slice_of(""), &first, error))
        return false;
    if (!oid_is_set(tree))
        *tree = made_add(repo->made, GIT_OBJECT_TREE, slice_of(""));
    return true;
}
