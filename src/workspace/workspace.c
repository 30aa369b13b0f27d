/*
 * The temporary folder holds:
 *
 *   copy/PATH  each private folder, under its whole path so that relative paths between them hold
 *   upper-N    in its stead, what an overlay has changed
 *   original   in the namespace, the project read-only, from which git borrows the objects
 *   tmp        the command's TMPDIR, where the usual one will not do
 */
#include "workspace/workspace.h"

#include "base/beneath.h"
#include "base/folder.h"
#include "base/temp_folder.h"
#include "git/products.h"
#include "workspace/inventory.h"
#include "workspace/landlock.h"
#include "workspace/namespace.h"
#include "workspace/redirect.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Without a namespace, this tells the command's processes from others. */
#define MARK_VARIABLE "CULPRIT_WORKSPACE"

/* What would end a path that is put, unquoted, into a script or a makefile. */
#define AWKWARD_IN_SCRIPT " \t\n:;,=#$&|<>()*?\\'\"`"

#define MOST_KILLING_ROUNDS 1000

typedef struct WorkspaceState {
    TempFolder *temporary;
    Scratch *scratch;
    char *lent_at;
    char *inner_tmpdir;   /* TMPDIR, if it lies in the project; else NULL */
    char *here;           /* the command's folder, as the user has it */
    GPtrArray *covered;   /* the folders that have a private copy; the project comes first */
    GPtrArray *protected; /* those, and git's folders elsewhere */
    GPtrArray *carried;   /* the untracked files that a clean copy is given, from the root */
    GPtrArray *native;    /* the C and C++ sources that the project had, tracked or not */
    Namespace *space;     /* NULL where it is denied; the rest is for that case */
    Redirects *redirects;
    GPtrArray *inventories; /* of each covered folder, as it last was */
    bool has_landlock;
    int rules; /* Landlock's, while a command runs; else -1 */
} State;

static bool lies_in_any(const char *path, const GPtrArray *folders)
{
    for (unsigned i = 0; i < folders->len; i++)
        if (path_below(path, folders->pdata[i]))
            return true;
    return false;
}

static bool holds_any(const char *folder, const GPtrArray *paths)
{
    for (unsigned i = 0; i < paths->len; i++)
        if (path_below(paths->pdata[i], folder))
            return true;
    return false;
}

static bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, ACCESSPERMS) == 0 ||
           error_from_errno(error, "cannot make %s", path);
}

static char *copy_of(const Workspace *workspace, const char *folder)
{
    return g_strconcat(workspace->temporary, "/copy", folder, NULL);
}

/* Giving a folder its private copy. */

/*
 * An overlay cannot write a file whose owner or group the namespace lacks, does not show what is
 * mounted inside the folder, and needs extended attributes to replace a folder.
 */
static bool try_overlay(Workspace *workspace, const Inventory *inventory)
{
    State *state = workspace->state;
    if (!state->space || inventory->has_mount ||
        (inventory->has_foreign && !namespace_maps_everyone(state->space)))
        return false;

    unsigned number = state->covered->len;
    g_autofree char *upper = g_strdup_printf("%s/upper-%u", workspace->temporary, number);
    g_autofree char *work = g_strdup_printf("%s/work-%u", workspace->temporary, number);
    g_autofree char *git = g_build_filename(upper, ".git", NULL);
    /* The empty file hides the project's .git, which need then not be removed file by file. */
    return mkdir(upper, ACCESSPERMS) == 0 && mkdir(work, S_IRWXU) == 0 &&
           setxattr(work, "user.culprit", "", 0, 0) == 0 &&
           (number > 1 || mknod(git, S_IFREG | S_IRUSR, 0) == 0) &&
           namespace_overlay(state->space, inventory->folder, upper, work);
}

