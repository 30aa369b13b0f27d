#include "github/address.h"

#include "base/http.h"
#include "base/pattern.h"

#define ENTERPRISE_PATH "/api/v3"
#define API_PREFIX "https://api."
#define SECURE_PREFIX "https://"

/* A name of dots alone would climb out of the API's path. */
#define NAME "(?!\\.+(?:/|$))[\\w.-]+?"

bool github_is_address(const char *operand)
{
    const char *scheme = g_uri_peek_scheme(operand);
    return scheme && (g_str_equal(scheme, "https") || g_str_equal(scheme, "http")) &&
           g_str_has_prefix(operand + strlen(scheme), "://");
}

bool github_place_parse(const char *url, GithubPlace *place, GError **error)
{
    g_autoptr(GUri) uri = http_parse_url(url, error);
    if (!uri)
        return false;

    /* Each kind's id is the group after its number. */
    g_autoptr(Pattern) form = pattern_builtin(
        "^/(" NAME "/" NAME ")(?:\\.git|/issues|/issues/(\\d+)|/pull/(\\d+)(?:/files|/commits)?"
        "|/commit/([0-9a-f]{7,64}))?/?$");
    if (!pattern_find(form, slice_of(g_uri_get_path(uri)), 0))
        return error_set(error, ERROR_USAGE,
                         "the address is not of the form https://HOST/OWNER/NAME[/issues/N]");

    place->site = http_origin(url);
    if (g_str_equal(place->site, "https://www.github.com") ||
        g_str_equal(place->site, "http://github.com")) {
        g_free(place->site);
        place->site = g_strdup(GITHUB_SITE);
    }
    place->project = slice_dup(pattern_group(form, 1));
    place->kind = GITHUB_REPOSITORY;
    for (GithubKind kind = GITHUB_ISSUE; kind <= GITHUB_COMMIT; kind++) {
        if (pattern_group(form, kind + 1).data) {
            place->kind = kind;
            place->id = slice_dup(pattern_group(form, kind + 1));
        }
    }
    return true;
}

void github_place_clear(GithubPlace *place)
{
    g_clear_pointer(&place->site, g_free);
    g_clear_pointer(&place->project, g_free);
    g_clear_pointer(&place->id, g_free);
}

char *github_base_of_site(const char *site)
{
    bool is_cloud = g_str_equal(site, GITHUB_SITE) ||
                    (g_str_has_prefix(site, SECURE_PREFIX) && g_str_has_suffix(site, ".ghe.com"));
    return is_cloud ? g_strconcat(API_PREFIX, site + strlen(SECURE_PREFIX), NULL)
                    : g_strconcat(site, ENTERPRISE_PATH, NULL);
}

char *github_site_of_base(const char *base)
{
    g_autofree char *origin = http_origin(base);
    if (strstr(base, ENTERPRISE_PATH))
        return g_steal_pointer(&origin);
    if (g_str_has_prefix(origin, API_PREFIX))
        return g_strconcat(SECURE_PREFIX, origin + strlen(API_PREFIX), NULL);

    /* Anything else is taken for a gateway to the public site. */
    return g_strdup(GITHUB_SITE);
}

char *github_next_link(const char *header)
{
    g_autoptr(Pattern) link =
        pattern_builtin("(?i)<([^>]*)>[^<]*;\\s*rel=(?:next\\b|\"(?:[^\"]* )?next[ \"])");
    return header && pattern_find(link, slice_of(header), 0) ? slice_dup(pattern_group(link, 1))
                                                             : NULL;
}
