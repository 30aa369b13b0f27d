#include "git/tree.h"

#include "git/commit.h"
#include "git/internal.h"

/* Far more than a file system allows, and far less than overflows the stack. */
#define MAX_PATH_BYTES 8192

/* A few trees that name each other many times can stand for billions of files. */
#define MAX_CHANGED_ENTRIES 2000000

typedef struct {
    Repo *repo;
    Job *job;
    GString *path;
    GArray *changes;
    size_t entries; /* that differ, so far */
} Comparison;

/* The entry's object if it is of @type, or else an Oid that is not set. */
static Oid entry_oid(const git_tree_entry *entry, git_object_t type)
{
    return entry && git_tree_entry_type(entry) == type ? *from_git(git_tree_entry_id(entry))
                                                       : (Oid){ 0 };
}

bool tree_find(Repo *repo, const Oid *tree, const char *path, Oid *blob, GError **error)
{
    Oid at = *tree;
    for (Slice rest = slice_of(path); oid_is_set(&at);) {
        g_autoptr(git_tree) folder = repo_lookup(repo, &at, GIT_OBJECT_TREE, error);
        if (!folder)
            return false;

        g_autofree char *name = slice_dup(slice_cut(&rest, '/'));
        at = entry_oid(git_tree_entry_byname(folder, name),
                       rest.len ? GIT_OBJECT_TREE : GIT_OBJECT_BLOB);
        if (!rest.len)
            break;
    }
    *blob = at;
    return true;
}

bool tree_file_at(Repo *repo, const Oid *commit, const char *path, FileVersion *file,
                  GError **error)
{
    Commit loaded = { 0 };
    *file = (FileVersion){ .commit = *commit, .path = g_intern_string(path) };
    if (!commit_load(repo, commit, &loaded, error) ||
        !tree_find(repo, &loaded.tree, path, &file->blob, error))
        return false;
    return oid_is_set(&file->blob) ||
           error_set(error, ERROR_NOT_FOUND,
                     "%s is not a file in commit %s; check the path, or name a commit that has it",
                     path, oid_short(commit).text);
}

uint32_t tree_file_mode(Repo *repo, const Oid *commit, const char *path)
{
    Commit loaded = { 0 };
    Oid at = commit_load(repo, commit, &loaded, NULL) ? loaded.tree : (Oid){ 0 };
    for (Slice rest = slice_of(path); oid_is_set(&at);) {
        g_autoptr(git_tree) folder = repo_lookup(repo, &at, GIT_OBJECT_TREE, NULL);
        g_autofree char *name = slice_dup(slice_cut(&rest, '/'));
        const git_tree_entry *entry = folder ? git_tree_entry_byname(folder, name) : NULL;
        if (!rest.len)
            return entry && git_tree_entry_type(entry) == GIT_OBJECT_BLOB
                       ? git_tree_entry_filemode(entry)
                       : 0;
        at = entry_oid(entry, GIT_OBJECT_TREE);
    }
    return 0;
}

static bool compare_trees(Comparison *comparison, const Oid *old, const Oid *new, GError **error);

/* Either entry may be NULL. git's order keeps a file and a folder of one name apart. */
static bool compare_entries(Comparison *comparison, const git_tree_entry *old,
                            const git_tree_entry *new, GError **error)
{
    if (old && new &&git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(new)) &&
        git_tree_entry_filemode(old) == git_tree_entry_filemode(new))
        return true;

    if (++comparison->entries > MAX_CHANGED_ENTRIES)
        return error_set(error, ERROR_FAILED,
                         "a commit changes more than %d files and folders, which is the limit",
                         MAX_CHANGED_ENTRIES);

    GString *path = comparison->path;
    size_t folder_length = path->len;
    g_string_append(path, git_tree_entry_name(new ? new : old));

    Change change = { .old_blob = entry_oid(old, GIT_OBJECT_BLOB),
                      .new_blob = entry_oid(new, GIT_OBJECT_BLOB) };
    change.old_path = oid_is_set(&change.old_blob) ? g_intern_string(path->str) : NULL;
    change.new_path = oid_is_set(&change.new_blob) ? g_intern_string(path->str) : NULL;
    if (change_path(&change))
        g_array_append_val(comparison->changes, change);

    Oid old_tree = entry_oid(old, GIT_OBJECT_TREE), new_tree = entry_oid(new, GIT_OBJECT_TREE);
    g_string_append_c(path, '/');
    bool ok = compare_trees(comparison, &old_tree, &new_tree, error);
    g_string_truncate(path, folder_length);
    return ok;
}

static bool load_if_set(Repo *repo, const Oid *oid, git_tree **tree, GError **error)
{
    return !oid_is_set(oid) || (*tree = repo_lookup(repo, oid, GIT_OBJECT_TREE, error));
}

static bool compare_trees(Comparison *comparison, const Oid *old, const Oid *new, GError **error)
{
    if (oid_equal(old, new))
        return true;
    if (comparison->path->len > MAX_PATH_BYTES)
        return error_set(error, ERROR_FAILED, "tree %s lies under a path of more than %d bytes",
                         oid_hex(new).text, MAX_PATH_BYTES);

    g_autoptr(git_tree) old_tree = NULL;
    g_autoptr(git_tree) new_tree = NULL;
    if (!job_check(comparison->job, error) ||
        !load_if_set(comparison->repo, old, &old_tree, error) ||
        !load_if_set(comparison->repo, new, &new_tree, error))
        return false;

    for (size_t old_at = 0, new_at = 0;;) {
        const git_tree_entry *a = old_tree ? git_tree_entry_byindex(old_tree, old_at) : NULL;
        const git_tree_entry *b = new_tree ? git_tree_entry_byindex(new_tree, new_at) : NULL;
        if (!a && !b)
            return true;

        int order = a && b ? git_tree_entry_cmp(a, b) : (b != NULL) - (a != NULL);
        if (!compare_entries(comparison, order <= 0 ? a : NULL, order >= 0 ? b : NULL, error))
            return false;
        old_at += order <= 0;
        new_at += order >= 0;
    }
}

GArray *tree_compare(Repo *repo, const Oid *old, const Oid *new, Job *job, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    Comparison comparison = { repo, job, path, changes };
    return compare_trees(&comparison, old, new, error) ? g_steal_pointer(&changes) : NULL;
}

GArray *tree_changes(Repo *repo, const Oid *old, const Oid *new, Job *job, GError **error)
{
    Commit old_commit = { 0 };
    Commit new_commit = { 0 };
    if ((old && !commit_load(repo, old, &old_commit, error)) ||
        !commit_load(repo, new, &new_commit, error))
        return NULL;

    return tree_compare(repo, &old_commit.tree, &new_commit.tree, job, error);
}