/* Headers count, or a precompiled one would be kept. What a package manager unpacked does not. */
static void note_native_sources(State *state, const Inventory *inventory)
{
    static const char *const extensions[] = { ".c",    ".cc",  ".cpp",  ".cxx",  ".c++", ".C",
                                              ".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".h",
                                              ".hh",   ".hpp", ".hxx",  ".h++",  ".H",   NULL };
    for (unsigned i = 0; i < inventory->items->len; i++) {
        const InventoryItem *item = &g_array_index(inventory->items, InventoryItem, i);
        const char *dot = strrchr(item->path, '.');
        if (S_ISREG(item->mode) && dot && g_strv_contains(extensions, dot) &&
            !strstr(item->path, "node_modules/") && !strstr(item->path, "site-packages/"))
            g_ptr_array_add(state->native, g_strdup(item->path));
    }
}

/* A link to a neighbour may be in the way, and must not be followed. */
static bool make_copy_folder(const Workspace *workspace, const char *folder, GError **error)
{
    g_autoptr(Beneath) temporary = beneath_open(workspace->temporary);
    g_autofree char *path = g_strconcat("copy", folder, NULL);
    return (temporary && beneath_make_folder(temporary, path)) ||
           error_from_errno(error, "cannot make %s/%s", workspace->temporary, path);
}

static bool cover(Workspace *workspace, const char *folder, bool is_empty, Job *job, GError **error)
{
    State *state = workspace->state;
    g_ptr_array_add(state->covered, g_strdup(folder));
    g_ptr_array_add(state->protected, g_strdup(folder));
    g_autoptr(Inventory) inventory = NULL;
    if ((!is_empty || !state->space) && !(inventory = inventory_take(folder, job, error)))
        return false;
    if (!is_empty && state->covered->len == 1)
        note_native_sources(state, inventory);
    if (!is_empty && try_overlay(workspace, inventory))
        return true;

    g_autofree char *copy = copy_of(workspace, folder);
    if (!make_copy_folder(workspace, folder, error) ||
        (!is_empty && !inventory_copy(inventory, copy, job, error)))
        return false;
    if (state->space)
        return namespace_bind(state->space, copy, folder) ||
               error_from_errno(error, "cannot mount a copy over %s", folder);

    redirects_add(state->redirects, folder, copy);
    g_ptr_array_add(state->inventories, g_steal_pointer(&inventory));
    return true;
}

