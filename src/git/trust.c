#include "git/trust.h"

#include "git/config.h"

#include <sys/stat.h>
#include <unistd.h>

/* Under sudo, root also owns what the user who called it does. */
static bool is_owned(const char *path)
{
    struct stat status;
    if (lstat(path, &status) < 0)
        return false;
    if (status.st_uid == geteuid())
        return true;

    const char *caller = config_variable("SUDO_UID");
    guint64 uid;
    return geteuid() == 0 && caller &&
           g_ascii_string_to_unsigned(caller, 10, 0, G_MAXUINT32, &uid, NULL) &&
           status.st_uid == uid;
}

static bool names_folder(const char *value, const char *top)
{
    if (g_str_equal(value, "*"))
        return true;
    g_autofree char *path = config_expand_path(value);
    if (!path || !(g_path_is_absolute(path) || g_str_equal(path, ".")))
        return false;

    bool is_parent = g_str_has_suffix(path, "/*");
    if (is_parent)
        path[strlen(path) - 1] = '\0';
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        return false;
    g_autofree char *inside = g_strconcat(real, g_str_equal(real, "/") ? "" : "/", NULL);
    return is_parent ? g_str_has_prefix(top, inside) : g_str_equal(top, real);
}

static bool is_declared_safe(const char *top)
{
    g_autoptr(GPtrArray) values = config_list(NULL, "safe.directory");
    for (unsigned i = 0; i < values->len; i++)
        if (names_folder(values->pdata[i], top))
            return true;
    return false;
}

/*
 * The folder at which the search stopped: the one whose .git leads to @git_folder, or that itself.
 * The work tree will not do, since the repository's own core.worktree may name any folder.
 */
static char *find_top(const char *directory, const char *git_folder)
{
    g_autofree char *folder = realpath(directory, NULL);
    while (folder && !g_str_equal(folder, git_folder)) {
        g_autofree char *marker = g_build_filename(folder, ".git", NULL);
        g_autofree char *real = realpath(marker, NULL);
        if (g_file_test(marker, G_FILE_TEST_IS_REGULAR) || g_strcmp0(real, git_folder) == 0)
            return g_steal_pointer(&folder);

        g_autofree char *child = folder;
        folder = g_str_equal(child, "/") ? NULL : g_path_get_dirname(child);
    }
    return g_strdup(git_folder);
}

bool trust_check(const char *directory, const char *git_folder, GError **error)
{
    g_autofree char *real = g_canonicalize_filename(git_folder, NULL);
    g_autofree char *top = find_top(directory, real);
    g_autofree char *marker = g_build_filename(top, ".git", NULL);
    bool is_bare = g_str_equal(top, real);
    if ((is_owned(top) && is_owned(real) && (is_bare || is_owned(marker))) || is_declared_safe(top))
        return true;

    g_autofree char *quoted = g_shell_quote(top);
    return error_set(error, ERROR_FAILED,
                     "%s belongs to another user; if you trust them, run: "
                     "git config --global --add safe.directory %s",
                     top, quoted);
}
