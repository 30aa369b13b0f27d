#include "record/untracked.h"

#include "base/folder.h"
#include "base/pattern.h"
#include "git/products.h"
#include "git/work_tree.h"
#include "record/installed.h"

#include <sys/stat.h>

/* Of entries: in all, and under one folder that has no tracked file. */
#define MOST_ENTRIES 2000
#define MOST_IN_FOLDER 300

/* A larger file is known by its size and time. */
#define MOST_DIGESTED_BYTES 65536

static const char *const lock_files[] = {
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "Cargo.lock",
    "go.work.sum",
    "go.sum",
    "poetry.lock",
    "uv.lock",
    "Pipfile.lock",
    "pdm.lock",
    "pixi.lock",
    "gradle.lockfile",
    "Gemfile.lock",
    "composer.lock",
    "conan.lock",
    "pylock.toml",
    NULL,
};

/* What package managers say is in node_modules. */
static const char *const installed_locks[] = { ".package-lock.json", ".yarn-integrity",
                                               ".pnpm/lock.yaml" };

/* What editors, tools and earlier runs leave, beside the products that product_is_at() knows. */
static const char litter_names[] =
    "^(?:\\.(?:git|hg|tox|nox|idea|vscode|gradle|cache|hypothesis|nyc_output|DS_Store|\\w+_cache"
    "|coverage.*|#.*)|htmlcov|target|tags|TAGS|nohup\\.out|#.*#"
    "|.*(?:~|\\.(?:log|sw[a-p]|orig|rej|bak|o|lo|la|Po|Plo|egg-info|stacks|sarif|profraw)))$";

struct Untracked {
    char *root;
    GStrv own;
    GHashTable *tracked; /* NULL outside a repository */
    GHashTable *before;  /* from a path to its stamp */
};

typedef struct {
    const Untracked *project;
    Pattern *litter;
    GPtrArray *files; /* from the root; one that ends in a slash is a folder that was given up */
    GPtrArray *locks;
    size_t entries;
} Walk;

