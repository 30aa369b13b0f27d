#include "github/api.h"

#include "base/date.h"
#include "base/folder.h"
#include "base/limits.h"
#include "github/address.h"

#include <glib/gstdio.h>
#include <utime.h>

#define USUAL_VERSION "2022-11-28"
#define JSON_MEDIA "application/vnd.github+json"

#define REPLY_SECONDS 60
#define LONGEST_WAIT_SECONDS 300
#define WAIT_STEP_MICROSECONDS 50000
#define FIRST_BACKOFF_SECONDS 60
#define KEPT_SECONDS ((int64_t)30 * 24 * 60 * 60)
#define MOST_TRIES 4
#define MOST_REDIRECTS 5

/* No real token is shorter, and blanking a short word would garble replies. */
#define SHORTEST_TOKEN 8

enum {
    STATUS_OK = 200,
    STATUS_MOVED = 301,
    STATUS_FOUND = 302,
    STATUS_SEE_OTHER = 303,
    STATUS_NOT_MODIFIED = 304,
    STATUS_TEMPORARY_REDIRECT = 307,
    STATUS_PERMANENT_REDIRECT = 308,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_GONE = 410,
    STATUS_UNPROCESSABLE = 422,
    STATUS_TOO_MANY_REQUESTS = 429,
    STATUS_BLOCKED = 451,
    STATUS_SERVER_ERROR = 500,
};

/* Searches have a rate limit of their own. */
typedef enum {
    RATE_CORE,
    RATE_SEARCH,
    RATE_COUNT,
} RateLimit;

struct Github {
    char *base, *origin, *token, *token_advice, *version, *cache_folder;
    unsigned longest_wait;

    GHashTable *replies;         /* of this run, by key: they are not asked for twice */
    int64_t resumes[RATE_COUNT]; /* when a request may next be sent, in microseconds since 1970 */
    bool is_half_spent;          /* of the core limit */
    GError *refusal;             /* of the token: sending it again would lock the user out */
};

/* Takes @body. */
static GithubReply *github_reply_new(GString *body, const char *etag, const char *next)
{
    GithubReply *reply = g_rc_box_new(GithubReply);
    *reply = (GithubReply){ body, etag && *etag ? g_strdup(etag) : NULL,
                            next && *next ? g_strdup(next) : NULL };
    return reply;
}

static void reply_clear(void *data)
{
    GithubReply *reply = data;
    g_string_free(reply->body, true);
    g_free(reply->etag);
    g_free(reply->next);
}

void github_reply_unref(GithubReply *reply)
{
    g_rc_box_release_full(reply, reply_clear);
}

static char *digest_of(Slice bytes)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes.data, bytes.len);
}

static char *path_of(const char *folder, const char *key)
{
    g_autofree char *name = digest_of(slice_of(key));
    return g_build_filename(folder, name, NULL);
}

/* A file has a line each for the digest of the rest, the tag and the next page; then the body. */
static GithubReply *cache_load(const char *folder, const char *key)
{
    g_autofree char *path = folder ? path_of(folder, key) : NULL, *bytes = NULL;
    size_t size;
    if (!path || !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;

    Slice rest = { bytes, size }, stated = slice_cut(&rest, '\n');
    g_autofree char *digest = digest_of(rest);
    if (!slice_is(stated, digest))
        return NULL;

    g_utime(path, NULL);
    g_autofree char *etag = slice_dup(slice_cut(&rest, '\n'));
    g_autofree char *next = slice_dup(slice_cut(&rest, '\n'));
    return github_reply_new(g_string_new_len(rest.data, (gssize)rest.len), etag, next);
}

/* This cannot fail: a reply that is not kept, or not read back, is asked for again. */
static void cache_store(const char *folder, const char *key, const GithubReply *reply)
{
    if (!folder || g_mkdir_with_parents(folder, 0700) != 0)
        return;

    g_autoptr(GString) bytes = g_string_new(NULL);
    g_string_printf(bytes, "%s\n%s\n", reply->etag ? reply->etag : "",
                    reply->next ? reply->next : "");
    slice_append(bytes, slice_of_string(reply->body));
    g_autofree char *digest = digest_of(slice_of_string(bytes)), *path = path_of(folder, key);
    g_string_prepend(g_string_prepend_c(bytes, '\n'), digest);
    g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             0600, NULL);
}

static void cache_prune(const char *folder)
{
    g_autoptr(GPtrArray) paths = folder ? folder_list(folder, "", NULL) : NULL;
    for (unsigned i = 0; paths && i < paths->len; i++) {
        GStatBuf status;
        if (g_lstat(paths->pdata[i], &status) == 0 && date_now() - status.st_mtime > KEPT_SECONDS)
            g_unlink(paths->pdata[i]);
    }
}