/* One that holds the project, such as the home folder, is no build's own. */
static bool cover_outside(Workspace *workspace, const char *folder, Job *job, GError **error)
{
    const State *state = workspace->state;
    if (lies_in_any(folder, state->protected) || holds_any(folder, state->protected) ||
        path_below(workspace->temporary, folder) || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    return cover(workspace, folder, false, job, error);
}

/* Covers the build folder that @path is or lies in. */
static bool cover_build_around(Workspace *workspace, const char *path, Job *job, GError **error)
{
    g_autofree char *makefile = g_build_filename(path, "Makefile", NULL);
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0')
        if (g_file_test(folder, G_FILE_TEST_IS_DIR) && product_is_at(folder))
            return cover_outside(workspace, folder, job, error);
    return !g_file_test(makefile, G_FILE_TEST_EXISTS) || cover_outside(workspace, path, job, error);
}

/* As "build" may be a link to a faster disk. */
static bool cover_linked_builds(Workspace *workspace, Job *job, GError **error)
{
    g_autoptr(GPtrArray) entries = folder_list(workspace->original, "", NULL);
    for (unsigned i = 0; entries && i < entries->len; i++) {
        if (!g_file_test(entries->pdata[i], G_FILE_TEST_IS_SYMLINK))
            continue;
        g_autofree char *target = real_path(entries->pdata[i]);
        if (product_is_at(target) && !cover_outside(workspace, target, job, error))
            return false;
    }
    return true;
}

/* Doing it again changes only what leads to a folder that was covered since. */
static bool redirect_copies(Workspace *workspace, Job *job, GError **error)
{
    const State *state = workspace->state;
    for (unsigned i = workspace->kind == WORKSPACE_CLEAN; i < state->inventories->len; i++) {
        const Inventory *inventory = state->inventories->pdata[i];
        g_autofree char *copy = copy_of(workspace, inventory->folder);
        if (!redirects_apply_to_copy(state->redirects, inventory, copy, i ? NULL : state->scratch,
                                     job, error))
            return false;
    }
    return true;
}

/* The user may have come to the project through a link, and have configured it by that path. */
static void redirect_other_name(Workspace *workspace)
{
    g_autofree char *named = g_get_current_dir();
    g_autofree char *real = real_path(named);
    const char *below = path_below(real, workspace->original);
    if (!below || g_str_equal(named, real) || !g_str_has_suffix(named, below))
        return;
    named[strlen(named) - strlen(below)] = '\0';
    g_autofree char *root = real_path(named);
    if (g_str_equal(root, workspace->original))
        redirects_add(workspace->state->redirects, named, workspace->root);
}

/* For a dependency that the project names as "../library". */
static void link_neighbours(const Workspace *workspace)
{
    g_autofree char *parent = g_path_get_dirname(workspace->original);
    g_autoptr(GPtrArray) entries = folder_list(parent, "", NULL);
    for (unsigned i = 0; entries && i < entries->len; i++) {
        g_autofree char *link = copy_of(workspace, entries->pdata[i]);
        if (!path_below(workspace->temporary, entries->pdata[i]) &&
            symlink(entries->pdata[i], link) != 0 && errno != EEXIST)
            return;
    }
}

/* The recording is made there, and we must see what the command writes. */
static bool share_inner_tmpdir(Workspace *workspace, GError **error)
{
    State *state = workspace->state;
    g_autofree char *usual = real_path(g_get_tmp_dir());
    const char *below = path_below(usual, workspace->original);
    if (!below || !*below || workspace->kind == WORKSPACE_CLEAN)
        return true;
    state->inner_tmpdir = g_strdup(usual);
    g_autofree char *lent = g_strconcat(workspace->temporary, "/tmp", NULL);
    return !state->space || namespace_bind(state->space, lent, usual) ||
           error_from_errno(error, "cannot mount %s", usual);
}

static bool protect_history(Workspace *workspace, GError **error)
{
    State *state = workspace->state;
    g_autoptr(GPtrArray) folders = scratch_git_folders(workspace->repo);
    for (unsigned i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        if (path_below(folder, workspace->original) || lies_in_any(folder, state->protected) ||
            !g_file_test(folder, G_FILE_TEST_IS_DIR))
            continue;
        g_ptr_array_add(state->protected, g_strdup(folder));
        if (state->space && !namespace_bind_read_only(state->space, folder, folder))
            return error_from_errno(error, "cannot mount %s read-only", folder);
    }
    return true;
}

/* A system may grant a namespace and yet refuse to mount in it, so the first mount is the test. */
static bool open_namespace(Workspace *workspace, GError **error)
{
    State *state = workspace->state;
    g_autofree char *usual = real_path(g_get_tmp_dir());
    state->space = namespace_new();
    bool is_unfit = path_below(usual, workspace->original) ||
                    (!state->space && strpbrk(usual, AWKWARD_IN_SCRIPT));
    state->temporary = temp_folder_new(is_unfit ? "/tmp" : NULL, "workspace", error);
    if (!state->temporary)
        return false;
    workspace->temporary = temp_folder_path(state->temporary);

    g_autofree char *lent_at = g_build_filename(workspace->temporary, "original", NULL);
    g_autofree char *tmp = g_build_filename(workspace->temporary, "tmp", NULL);
    if (!make_folder(lent_at, error) || !make_folder(tmp, error))
        return false;
    if (state->space && !namespace_bind_read_only(state->space, workspace->original, lent_at))
        g_clear_pointer(&state->space, namespace_free);
    if (state->space && path_below(usual, workspace->original) &&
        !namespace_bind(state->space, usual, tmp))
        return error_from_errno(error, "cannot mount %s", usual);
    state->lent_at = g_strdup(state->space ? lent_at : workspace->original);
    return true;
}

static void settle_paths(Workspace *workspace, Job *job)
{
    State *state = workspace->state;
    if (state->space) {
        workspace->root = g_strdup(workspace->original);
        workspace->stored_at = namespace_reach(state->space, workspace->original);
        return;
    }
    workspace->root = copy_of(workspace, workspace->original);
    redirect_other_name(workspace);
    state->has_landlock = landlock_is_available();
    if (!state->has_landlock)
        job_notice(job,
                   "this system allows neither mount namespaces nor Landlock, so the command runs "
                   "in a copy at another path, and nothing stops it from reading or writing %s",
                   workspace->original);
}

static const char *stored_root(const Workspace *workspace)
{
    return workspace->stored_at ? workspace->stored_at : workspace->root;
}

Workspace *workspace_new(Repo *repo, WorkspaceKind kind, const char *folder, Job *job,
                         GError **error)
{
    State *state = g_new(State, 1);
    *state = (State){
        .covered = g_ptr_array_new_with_free_func(g_free),
        .protected = g_ptr_array_new_with_free_func(g_free),
        .carried = g_ptr_array_new_with_free_func(g_free),
        .native = g_ptr_array_new_with_free_func(g_free),
        .redirects = redirects_new(),
        .inventories = g_ptr_array_new_with_free_func((GDestroyNotify)inventory_free),
        .rules = -1,
    };
    g_autoptr(Workspace) workspace = g_new(Workspace, 1);
    *workspace = (Workspace){ repo, repo_is_bare(repo) ? WORKSPACE_CLEAN : kind,
                              real_path(repo_root(repo)), .state = state };
    state->here = g_strdup(repo_is_bare(repo) ? workspace->original : folder);
    const char *below = path_below(state->here, workspace->original);
    workspace->below = g_strdup(below ? below : "");
    if (!open_namespace(workspace, error))
        return NULL;
    settle_paths(workspace, job);

    bool is_clean = workspace->kind == WORKSPACE_CLEAN;
    if (!protect_history(workspace, error) ||
        !cover(workspace, workspace->original, is_clean, job, error) ||
        !share_inner_tmpdir(workspace, error) ||
        (!below && !cover_build_around(workspace, state->here, job, error)) ||
        !cover_outside(workspace, state->here, job, error) ||
        (!is_clean && !cover_linked_builds(workspace, job, error)))
        return NULL;
    if (!state->space)
        link_neighbours(workspace);
    workspace->folder = redirects_apply(state->redirects, state->here);

    ScratchPlace place = { workspace->original, stored_root(workspace), workspace->root,
                           state->lent_at };
    state->scratch = scratch_new(repo, &place, error);
    if (!state->scratch || (!is_clean && !scratch_adopt(state->scratch, job, error)) ||
        !redirect_copies(workspace, job, error))
        return NULL;
    return g_steal_pointer(&workspace);
}

void workspace_free(Workspace *workspace)
{
    State *state = workspace->state;
    g_clear_pointer(&state->scratch, scratch_free);
    g_clear_pointer(&state->space, namespace_free);
    g_clear_pointer(&state->temporary, temp_folder_free);
    g_free(state->lent_at);
    g_free(state->inner_tmpdir);
    g_free(state->here);
    g_ptr_array_unref(state->covered);
    g_ptr_array_unref(state->protected);
    g_ptr_array_unref(state->carried);
    g_ptr_array_unref(state->native);
    redirects_free(state->redirects);
    g_ptr_array_unref(state->inventories);
    g_free(state);
    g_free(workspace->original);
    g_free(workspace->below);
    g_free(workspace->root);
    g_free(workspace->folder);
    g_free(workspace->stored_at);
    g_free(workspace);
}

/* What a command names. */

static bool admit_path(Workspace *workspace, const char *named, Job *job, GError **error)
{
    State *state = workspace->state;
    g_autofree char *path = g_canonicalize_filename(named, state->here);
    g_autofree char *real = real_path(path);
    const char *below = path_below(real, workspace->original);
    if (!below)
        return !g_file_test(real, G_FILE_TEST_EXISTS) ||
               cover_build_around(workspace, real, job, error);
    if (workspace->kind == WORKSPACE_CLEAN && g_file_test(real, G_FILE_TEST_IS_REGULAR) &&
        !product_is_at(real) && !scratch_is_committed(state->scratch, below + 1))
        g_ptr_array_add(state->carried, g_strdup(below + 1));
    return true;
}

bool workspace_admit(Workspace *workspace, char *const *words, char *const *environment, Job *job,
                     GError **error)
{
    const State *state = workspace->state;
    unsigned count = state->covered->len;
    for (char *const *word = words; *word; word++) {
        /* A word may be a script, or an option with its value. */
        g_auto(GStrv) parts = g_strsplit_set(*word, AWKWARD_IN_SCRIPT, -1);
        if (!admit_path(workspace, *word, job, error))
            return false;
        for (char **part = parts; *part && parts[1]; part++)
            if (**part && !admit_path(workspace, *part, job, error))
                return false;
    }

    const char *target = g_environ_getenv((char **)environment, "CARGO_TARGET_DIR");
    if (target && g_path_is_absolute(target)) {
        g_autofree char *real = real_path(target);
        if (!cover_outside(workspace, real, job, error))
            return false;
    }
    return state->covered->len == count || redirect_copies(workspace, job, error);
}

GStrv workspace_words(const Workspace *workspace, char *const *words)
{
    const State *state = workspace->state;
    GStrv moved = g_strdupv((char **)words);
    for (char **word = moved; !state->space && *word; word++) {
        /* A relative path out of the project must lead to where it did. */
        g_autofree char *given = *word;
        g_autofree char *path = g_canonicalize_filename(given, state->here);
        bool leads_out = g_str_has_prefix(given, "../") && !lies_in_any(path, state->covered) &&
                         g_file_test(path, G_FILE_TEST_EXISTS);
        *word = redirects_apply(state->redirects, leads_out ? path : given);
    }
    return moved;
}

GStrv workspace_environment(const Workspace *workspace, char *const *environment)
{
    /*
     * Git's own variables, as a hook has them, would lead the command back to the user's
     * repository. Python must keep its bytecode beside the sources, where it is kept current.
     */
    static const char *const dropped[] = {
        "GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "PYTHONPYCACHEPREFIX"
    };
    const State *state = workspace->state;
    GStrv moved = g_strdupv((char **)environment);
    for (char **variable = moved; !state->space && *variable; variable++) {
        g_autofree char *given = *variable;
        *variable = redirects_apply(state->redirects, given);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        moved = g_environ_unsetenv(moved, dropped[i]);

    /* A daemon that is already running would build the original. */
    const char *options = g_environ_getenv(moved, "GRADLE_OPTS");
    g_autofree char *alone =
        g_strconcat(options ? options : "", " -Dorg.gradle.daemon=false", NULL);
    moved = g_environ_setenv(moved, "GRADLE_OPTS", g_strchug(alone), true);

    g_autofree char *usual = real_path(g_get_tmp_dir());
    g_autofree char *tmp = g_build_filename(workspace->temporary, "tmp", NULL);
    if (state->has_landlock && holds_any(usual, state->protected))
        moved = g_environ_setenv(moved, "TMPDIR", tmp, true);
    moved = g_environ_setenv(moved, MARK_VARIABLE, workspace->temporary, true);
    return g_environ_setenv(moved, "PWD", workspace->folder, true);
}

bool workspace_covers(const Workspace *workspace, const char *path)
{
    return lies_in_any(path, workspace->state->covered);
}

GStrv workspace_private_folders(const Workspace *workspace)
{
    const State *state = workspace->state;
    GStrv folders = g_new0(char *, state->covered->len + 1);
    for (unsigned i = 0; i < state->covered->len; i++)
        folders[i] = redirects_apply(state->redirects, state->covered->pdata[i]);
    return folders;
}

char *workspace_reach(const Workspace *workspace, const char *path)
{
    if (!workspace || !workspace->state->space || !lies_in_any(path, workspace->state->covered))
        return g_strdup(path);
    return namespace_reach(workspace->state->space, path);
}

/* Changing the files. */

static bool carry_file(const Workspace *workspace, Beneath *copy, const char *path)
{
    g_autofree char *from = g_build_filename(workspace->original, path, NULL);
    g_autofree char *content = NULL;
    size_t size;
    struct stat status;
    return beneath_stat(copy, path, &status) || stat(from, &status) != 0 ||
           !g_file_get_contents(from, &content, &size, NULL) ||
           beneath_write(copy, path, (Slice){ content, size }, status.st_mode, NULL);
}

bool workspace_show(Workspace *workspace, const Oid *commit, const GArray *edits, Job *job,
                    GError **error)
{
    const State *state = workspace->state;
    if ((workspace->kind == WORKSPACE_CLEAN && !scratch_empty(state->scratch, error)) ||
        !scratch_show(state->scratch, commit, edits, job, error))
        return false;

    /* The commit may lack the command's folder. */
    struct stat status;
    g_autoptr(Beneath) copy = beneath_open(stored_root(workspace));
    const char *folder = workspace->below + (*workspace->below == '/');
    bool ok = copy && (!*folder || beneath_stat(copy, folder, &status) ||
                       beneath_make_folder(copy, folder));
    for (unsigned i = 0; ok && i < state->carried->len; i++)
        ok = carry_file(workspace, copy, state->carried->pdata[i]);
    return ok || error_from_errno(error, "cannot write in the copy of %s", workspace->original);
}

bool workspace_touch_sources(Workspace *workspace, GError **error)
{
    return scratch_touch(workspace->state->scratch, NULL, error);
}

bool workspace_touch_native_sources(Workspace *workspace, GError **error)
{
    return scratch_touch(workspace->state->scratch, workspace->state->native, error);
}

/* Running a command. */

bool workspace_begin_command(const Workspace *workspace, GError **error)
{
    State *state = workspace->state;
    g_assert(state->rules < 0);
    if (!state->has_landlock)
        return true;
    g_autoptr(GPtrArray) objects = scratch_borrowed_folders(state->scratch);
    state->rules = landlock_rules(state->protected, objects, state->inner_tmpdir);
    return state->rules >= 0 ||
           error_from_errno(error, "cannot keep the command out of %s", workspace->original);
}

bool workspace_enter(const Workspace *workspace)
{
    const State *state = workspace->state;
    if (state->space)
        return namespace_enter(state->space);
    return !state->has_landlock || landlock_enter(state->rules);
}

static bool has_mark(const Workspace *workspace, int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid);
    g_autofree char *mark = g_strconcat(MARK_VARIABLE "=", workspace->temporary, NULL);
    g_autofree char *variables = NULL;
    size_t size;
    return g_file_get_contents(path, &variables, &size, NULL) &&
           memmem(variables, size, mark, strlen(mark) + 1);
}

/* In the middle of an exec(), a process has a program, but as yet no arguments or variables. */
static bool is_starting(int pid)
{
    g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", pid);
    g_autofree char *words = NULL;
    size_t size;
    return access(program, F_OK) == 0 && g_file_get_contents(path, &words, &size, NULL) && !size;
}

/* Whether @pid is the command's. An exec() may hide its mark from the first look. */
static bool is_marked(const Workspace *workspace, int pid, bool *is_unsure)
{
    if (has_mark(workspace, pid))
        return true;
    *is_unsure |= is_starting(pid);
    return has_mark(workspace, pid);
}

/* Returns whether any may be left. One that is dying is still found, and a dead one is not. */
static bool kill_processes(const Workspace *workspace)
{
    const Namespace *space = workspace->state->space;
    bool has_any = false;
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        int pid = (int)g_ascii_strtoll(name, NULL, 10);
        if (pid > 0 && (space ? namespace_holds(space, pid) : is_marked(workspace, pid, &has_any)))
            has_any |= kill(pid, SIGKILL) == 0;
    }
    return has_any;
}

static void check_originals(State *state, Job *job)
{
    for (unsigned i = 0; i < state->inventories->len; i++) {
        Inventory *before = state->inventories->pdata[i];
        Inventory *after = inventory_take(before->folder, NULL, NULL);
        const char *path = after ? inventory_difference(before, after) : "";
        if (path)
            job_notice(job,
                       "WARNING: %s/%s changed while the command ran; unless you changed it, the "
                       "command uses your own tree and not the copy, and its results are not to "
                       "be trusted",
                       before->folder, path);
        if (after) {
            state->inventories->pdata[i] = after;
            inventory_free(before);
        }
    }
}

void workspace_end_command(const Workspace *workspace, Job *job)
{
    State *state = workspace->state;
    for (int round = 0; round < MOST_KILLING_ROUNDS && kill_processes(workspace); round++)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    if (state->rules >= 0)
        close(state->rules);
    state->rules = -1;
    if (!state->has_landlock)
        check_originals(state, job);
}
