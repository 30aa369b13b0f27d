#include "app/github.h"

#include "app/environment.h"
#include "base/http.h"
#include "base/text.h"
#include "github/import.h"
#include "github/issue.h"
#include "github/search.h"
#include "report/similar_report.h"

#define HOST_VARIABLE "GH_HOST"
#define BASE_VARIABLE "GITHUB_API_URL"
#define VERSION_VARIABLE "GITHUB_API_VERSION"

typedef struct {
    size_t bugs, manifests; /* to follow, and to read for each */
} FetchLimits;

/* A bug takes three requests besides its manifests, and without a token an hour has only 60. */
static const FetchLimits without_token = { 3, 2 }, with_token = { 6, 8 };

struct Remote {
    const Request *request;
    GithubPlace report; /* empty unless the request has an address */
    Github *github;     /* NULL unless it was asked for */
    char *site;
    GPtrArray *found; /* of Match */
    GHashTable *keys; /* of those */
    size_t followed;
    char *failure;
};

/* The host that the user has set up, and so the only one that the token is for. */
static char *configured_site(GError **error)
{
    const char *host = environment_get(HOST_VARIABLE), *base = environment_get(BASE_VARIABLE);
    if (base && !http_check_base(base, error)) {
        g_prefix_error(error, BASE_VARIABLE ": ");
        return NULL;
    }
    if (!host)
        return base ? github_site_of_base(base) : g_strdup(GITHUB_SITE);

    g_autofree char *url = g_strconcat(github_is_address(host) ? "" : "https://", host, NULL);
    char *site = http_origin(url);
    if (!site)
        error_set(error, ERROR_USAGE, HOST_VARIABLE " is not of the form HOST[:PORT]");
    return site;
}

/* A token goes only to the configured host, so any other @site must first become that. */
static char *token_advice(const char *site, bool is_own)
{
    if (is_own)
        return g_strdup("set GH_TOKEN");
    return g_strdup_printf("%sset " HOST_VARIABLE "=%s and GH_TOKEN",
                           environment_get(BASE_VARIABLE) ? "unset " BASE_VARIABLE " and " : "",
                           site);
}

static Github *client_for(const char *site, App *app, const Request *request, GError **error)
{
    g_autofree char *own_site = configured_site(error);
    if (!own_site)
        return NULL;
    const char *named_base = environment_get(BASE_VARIABLE);
    g_autofree char *own_base = named_base ? g_strdup(named_base) : github_base_of_site(own_site);
    g_autofree char *api_origin = http_origin(own_base);
    bool is_own = g_str_equal(site, own_site) || g_str_equal(site, api_origin);
    g_autofree char *base = is_own ? g_strdup(own_base) : github_base_of_site(site);
    g_autofree char *folder =
        app_cache_folder(app) ? g_build_filename(app_cache_folder(app), "github", NULL) : NULL;
    g_autofree char *advice = token_advice(site, is_own);

    GithubSettings settings = { .base = base,
                                .token_advice = advice,
                                .version = environment_get(VERSION_VARIABLE),
                                .cache_folder = folder,
                                .longest_wait =
                                    (unsigned)request_number(request, OPTION_TIMEOUT, 0) };
    const char *holder = environment_get("GH_TOKEN") ? "GH_TOKEN" : "GITHUB_TOKEN";
    if (is_own && !environment_get_secret(holder, &settings.token, error))
        return NULL;
    return github_new(&settings);
}

Remote *remote_new(App *app, const Request *request, GError **error)
{
    g_autoptr(Remote) remote = g_new0(Remote, 1);
    remote->request = request;
    remote->found = matches_new();
    remote->keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    const char *operand = request->operands->len ? request->operands->pdata[0] : "";
    if (github_is_address(operand) && !github_place_parse(operand, &remote->report, error))
        return NULL;
    if (!remote_has_report(remote) && !request_has(request, OPTION_GITHUB))
        return g_steal_pointer(&remote);

    remote->site =
        remote_has_report(remote) ? g_strdup(remote->report.site) : configured_site(error);
    remote->github = remote->site ? client_for(remote->site, app, request, error) : NULL;
    return remote->github ? g_steal_pointer(&remote) : NULL;
}

void remote_free(Remote *remote)
{
    github_place_clear(&remote->report);
    g_clear_pointer(&remote->github, github_free);
    g_free(remote->site);
    g_ptr_array_unref(remote->found);
    g_hash_table_unref(remote->keys);
    g_free(remote->failure);
    g_free(remote);
}

bool remote_has_report(const Remote *remote)
{
    return remote->report.site != NULL;
}

Bug *remote_read_report(Remote *remote, Job *job, GError **error)
{
    const GithubPlace *place = &remote->report;
    if (place->kind != GITHUB_ISSUE && place->kind != GITHUB_PULL_REQUEST) {
        error_set(error, ERROR_USAGE, "the address names no issue; give %s/%s/issues/N",
                  place->site, place->project);
        return NULL;
    }

    Bug *bug = github_read_issue(remote->github, place, job, error);
    g_prefix_error(error, "cannot read %s#%s: ", place->project, place->id);
    return bug;
}

static FetchLimits fetch_limits(const Remote *remote)
{
    return github_has_token(remote->github) ? with_token : without_token;
}

static bool add_patch(Remote *remote, const Bug *bug, const GithubPlace *place, BugDetails *details,
                      Job *job, GError **error)
{
    g_auto(GithubPlace) fix = { 0 };
    if (!bug->fix_url || !github_place_parse(bug->fix_url, &fix, NULL) ||
        !g_str_equal(fix.site, place->site) ||
        (fix.kind != GITHUB_COMMIT && fix.kind != GITHUB_PULL_REQUEST))
        return true;
    details->patch = github_read_patch(remote->github, &fix, job, error);
    return details->patch != NULL;
}

