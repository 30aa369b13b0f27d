#include "git/remote.h"

#include "git/internal.h"
#include "git/walk.h"

/*
 * The URL of the remote "origin", with any credentials in it; or NULL. Not git_remote_lookup(),
 * which leaks memory in libgit2 1.5.
 */
static char *origin_url(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_config) config = NULL;
    const char *url;
    if (git_repository_config_snapshot(&config, repo->handle) < 0 ||
        git_config_get_string(&url, config, "remote.origin.url") < 0)
        return NULL;
    return g_strdup(url);
}

/* The last @ ends the credentials, even if a password holds a slash that it should not. */
static const char *host_in(const char *url, const char *scheme_end)
{
    const char *at = strrchr(url, '@');
    if (at)
        return at + 1;
    return scheme_end ? scheme_end + strlen("://") : url;
}

/* What follows the host in "scheme://user@host/path" or "user@host:path"; empty for a local one. */
static Slice path_on_host(const char *url)
{
    const char *colon = url + strcspn(url, ":/");
    if (*colon != ':' || g_str_has_prefix(url, "file:"))
        return slice_of("");

    bool has_scheme = g_str_has_prefix(colon, "://");
    const char *host = host_in(url, has_scheme ? colon : NULL);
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
    g_autofree char *url = origin_url(repo);
    char *name = url ? last_two_parts(path_on_host(url)) : NULL;
    if (!name)
        name = g_path_get_basename(repo_root(repo));

    char *suffix = g_strrstr(name, ".git");
    if (suffix && suffix > name && g_str_equal(suffix, ".git"))
        *suffix = '\0';
    return name;
}

static const struct {
    const char *name, *public_host, *pages;
} kinds[] = {
    { "github", "github.com", "" },
    { "gitlab", "gitlab.com", "-/" },
};

/* The origin without its credentials, and "host:path" as the ssh address that it stands for. */
static GUri *origin_of(Repo *repo)
{
    g_autofree char *url = origin_url(repo);
    if (!url)
        return NULL;

    const char *scheme_end = strstr(url, "://");
    g_autoptr(GString) plain = g_string_new(host_in(url, scheme_end));
    if (!scheme_end && !g_string_replace(plain, ":", "/", 1))
        g_string_truncate(plain, 0);
    g_string_prepend(plain, g_str_has_prefix(url, "http") && scheme_end ? "https://" : "ssh://");
    return g_uri_parse(plain->str, G_URI_FLAGS_ENCODED, NULL);
}

static char *project_of(GUri *origin)
{
    g_autofree char *path = g_canonicalize_filename(g_uri_get_path(origin), "/");
    size_t length = strlen(path) - (g_str_has_suffix(path, ".git") ? strlen(".git") : 0);
    return slice_dup(slice_skip((Slice){ path, length }, strspn(path, "/")));
}

Forge *forge_of_repo(Repo *repo)
{
    g_autoptr(GUri) origin = origin_of(repo);
    if (!origin || !g_uri_get_host(origin))
        return NULL;

    g_autofree char *host = g_ascii_strdown(g_uri_get_host(origin), -1);
    bool is_ssh = g_str_equal(g_uri_get_scheme(origin), "ssh");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!strstr(host, kinds[i].name))
            continue;

        /* ssh has hosts, aliases and ports of its own, such as ssh.github.com:443. */
        bool is_alias = is_ssh && (strstr(host, kinds[i].public_host) || !strchr(host, '.'));
        g_autofree char *site =
            g_uri_join(G_URI_FLAGS_NONE, "https", NULL, is_alias ? kinds[i].public_host : host,
                       is_ssh ? -1 : g_uri_get_port(origin), "", NULL, NULL);
        Forge *forge = g_new(Forge, 1);
        forge->project = project_of(origin);
        forge->commit_url =
            g_strdup_printf("%s/%s/%scommit/", site, forge->project, kinds[i].pages);
        forge->file_url = g_strdup_printf("%s/%s/%sblob/", site, forge->project, kinds[i].pages);
        return forge;
    }
    return NULL;
}

void forge_free(Forge *forge)
{
    g_free(forge->project);
    g_free(forge->commit_url);
    g_free(forge->file_url);
    g_free(forge);
}

/* Of Oid: what the references that match @glob point to. */
static GArray *tips_of(Repo *repo, const char *glob)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    GArray *tips = g_array_new(false, false, sizeof(Oid));
    git_reference_iterator *references = NULL;
    if (git_reference_iterator_glob_new(&references, repo->handle, glob) < 0)
        return tips;
    for (git_reference *each; git_reference_next(&each, references) == 0; git_reference_free(each))
        if (git_reference_target(each))
            g_array_append_vals(tips, git_reference_target(each), 1);
    git_reference_iterator_free(references);
    return tips;
}

/* libgit2 walks from all the tips at once, but cannot stop where a shallow clone does. */
static bool any_reaches(Repo *repo, const GArray *tips, const Oid *commit, Job *job)
{
    if (repo_is_shallow(repo)) {
        for (unsigned i = 0; i < tips->len; i++)
            if (commit_reaches(repo, &g_array_index(tips, Oid, i), commit, job))
                return true;
        return false;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    return tips->len &&
           git_graph_reachable_from_any(repo->handle, to_git(commit),
                                        to_git((const Oid *)tips->data), tips->len) == 1;
}

Spread commit_spread(Repo *repo, const Oid *commit, Job *job)
{
    g_autoptr(GArray) remote = tips_of(repo, "refs/remotes/*");
    g_autoptr(GArray) cloned =
        tips_of(repo, remote->len ? "refs/remotes/origin/*" : "refs/heads/*");
    if (any_reaches(repo, cloned, commit, job))
        return SPREAD_CLONES;
    return any_reaches(repo, remote, commit, job) ? SPREAD_REMOTE : SPREAD_LOCAL;
}
