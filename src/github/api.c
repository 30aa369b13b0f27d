#include "github/api.h"

#include "base/date.h"
#include "base/limits.h"
#include "github/address.h"
#include "github/status.h"

#define USUAL_VERSION "2022-11-28"
#define JSON_MEDIA "application/vnd.github+json"

#define REPLY_SECONDS 60
#define LONGEST_WAIT_SECONDS 300
#define WAIT_STEP_MICROSECONDS 50000
#define MOST_TRIES 4
#define MOST_REDIRECTS 5

/* No real token is shorter, and blanking a short word would garble replies. */
#define SHORTEST_TOKEN 8

/* Searches have a rate limit of their own. */
typedef enum {
    POOL_CORE,
    POOL_SEARCH,
    POOL_COUNT,
} Pool;

struct Github {
    char *base, *origin, *token, *version, *cache_folder;
    unsigned patience;

    GHashTable *replies;         /* of this run, by key: they are not asked for twice */
    int64_t resumes[POOL_COUNT]; /* when a request may next be sent, in microseconds since 1970 */
    bool is_half_spent;          /* of the core pool */
    GError *refusal;             /* of the token: sending it again would lock the user out */
};

static void drop_reply(void *reply)
{
    github_reply_unref(reply);
}

Github *github_new(const GithubSettings *settings)
{
    Slice base = slice_of(settings->base);
    while (base.len && base.data[base.len - 1] == '/')
        base.len--;

    Github *github = g_new0(Github, 1);
    github->base = slice_dup(base);
    github->origin = http_origin(settings->base);
    github->token = g_strdup(settings->token);
    github->version = g_strdup(settings->version ? settings->version : USUAL_VERSION);
    github->cache_folder = g_strdup(settings->cache_folder);
    github->patience = settings->patience;
    github->replies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, drop_reply);
    github_cache_prune(github->cache_folder);
    return github;
}

void github_free(Github *github)
{
    g_free(github->base);
    g_free(github->origin);
    g_free(github->token);
    g_free(github->version);
    g_free(github->cache_folder);
    g_hash_table_unref(github->replies);
    g_clear_error(&github->refusal);
    g_free(github);
}

bool github_has_token(const Github *github)
{
    return github->token != NULL;
}

bool github_has_plenty(const Github *github)
{
    return github->token && !github->is_half_spent;
}

static const char *token_for(const Github *github, const char *url)
{
    g_autofree char *origin = http_origin(url);
    return g_strcmp0(origin, github->origin) == 0 ? github->token : NULL;
}

/* Where a redirect or a link in the reply to @url leads. */
static char *resolve(const char *url, const char *target, GError **error)
{
    g_autofree char *whole =
        target ? g_uri_resolve_relative(url, target, G_URI_FLAGS_ENCODED, NULL) : NULL;
    g_autofree char *from = http_origin(url), *to = whole ? http_origin(whole) : NULL;
    if (!to)
        error_set(error, ERROR_FAILED, "%s pointed to something that is no web address", from);
    else if (g_str_has_prefix(from, "https:") && !g_str_has_prefix(to, "https:"))
        error_set(error, ERROR_FAILED, "%s pointed to %s, which is not encrypted", from, to);
    else
        return g_steal_pointer(&whole);
    return NULL;
}

/* One question, through all its redirects and tries. */
typedef struct {
    Github *github;
    char *url; /* the last that was redirected to */
    const char *media, *etag;
    Pool pool;
    Job *job;
} Exchange;

static void exchange_clear(Exchange *exchange)
{
    g_free(exchange->url);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exchange, exchange_clear)

static HttpReply *send_once(const Exchange *exchange, GError **error)
{
    const Github *github = exchange->github;
    g_autofree char *accept = g_strconcat("Accept: ", exchange->media, NULL);
    g_autofree char *version = g_strconcat("X-GitHub-Api-Version: ", github->version, NULL);
    g_autofree char *condition =
        exchange->etag ? g_strconcat("If-None-Match: ", exchange->etag, NULL) : NULL;
    const char *headers[] = { accept, version, condition, NULL };
    HttpRequest request = { .url = exchange->url,
                            .headers = headers,
                            .key = token_for(github, exchange->url),
                            .timeout_seconds = github->patience ? github->patience : REPLY_SECONDS,
                            .most_bytes = LIMIT_GITHUB_REPLY_BYTES };
    return http_send(&request, exchange->job, error);
}

static HttpReply *send_redirected(Exchange *exchange, GError **error)
{
    for (unsigned redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        g_autoptr(HttpReply) reply = send_once(exchange, error);
        if (!reply || !github_is_redirect(reply))
            return g_steal_pointer(&reply);

        char *target = resolve(exchange->url, http_reply_header(reply, "location"), error);
        if (!target)
            return NULL;
        g_free(exchange->url);
        exchange->url = target;
    }
    error_set(error, ERROR_FAILED, "%s redirected more than %d times", exchange->github->origin,
              MOST_REDIRECTS);
    return NULL;
}

static size_t whole_seconds(int64_t microseconds)
{
    return (size_t)((microseconds + G_USEC_PER_SEC - 1) / G_USEC_PER_SEC);
}

static const char *token_advice(const Github *github)
{
    return github->token ? "" : ", or set GH_TOKEN for a higher limit";
}

