#include "git/dot_git.h"

#include "base/folder.h"
#include "git/internal.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)

struct DotGit {
    Repo *repo;
    const char *prefix;
    const ScratchPlace *place;
    GString *refs, *config; /* the text of those files */
    Oid head;               /* as last shown */
    struct timespec moved;  /* when that changed */
    bool is_shown;
};

/* The settings that decide what git says of the files and commits. None of them runs a program. */
static const char *const carried_settings[] = {
    "core.autocrlf", "core.eol",   "core.abbrev",     "core.filemode",
    "user.name",     "user.email", "submodule.*.url", "submodule.*.active",
};

static void append_quoted(GString *text, Slice value)
{
    g_string_append_c(text, '"');
    for (size_t i = 0; i < value.len; i++) {
        if (strchr("\"\\\n", value.data[i]))
            g_string_append_c(text, '\\');
        g_string_append_c(text, value.data[i] == '\n' ? 'n' : value.data[i]);
    }
    g_string_append_c(text, '"');
}

/* git_config_foreach_match() would choose them, but leaks in libgit2 1.5. */
static int list_setting(const git_config_entry *entry, void *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(carried_settings); i++) {
        if (!g_pattern_match_simple(carried_settings[i], entry->name))
            continue;
        const char *first = strchr(entry->name, '.'), *last = strrchr(entry->name, '.');
        g_string_append_printf(text, "[%.*s", (int)(first - entry->name), entry->name);
        if (first != last)
            append_quoted(g_string_append(text, " "),
                          (Slice){ first + 1, (size_t)(last - first - 1) });
        g_string_append_printf(text, "]\n\t%s = ", last + 1);
        append_quoted(text, slice_of(entry->value ? entry->value : "true"));
        g_string_append(text, "\n");
    }
    return 0;
}

/* They go in one packed file, because a project may have thousands of tags. */
static int list_ref(git_reference *given, void *text)
{
    g_autoptr(git_reference) ref = given;
    if (git_reference_target(ref) &&
        (git_reference_is_branch(ref) || git_reference_is_tag(ref) || git_reference_is_remote(ref)))
        g_string_append_printf(text, "%s %s\n", oid_hex(from_git(git_reference_target(ref))).text,
                               git_reference_name(ref));
    return 0;
}

DotGit *dot_git_new(Repo *repo, git_repository *handle, const char *prefix,
                    const ScratchPlace *place, GError **error)
{
    g_autoptr(DotGit) dot_git = g_new(DotGit, 1);
    *dot_git = (DotGit){ repo, prefix, place, g_string_new(NULL),
                         g_string_new("[core]\n\trepositoryformatversion = 0\n") };
    g_autoptr(git_config) config = NULL;
    if (git_repository_config_snapshot(&config, handle) < 0 ||
        git_config_foreach(config, list_setting, dot_git->config) < 0 ||
        git_reference_foreach(handle, list_ref, dot_git->refs) < 0) {
        error_from_git(error, "cannot read the settings and refs of %s", repo->root);
        return NULL;
    }
    return g_steal_pointer(&dot_git);
}

void dot_git_free(DotGit *dot_git)
{
    g_string_free(dot_git->refs, true);
    g_string_free(dot_git->config, true);
    g_free(dot_git);
}

static bool write_git_file(Beneath *copy, const DotGit *dot_git, const char *name, Slice text,
                           const struct timespec *time)
{
    g_autofree char *path = g_strconcat(dot_git->prefix, ".git/", name, NULL);
    return beneath_write(copy, path, text, S_IFREG | DEFFILEMODE, time);
}

/* A file that the original lacks is no failure. */
static bool carry_git_file(Beneath *copy, const DotGit *dot_git, const char *from, const char *name)
{
    g_autofree char *path = g_build_filename(from, name, NULL);
    g_autofree char *data = NULL;
    size_t size;
    struct stat status;
    return stat(path, &status) != 0 || !g_file_get_contents(path, &data, &size, NULL) ||
           write_git_file(copy, dot_git, name, (Slice){ data, size }, &status.st_mtim);
}

/* All but HEAD and the index. It is made anew, since a command may have done anything to it. */
static bool make_git_folder(Beneath *copy, const DotGit *dot_git)
{
    g_autoptr(GString) alternates = g_string_new(NULL);
    for (unsigned i = 0; i < dot_git->repo->object_folders->len; i++) {
        g_autofree char *real = real_path(dot_git->repo->object_folders->pdata[i]);
        g_autofree char *lent = path_move(real, dot_git->place->original, dot_git->place->lent_at);
        g_string_append_printf(alternates, "%s\n", lent);
    }

    g_autofree char *folder = g_strconcat(dot_git->prefix, ".git", NULL);
    g_autofree char *refs = g_strconcat(folder, "/refs", NULL);
    const char *common = git_repository_commondir(dot_git->repo->handle);
    return beneath_remove(copy, folder) && beneath_make_folder(copy, refs) &&
           write_git_file(copy, dot_git, "objects/info/alternates", slice_of_string(alternates),
                          NULL) &&
           write_git_file(copy, dot_git, "config", slice_of_string(dot_git->config), NULL) &&
           write_git_file(copy, dot_git, "packed-refs", slice_of_string(dot_git->refs),
                          &dot_git->moved) &&
           carry_git_file(copy, dot_git, common, "shallow") &&
           carry_git_file(copy, dot_git, common, "info/exclude") &&
           carry_git_file(copy, dot_git, common, "info/attributes");
}

bool dot_git_adopt(DotGit *dot_git, Beneath *copy, struct timespec moved)
{
    dot_git->moved = moved;
    dot_git->is_shown = true;
    return make_git_folder(copy, dot_git) &&
           carry_git_file(copy, dot_git, git_repository_path(dot_git->repo->handle), "HEAD");
}

bool dot_git_show(DotGit *dot_git, Beneath *copy, const Oid *head, const struct timespec *moved)
{
    g_assert(moved || dot_git_is_at(dot_git, head));
    if (moved)
        dot_git->moved = *moved;
    dot_git->head = *head;
    dot_git->is_shown = true;
    g_autofree char *line = g_strconcat(oid_hex(head).text, "\n", NULL);
    return make_git_folder(copy, dot_git) &&
           write_git_file(copy, dot_git, "HEAD", slice_of(line), &dot_git->moved);
}

bool dot_git_is_at(const DotGit *dot_git, const Oid *head)
{
    return oid_equal(&dot_git->head, head);
}

bool dot_git_hide(DotGit *dot_git, Beneath *copy)
{
    if (!dot_git->is_shown)
        return true;
    g_autofree char *folder = g_strconcat(dot_git->prefix, ".git", NULL);
    if (!beneath_remove(copy, folder))
        return false;
    beneath_prune(copy, folder);
    dot_git->is_shown = false;
    return true;
}

bool dot_git_is_shown(const DotGit *dot_git)
{
    return dot_git->is_shown;
}

git_index *dot_git_open_index(const DotGit *dot_git)
{
    g_autofree char *path =
        g_strconcat(dot_git->place->copy, "/", dot_git->prefix, ".git/index", NULL);
    git_index *index = NULL;
    git_index_open(&index, path);
    return index;
}