static bool is_redirect(const HttpReply *reply)
{
    unsigned status = reply->status;
    return status == STATUS_MOVED || status == STATUS_FOUND || status == STATUS_SEE_OTHER ||
           status == STATUS_TEMPORARY_REDIRECT || status == STATUS_PERMANENT_REDIRECT;
}

/* -1 if the header is absent or no number. */
static int64_t number_in(const HttpReply *reply, const char *name)
{
    const char *text = http_reply_header(reply, name);
    gint64 number;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXUINT32, &number, NULL) ? number : -1;
}

/* A 422 says only "Validation Failed", and keeps the cause in a list. */
static char *server_message(const HttpReply *reply)
{
    g_autoptr(json_t) json = json_read(slice_of_string(reply->body), JSON_ALLOW_NUL, NULL);
    const json_t *errors = json_object_get(json, "errors");
    const char *cause = json_is_string(errors)
                            ? json_string_value(errors)
                            : json_get_text(json_array_get(errors, 0), "message");
    return g_strconcat(json_get_text(json, "message"), *cause ? ": " : "", cause, NULL);
}

static bool message_has(const HttpReply *reply, const char *words)
{
    g_autofree char *said = server_message(reply), *lower = g_ascii_strdown(said, -1);
    return strstr(lower, words) != NULL;
}

/* Whether a rate limit, and not a lack of permission, refused the request. */
static bool is_limit_reply(const HttpReply *reply)
{
    return reply->status == STATUS_TOO_MANY_REQUESTS ||
           (reply->status == STATUS_FORBIDDEN &&
            (http_reply_header(reply, "retry-after") ||
             number_in(reply, "x-ratelimit-remaining") == 0 || message_has(reply, "rate limit") ||
             message_has(reply, "abuse detection")));
}

static bool is_half_spent(const HttpReply *reply)
{
    int64_t remaining = number_in(reply, "x-ratelimit-remaining");
    return remaining >= 0 && 2 * remaining <= number_in(reply, "x-ratelimit-limit");
}

int64_t github_pause(const HttpReply *reply, unsigned tries, int64_t now)
{
    bool is_limit = is_limit_reply(reply);
    int64_t after = number_in(reply, "retry-after"), reset = number_in(reply, "x-ratelimit-reset");
    if (is_limit && after >= 0)
        return after;

    /* If the reset seems past and yet we were refused, our clock is ahead of the server's. */
    if (number_in(reply, "x-ratelimit-remaining") == 0 && reset >= 0)
        return MAX(reset - now, is_limit ? (int64_t)1 << (2 * tries) : 0);
    return is_limit ? (int64_t)FIRST_BACKOFF_SECONDS << tries : 0;
}

typedef struct {
    ErrorCode code;
    const char *what, *way_out;
} StatusMessage;

/* @get_token says how to have one sent, and is NULL if none ever would be. */
static StatusMessage message_for(unsigned status, bool has_token, const char *get_token)
{
    switch (status) {
    case STATUS_UNAUTHORIZED:
        return has_token ? (StatusMessage){ ERROR_FAILED, "refused the token",
                                            "renew or unset GH_TOKEN and GITHUB_TOKEN" }
                         : (StatusMessage){ ERROR_FAILED, "needs a token", get_token };
    case STATUS_FORBIDDEN:
        return (StatusMessage){ ERROR_FAILED, "denied permission",
                                has_token ? "check what the token may read" : get_token };
    case STATUS_NOT_FOUND:
        return (StatusMessage){ ERROR_NOT_FOUND, "did not find it, or it is private",
                                has_token ? "check the name, and what the token may read"
                                          : get_token };
    case STATUS_GONE:
    case STATUS_BLOCKED:
        return (StatusMessage){ ERROR_NOT_FOUND, "no longer has it", NULL };
    case STATUS_UNPROCESSABLE:
        return (StatusMessage){ ERROR_FAILED, "refused the query", NULL };
    default:
        return status >= STATUS_SERVER_ERROR
                   ? (StatusMessage){ ERROR_FAILED, "had a server error", "try again later" }
                   : (StatusMessage){ ERROR_FAILED, "refused the request", NULL };
    }
}

/* Whether @url is on the server of the base address. */
static bool is_at_base(const Github *github, const char *url)
{
    g_autofree char *origin = http_origin(url);
    return g_strcmp0(origin, github->origin) == 0;
}

static const char *token_for(const Github *github, const char *url)
{
    return is_at_base(github, url) ? github->token : NULL;
}