static bool wait_for_turn(const Exchange *exchange, GError **error)
{
    const Github *github = exchange->github;
    int64_t start = g_get_real_time(), end = github->resumes[exchange->pool];
    size_t seconds = whole_seconds(MAX(end - start, 0));
    if (seconds > (github->patience ? github->patience : LONGEST_WAIT_SECONDS))
        return error_set(error, ERROR_BUSY,
                         "the rate limit of %s holds for %zu more seconds; try again after %s%s",
                         github->origin, seconds, date_moment((int64_t)whole_seconds(end)).text,
                         token_advice(github));

    for (int64_t now = start; now < end; now = g_get_real_time()) {
        if (!job_step(exchange->job, "Waiting out GitHub's rate limit: second",
                      whole_seconds(MAX(now - start, 0)), seconds, error))
            return false;
        g_usleep(WAIT_STEP_MICROSECONDS);
    }
    return true;
}

static HttpReply *send_within_limit(Exchange *exchange, GError **error)
{
    Github *github = exchange->github;
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        g_autoptr(HttpReply) reply =
            wait_for_turn(exchange, error) ? send_redirected(exchange, error) : NULL;
        if (!reply)
            return NULL;

        int64_t now = g_get_real_time();
        github->resumes[exchange->pool] =
            now + github_pause(reply, tries, now / G_USEC_PER_SEC) * G_USEC_PER_SEC;
        if (exchange->pool == POOL_CORE)
            github->is_half_spent = github_is_half_spent(reply);
        if (!github_is_limit(reply))
            return g_steal_pointer(&reply);
    }
    error_set(error, ERROR_BUSY, "the rate limit of %s still held after %d tries; try later%s",
              github->origin, MOST_TRIES, token_advice(github));
    return NULL;
}

static GString *without_token(const Github *github, Slice text)
{
    GString *copy = g_string_new_len(text.data, (gssize)text.len);
    if (github->token && strlen(github->token) >= SHORTEST_TOKEN)
        g_string_replace(copy, github->token, "********", 0);
    return copy;
}

static GithubReply *accept_reply(const Exchange *exchange, const HttpReply *reply, GError **error)
{
    g_autofree char *link = github_next_link(http_reply_header(reply, "link"));
    g_autoptr(GString) target = link ? without_token(exchange->github, slice_of(link)) : NULL;
    g_autofree char *next = target ? resolve(exchange->url, target->str, error) : NULL;
    if (target && !next)
        return NULL;

    const char *tag = http_reply_header(reply, "etag");
    g_autoptr(GString) etag = without_token(exchange->github, slice_of(tag ? tag : ""));
    return github_reply_new(without_token(exchange->github, slice_of_string(reply->body)),
                            etag->str, next);
}

/* Gives @kept, which may be NULL, if the server says that it still holds. */
static GithubReply *ask(Exchange *exchange, GithubReply *kept, GError **error)
{
    Github *github = exchange->github;
    if (github->refusal) {
        g_propagate_error(error, g_error_copy(github->refusal));
        return NULL;
    }

    exchange->etag = kept ? kept->etag : NULL;
    g_autoptr(HttpReply) reply = send_within_limit(exchange, error);
    if (!reply)
        return NULL;
    if (reply->status == STATUS_OK)
        return accept_reply(exchange, reply, error);
    if (reply->status == STATUS_NOT_MODIFIED && exchange->etag)
        return github_reply_ref(kept);

    GError *failure =
        github_explain(reply, exchange->url, token_for(github, exchange->url), github->version);
    if (reply->status == STATUS_UNAUTHORIZED)
        github->refusal = g_error_copy(failure);
    g_propagate_error(error, failure);
    return NULL;
}

GithubReply *github_get(Github *github, const GithubRequest *request, Job *job, GError **error)
{
    const char *address = request->address;
    g_auto(Exchange) exchange = {
        .github = github,
        .url = g_strconcat(address[0] == '/' ? github->base : "", address, NULL),
        .media = request->media ? request->media : JSON_MEDIA,
        .pool = strstr(address, "/search/issues?") ? POOL_SEARCH : POOL_CORE,
        .job = job,
    };
    if (request->is_passing)
        return ask(&exchange, NULL, error);

    g_autofree char *key = g_strjoin("\n", github->base, github->version, exchange.media,
                                     request->identity ? request->identity : address, NULL);
    GithubReply *reply = g_hash_table_lookup(github->replies, key);
    if (reply)
        return github_reply_ref(reply);

    g_autoptr(GithubReply) kept = github_cache_load(github->cache_folder, key);
    reply = kept && request->identity ? github_reply_ref(kept) : ask(&exchange, kept, error);
    if (!reply)
        return NULL;
    if (reply != kept && (reply->etag || request->identity))
        github_cache_store(github->cache_folder, key, reply);
    g_hash_table_insert(github->replies, g_steal_pointer(&key), github_reply_ref(reply));
    return reply;
}

json_t *github_get_json(Github *github, const GithubRequest *request, json_type type, char **next,
                        Job *job, GError **error)
{
    g_autoptr(GithubReply) reply = github_get(github, request, job, error);
    if (!reply)
        return NULL;

    g_autoptr(json_t) json = json_read(slice_of_string(reply->body), JSON_ALLOW_NUL, NULL);
    if (!json || json_typeof(json) != type) {
        error_set(error, ERROR_FAILED,
                  "%s did not answer as GitHub's API does; check GH_HOST and GITHUB_API_URL",
                  github->origin);
        return NULL;
    }
    if (next)
        *next = g_strdup(reply->next);
    return g_steal_pointer(&json);
}