static void walk_clear(Walk *walk)
{
    pattern_free(walk->litter);
    g_ptr_array_unref(walk->files);
    g_ptr_array_unref(walk->locks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static bool is_own(const Untracked *project, const char *full)
{
    for (char **start = project->own; *start; start++)
        if (g_str_has_prefix(full, *start))
            return true;
    return false;
}

static bool is_folder(const char *full)
{
    struct stat status;
    return lstat(full, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Notes the entry at @full if it is a lock file or holds one, and tells whether it did. */
static bool take_locks(Walk *walk, const char *full, const char *path, const char *name)
{
    if (g_strv_contains(lock_files, name)) {
        g_ptr_array_add(walk->locks, g_strdup(path));
        return true;
    }
    if (!g_str_equal(name, "node_modules"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(installed_locks); i++)
        if (installed_has(full, installed_locks[i]))
            g_ptr_array_add(walk->locks, g_build_filename(path, installed_locks[i], NULL));
    return true;
}

/*
 * Lists @folder, which is "" or ends in a slash, until the walk has met @most untracked entries.
 * An untracked folder that does not fit is given up whole, so that it hides nothing beside it.
 */
static bool walk_folder(Walk *walk, const char *folder, bool is_tracked, size_t most)
{
    const Untracked *project = walk->project;
    g_autofree char *place = g_build_filename(project->root, folder, NULL);
    g_autoptr(GPtrArray) entries = folder_list(place, "", NULL);
    bool is_whole = true;
    for (unsigned i = 0; entries && i < entries->len && (is_whole || is_tracked); i++) {
        const char *full = entries->pdata[i], *name = strrchr(full, '/') + 1;
        g_autofree char *path = g_strconcat(folder, name, NULL);
        g_autofree char *inner = g_strconcat(path, "/", NULL);
        if (project->tracked && g_hash_table_contains(project->tracked, path))
            continue;
        if (project->tracked && g_hash_table_contains(project->tracked, inner)) {
            if (is_folder(full))
                walk_folder(walk, inner, true, most);
            continue;
        }
        if (take_locks(walk, full, path, name) || !project->tracked || is_own(project, full) ||
            pattern_find(walk->litter, slice_of(name), 0))
            continue;

        is_whole = ++walk->entries <= most;
        if (!is_whole || product_is_at(full))
            continue;
        if (!is_folder(full)) {
            g_ptr_array_add(walk->files, g_steal_pointer(&path));
            continue;
        }
        if (installed_has(full, "pyvenv.cfg") || installed_has(full, "conda-meta"))
            continue;

        unsigned files = walk->files->len;
        size_t met = walk->entries;
        is_whole = walk_folder(walk, inner, false, is_tracked ? met + MOST_IN_FOLDER : most);
        if (!is_whole && is_tracked) {
            g_ptr_array_set_size(walk->files, (int)files);
            g_ptr_array_add(walk->files, g_steal_pointer(&inner));
            walk->entries = met;
            is_whole = true;
        }
    }

    /* Which of its files are beyond the limit depends on all that came before them. */
    if (!is_whole && is_tracked && *folder)
        g_ptr_array_add(walk->files, g_strdup(folder));
    return is_whole;
}

static Walk walk_project(const Untracked *project)
{
    Walk walk = { project, pattern_builtin(litter_names), g_ptr_array_new_with_free_func(g_free),
                  g_ptr_array_new_with_free_func(g_free) };
    walk_folder(&walk, "", true, MOST_ENTRIES);
    return walk;
}

/* Changes whenever the file is written. *@size is -1 unless it is a regular file. */
static char *stamp_of(const Untracked *project, const char *path, int64_t *size)
{
    g_autofree char *full = g_build_filename(project->root, path, NULL);
    struct stat status = { 0 };
    bool is_regular = stat(full, &status) == 0 && S_ISREG(status.st_mode);
    *size = is_regular ? status.st_size : -1;
    if (!is_regular)
        return g_strdup("");
    return g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT ".%ld", *size,
                           (int64_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

Untracked *untracked_list(Repo *repo, const char *root, char *const *own)
{
    Untracked *project = g_new(Untracked, 1);
    *project =
        (Untracked){ g_strdup(root), g_strdupv((char **)own), repo ? work_tree_tracked(repo) : NULL,
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
    g_auto(Walk) walk = walk_project(project);
    for (unsigned i = 0; i < walk.files->len; i++) {
        int64_t size;
        const char *path = walk.files->pdata[i];
        g_hash_table_insert(project->before, g_strdup(path), stamp_of(project, path, &size));
    }
    return project;
}

void untracked_free(Untracked *untracked)
{
    g_free(untracked->root);
    g_strfreev(untracked->own);
    g_clear_pointer(&untracked->tracked, g_hash_table_unref);
    g_hash_table_unref(untracked->before);
    g_free(untracked);
}

/* The digest of the file at @path; NULL if the command wrote it, or it is a folder. */
static char *digest_input(const Untracked *project, const char *path, const FactKey *key)
{
    int64_t size;
    g_autofree char *stamp = stamp_of(project, path, &size);
    if (g_str_has_suffix(path, "/") ||
        g_strcmp0(stamp, g_hash_table_lookup(project->before, path)) != 0)
        return NULL;

    g_autofree char *full = g_build_filename(project->root, path, NULL);
    g_autofree char *content = NULL;
    size_t length = 0;
    if (size == 0)
        return fact_digest(key, path, slice_of(""));
    if (size > 0 && size <= MOST_DIGESTED_BYTES &&
        g_file_get_contents(full, &content, &length, NULL))
        return fact_digest(key, path, (Slice){ content, length });
    return fact_digest(key, path, slice_of(stamp));
}

void untracked_note(const Untracked *untracked, const FactKey *key, Surroundings *surroundings)
{
    g_auto(Walk) walk = walk_project(untracked);
    g_autoptr(GHashTable) remaining = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < walk.files->len; i++) {
        char *path = walk.files->pdata[i];
        g_autofree char *digest = digest_input(untracked, path, key);
        surroundings_add(surroundings, digest ? FACT_FILE : FACT_OUTPUT, path,
                         digest ? digest : "");
        g_hash_table_add(remaining, path);
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, untracked->before);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        if (!g_hash_table_contains(remaining, path))
            surroundings_add(surroundings, FACT_OUTPUT, path, "");

    /* These count even if the command wrote them, as "npm install && npm test" does. */
    for (unsigned i = 0; i < walk.locks->len; i++) {
        g_autofree char *text = installed_read(untracked->root, walk.locks->pdata[i]);
        g_autofree char *digest =
            g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ? text : "", -1);
        surroundings_add(surroundings, FACT_LOCK_FILE, walk.locks->pdata[i], digest);
    }
}