/* Why a request for @url failed, and the way out. */
static GError *explain_failure(const Github *github, const HttpReply *reply, const char *url)
{
    const char *token = token_for(github, url);
    g_autofree char *of_version = g_strconcat("does not serve API version ", github->version, NULL);
    StatusMessage message = message_for(reply->status, token != NULL,
                                        is_at_base(github, url) ? github->token_advice : NULL);
    if ((reply->status == STATUS_BAD_REQUEST || reply->status == STATUS_GONE) &&
        message_has(reply, "version"))
        message = (StatusMessage){ ERROR_FAILED, of_version, "name another in GITHUB_API_VERSION" };

    g_autofree char *server = http_origin(url), *said = server_message(reply);
    g_autofree char *quoted = http_quote(said, token);
    return g_error_new(CULPRIT_ERROR, (int)message.code, "%s %s (status %u%s%s)%s%s", server,
                       message.what, reply->status, *quoted ? ": " : "", quoted,
                       message.way_out ? "; " : "", message.way_out ? message.way_out : "");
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
    github->token_advice = g_strdup(settings->token_advice);
    github->version = g_strdup(settings->version ? settings->version : USUAL_VERSION);
    github->cache_folder = g_strdup(settings->cache_folder);
    github->longest_wait = settings->longest_wait;
    github->replies =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)github_reply_unref);
    cache_prune(github->cache_folder);
    return github;
}

void github_free(Github *github)
{
    g_free(github->base);
    g_free(github->origin);
    g_free(github->token);
    g_free(github->token_advice);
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

/* Where a redirect or a link in the reply to @url leads. */
static char *resolve(const char *url, const char *target, GError **error)
{
    g_autofree char *whole =
        target ? g_uri_resolve_relative(url, target, G_URI_FLAGS_ENCODED, NULL) : NULL;
    g_autofree char *from = http_origin(url), *to = whole ? http_origin(whole) : NULL;
    if (!to)
        error_set(error, ERROR_FAILED, "%s pointed to something that is not a web address", from);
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
    RateLimit limit;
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
                            .timeout_seconds =
                                github->longest_wait ? github->longest_wait : REPLY_SECONDS,
                            .most_bytes = LIMIT_GITHUB_REPLY_BYTES };
    return http_send(&request, exchange->job, error);
}

static HttpReply *send_redirected(Exchange *exchange, GError **error)
{
    for (unsigned redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        g_autoptr(HttpReply) reply = send_once(exchange, error);
        if (!reply || !is_redirect(reply))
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

static char *limit_advice(const Github *github)
{
    return github->token ? g_strdup("")
                         : g_strdup_printf(", or %s for a higher limit", github->token_advice);
}

static bool wait_for_turn(const Exchange *exchange, GError **error)
{
    const Github *github = exchange->github;
    int64_t start = g_get_real_time(), end = github->resumes[exchange->limit];
    size_t seconds = whole_seconds(MAX(end - start, 0));
    g_autofree char *advice = limit_advice(github);
    if (seconds > (github->longest_wait ? github->longest_wait : LONGEST_WAIT_SECONDS))
        return error_set(error, ERROR_BUSY,
                         "the rate limit of %s holds for %zu more seconds; try again after %s%s",
                         github->origin, seconds, date_moment((int64_t)whole_seconds(end)).text,
                         advice);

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
        github->resumes[exchange->limit] =
            now + github_pause(reply, tries, now / G_USEC_PER_SEC) * G_USEC_PER_SEC;
        if (exchange->limit == RATE_CORE)
            github->is_half_spent = is_half_spent(reply);
        if (!is_limit_reply(reply))
            return g_steal_pointer(&reply);
    }
    g_autofree char *advice = limit_advice(github);
    error_set(error, ERROR_BUSY, "the rate limit of %s still held after %d tries; try later%s",
              github->origin, MOST_TRIES, advice);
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
        return g_rc_box_acquire(kept);

    GError *failure = explain_failure(github, reply, exchange->url);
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
        .limit = strstr(address, "/search/issues?") ? RATE_SEARCH : RATE_CORE,
        .job = job,
    };
    if (request->skips_cache)
        return ask(&exchange, NULL, error);

    g_autofree char *key = g_strjoin("\n", github->base, github->version, exchange.media,
                                     request->identity ? request->identity : address, NULL);
    GithubReply *reply = g_hash_table_lookup(github->replies, key);
    if (reply)
        return g_rc_box_acquire(reply);

    g_autoptr(GithubReply) kept = cache_load(github->cache_folder, key);
    reply = kept && request->identity ? g_rc_box_acquire(kept) : ask(&exchange, kept, error);
    if (!reply)
        return NULL;
    if (reply != kept && (reply->etag || request->identity))
        cache_store(github->cache_folder, key, reply);
    g_hash_table_insert(github->replies, g_steal_pointer(&key), g_rc_box_acquire(reply));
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
