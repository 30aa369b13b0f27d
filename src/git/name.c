#include "git/name.h"

#include "git/internal.h"

/* Not git_remote_lookup(), which leaks memory in libgit2 1.5. */
char *repo_origin_url(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_config) config = NULL;
    const char *url;
    if (git_repository_config_snapshot(&config, repo->handle) < 0 ||
        git_config_get_string(&url, config, "remote.origin.url") < 0)
        return NULL;
    return g_strdup(url);
}

/* What follows the host in "scheme://user@host/path" or "user@host:path"; empty for a local one. */
static Slice path_on_host(const char *url)
{
    const char *colon = url + strcspn(url, ":/");
    if (*colon != ':' || g_str_has_prefix(url, "file:"))
        return slice_of("");

    /* The last @ ends the credentials, even if a password holds a slash that it should not. */
    bool has_scheme = g_str_has_prefix(colon, "://");
    const char *at = strrchr(url, '@');
    const char *host = at ? at + 1 : has_scheme ? colon + strlen("://") : url;
    Slice path = { host, strcspn(host, "?#") };
    slice_cut(&path, has_scheme ? '/' : ':');
    return path;
}

/* "b/c" of "a/b/c/"; NULL if there is not even one part. */
static char *last_two_parts(Slice path)
{
    Slice owner = { 0 }, name = { 0 };
    while (path.len) {
        Slice part = slice_cut(&path, '/');
        if (part.len && !slice_is(part, ".git")) {
            owner = name;
            name = part;
        }
    }
    if (owner.len)
        return g_strdup_printf("%.*s/%.*s", (int)owner.len, owner.data, (int)name.len, name.data);
    return name.len ? slice_dup(name) : NULL;
}

char *repo_name(Repo *repo)
{
    g_autofree char *url = repo_origin_url(repo);
    char *name = url ? last_two_parts(path_on_host(url)) : NULL;
    if (!name)
        name = g_path_get_basename(repo_root(repo));

    char *suffix = g_strrstr(name, ".git");
    if (suffix && suffix > name && g_str_equal(suffix, ".git"))
        *suffix = '\0';
    return name;
}