/* Something that is gone or private leaves one match the poorer; any other failure ends it all. */
static bool may_go_on(Remote *remote, const char *part, const GithubPlace *place, GError **error,
                      Job *job)
{
    g_autoptr(GError) failure = g_steal_pointer(error);
    if (!failure)
        return true;

    g_autofree char *line = g_strdup_printf("cannot read the %s of %s#%s: %s", part, place->project,
                                            place->id, failure->message);
    if (error_is(failure, ERROR_NOT_FOUND))
        job_notice(job, "%s", line);
    else
        remote->failure = g_steal_pointer(&line);
    return !remote->failure;
}

/* A bug of the corpus is followed too, but only if it is on this host. */
static BugDetails *fetch_details(Bug *bug, void *data, Job *job)
{
    Remote *remote = data;
    g_auto(GithubPlace) place = { 0 };
    if (remote->failure || remote->followed >= fetch_limits(remote).bugs || !bug->url ||
        !github_place_parse(bug->url, &place, NULL) || !place.id ||
        !(g_str_equal(place.site, remote->site) || g_hash_table_contains(remote->keys, bug->key)))
        return NULL;
    remote->followed++;

    g_autoptr(GError) error = NULL;
    if (place.kind == GITHUB_ISSUE && !bug->fix_url)
        github_follow_issue(remote->github, &place, bug, job, &error);
    if (!may_go_on(remote, "timeline", &place, &error, job))
        return NULL;

    BugDetails *details = bug_details_new();
    add_patch(remote, bug, &place, details, job, &error);
    if (may_go_on(remote, "patch", &place, &error, job)) {
        github_read_manifests(remote->github, place.project, fetch_limits(remote).manifests,
                              details, job, &error);
        may_go_on(remote, "manifests", &place, &error, job);
    }
    return details;
}

bool remote_search(Remote *remote, SimilarQuestion *question, const char *project, Job *job,
                   GError **error)
{
    const Request *request = remote->request;
    if (!request_has(request, OPTION_GITHUB))
        return true;

    GithubSearch search = {
        .title = question->report->title,
        .body = question->report->body,
        .cause = question->report->cause,
        .own_key = question->own_key,
        .project = project,
        .wanted = (size_t)request_number(request, OPTION_TOP, 0),
        .is_ladder_only = similar_ranking_find(request_text(request, OPTION_RANKING))->uses_ladder,
    };
    g_autoptr(GError) failure = NULL;
    if (!github_search(remote->github, &search, remote->found, job, &failure))
        remote->failure = g_strdup_printf("cannot search GitHub: %s", failure->message);
    for (unsigned i = 0; i < remote->found->len; i++)
        g_hash_table_add(remote->keys,
                         g_strdup(((const Match *)remote->found->pdata[i])->bug->key));

    question->found = remote->found;
    question->fetch = fetch_details;
    question->data = remote;
    return job_check(job, error);
}

bool remote_conclude(const Remote *remote, Answer *answer, Job *job, GError **error)
{
    if (!remote->failure)
        return true;
    if (!answer->similar->matches->len)
        return error_set(error, ERROR_FAILED, "%s", remote->failure);

    /* The cause is a notice, which the workbench shows too. */
    bool is_quiet = request_has(remote->request, OPTION_QUIET);
    if (!is_quiet)
        job_notice(job, "%s", remote->failure);
    answer->failure =
        g_strdup(is_quiet ? remote->failure : "GitHub failed, so this answer is incomplete");
    similar_add_error(answer->json, remote->failure);
    return true;
}

char *github_source_name(const char *operand, GError **error)
{
    g_autofree char *site = configured_site(error);
    if (!site)
        return NULL;

    bool is_address = github_is_address(operand);
    g_autofree char *url = is_address ? g_strdup(operand) : g_strjoin("/", site, operand, NULL);
    g_auto(GithubPlace) place = { 0 };
    if (github_place_parse(url, &place, NULL) && place.kind == GITHUB_REPOSITORY) {
        /* GitHub ignores the case of names. */
        g_autofree char *project = g_ascii_strdown(place.project, -1);
        return g_strjoin("/", place.site, project, NULL);
    }
    error_set(error, ERROR_USAGE,
              "name a repository on GitHub as https://HOST/OWNER/NAME, or as --github OWNER/NAME");
    return NULL;
}

bool github_index(App *app, const Request *request, const char *operand, Corpus *corpus,
                  SourceResult *result, Job *job, GError **error)
{
    g_autofree char *source = github_source_name(operand, error);
    g_auto(GithubPlace) place = { 0 };
    if (!source || !github_place_parse(source, &place, error))
        return false;
    g_autoptr(Github) github = client_for(place.site, app, request, error);
    if (!github)
        return false;

    GithubImport import = { .repository = &place, .source = source, .corpus = corpus };
    if (github_import(github, &import, job, error)) {
        *result = (SourceResult){ g_strdup(source), .kind = GITHUB_SOURCE_KIND,
                                  .counts = import.counts, .skipped = import.skipped };
        return true;
    }

    size_t kept = import.counts.added + import.counts.updated;
    if (kept)
        g_prefix_error(error,
                       "indexed %zu bug%s of %s, and will resume from there next time: ", kept,
                       text_plural(kept), source);
    else
        g_prefix_error(error, "cannot index %s: ", source);
    return false;
}
