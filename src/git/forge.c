#include "git/forge.h"

#include "git/internal.h"

static const struct {
    const char *name, *public_host, *commit_path;
} kinds[] = {
    { "github", "github.com", "commit" },
    { "gitlab", "gitlab.com", "-/commit" },
};

/* The origin without its credentials, and "host:path" as the ssh address that it stands for. */
static GUri *origin_of(Repo *repo)
{
    g_autofree char *url = repo_origin_url(repo);
    if (!url)
        return NULL;

    const char *scheme_end = strstr(url, "://"), *at = strrchr(url, '@');
    const char *host = at ? at + 1 : scheme_end ? scheme_end + strlen("://") : url;
    g_autoptr(GString) plain = g_string_new(host);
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
            g_strdup_printf("%s/%s/%s/", site, forge->project, kinds[i].commit_path);
        return forge;
    }
    return NULL;
}

void forge_free(Forge *forge)
{
    g_free(forge->project);
    g_free(forge->commit_url);
    g_free(forge);
}
